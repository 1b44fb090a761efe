package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.PeerCause;
import io.jlnet.lnet.Diagnosis;
import java.util.stream.Stream;

/** Puts the fix of a peer check's finding in the terms of someone who runs the kernel's LNet. */
final class KernelPeerFixes {
    private static final String ACCEPT_PORT = "'options lnet accept_port' for tcp";
    private static final String SERVICE = "'options ko2iblnd service' for o2ib";
    private static final String PEER_LOG = "'dmesg | grep LNet' on the peer has its reason";

    private KernelPeerFixes() {}

    static Finding restate(Finding finding) {
        Diagnosis seen = finding.diagnosis();
        String fix = Stream.of(PeerCause.values())
                .filter(cause -> cause.matches(seen))
                .findFirst()
                .map(cause -> fixFor(cause, seen.fix()))
                .orElse(seen.fix());
        return new Finding(
                finding.severity(),
                finding.reason(),
                finding.descr(),
                Diagnosis.of(seen.cause(), seen.evidence(), fix));
    }

    private static String fixFor(PeerCause cause, String jlnets) {
        return switch (cause) {
            case NO_ROUTE ->
                "compare the net with 'lnetctl net show' and 'lnetctl route show'; on each gateway, check that LNet"
                        + " runs, has that net up, and has 'lnetctl set routing 1'";
            case WRONG_INTERFACE -> jlnets.replace("jlnetctl ", "lnetctl ");
            case NOT_LISTENING ->
                "bring the net up on the peer with 'lnetctl net add', and give both hosts the same port in"
                        + " /etc/modprobe.d: " + ACCEPT_PORT + ", " + SERVICE;
            case NOT_LNET ->
                "see on the peer what holds the port ('ss -ltnp'), and give both hosts the same " + ACCEPT_PORT;
            case WRONG_NET_NUMBER -> "compare the NID with 'lctl list_nids' on the peer, and put both on one net";
            case WRONG_NID, ADDRESS_TRANSLATED ->
                "kernel LNet cannot cross address translation: make the peer's own address reachable and use that, or"
                        + " put an LNet router between";
            case HIGH_PORT_REFUSED -> "repeat this as root; the kernel itself dials from ports below 1024";
            case PEER_REFUSED, REJECTED_FATAL ->
                "compare the NID with 'lctl list_nids' on the peer, and see whether it admits the source address; "
                        + PEER_LOG;
            case REJECTED_NO_RESOURCES ->
                "free memory on the peer, or lower peer_credits and conns_per_peer in 'options ko2iblnd'";
            case REJECTED_FRAGMENTS ->
                "upgrade the older Lustre; before 2.12, 'options ko2iblnd map_on_demand=256' gives it more fragments";
            case REJECTED_QUEUE_DEPTH -> "give both hosts the same 'options ko2iblnd peer_credits'";
            case REJECTED_SERVICE_ID -> "give both hosts the same " + SERVICE;
            default -> jlnets;
        };
    }
}
