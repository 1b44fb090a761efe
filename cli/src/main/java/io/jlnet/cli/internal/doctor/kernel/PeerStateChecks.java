package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.Finding.Severity;
import io.jlnet.internal.cause.KernelStateCause;
import io.jlnet.internal.cause.PeerCause;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the kernel's peers that are down or in recovery, and ports that differ. Each peer is named for one cause. */
final class PeerStateChecks {
    private static final String NID = "(" + RunningState.NID + ")";
    private static final Pattern REFUSED =
            Pattern.compile("^(?:Connection to )?" + NID + " (?:at host .* was refused|rejected: no listener at)");
    private static final Pattern SILENT =
            Pattern.compile("^(?:Timed out (?:tx for|[\\w ]*RDMA[\\w ]* with)|Timeout sending data to"
                    + " \\d+-|Connection to(?=.*(?:took too long|was unreachable))) ?" + NID);
    private static final String LOG_WHY =
            "'lctl set_param printk=+neterror' makes the kernel log why a connection fails";

    private final RunningState state;
    private final Set<String> named;

    /** No peer is to blame on a net where every local interface is down. */
    private final Set<String> netsDown = new HashSet<>();

    private final List<Finding> found = new ArrayList<>();

    /** @param explained the NIDs for which a closer cause is known */
    PeerStateChecks(RunningState state, Set<String> explained) {
        this.state = state;
        named = new HashSet<>(explained);
        // A router's net is also down when its peers are silent.
        if (!state.isRouter()) {
            state.nis().forEach(ni -> netsDown.add(RunningState.netOf(ni.nid())));
            state.nis().stream().filter(ni -> !ni.down()).forEach(ni -> netsDown.remove(RunningState.netOf(ni.nid())));
        }
    }

    List<Finding> findings() {
        Map<String, String> refused = complaints(REFUSED);
        Map<String, String> neverAnswered = neverAnswered();
        Set<Port> doubtful = doubtfulPorts();
        Map<String, String> onOddPort = new LinkedHashMap<>(neverAnswered);
        onOddPort.putAll(refused);
        onOddPort
                .keySet()
                .removeIf(nid -> Port.of(nid).filter(doubtful::contains).isEmpty());
        add(onOddPort, Severity.WARNING, this::portDiffers);
        add(refused, Severity.WARNING, this::notListening);
        named.addAll(state.gatewaysDown());
        Map<String, String> down = complaints(SILENT);
        Predicate<String> hasLeft = departedClients();
        // With this option every peer starts as down, also one to which nothing is ever sent.
        boolean startDown =
                state.kernel().parameter("lnet", "check_routers_before_use").equals("1");
        state.peers("peers").stream()
                .filter(peer -> peer.down() && !hasLeft.test(peer.nid()))
                .filter(peer -> !startDown || peer.minCredits() < peer.maxCredits())
                .forEach(peer -> down.put(peer.nid(), "LNet has marked " + peer.nid() + " down"));
        add(down, Severity.WARNING, peers -> down("the kernel cannot reach ", peers));
        Map<String, String> recovering = state.recovering(false);
        recovering.keySet().removeIf(hasLeft);
        add(recovering, Severity.WARNING, PeerStateChecks::recovering);
        // Counters do not tell when that was. It may be one mistyped ping.
        add(neverAnswered, Severity.NOTE, peers -> down("the kernel has never had an answer from ", peers));
        return found;
    }

    /** An unusual port is the site's own once any peer has answered on it. */
    private Set<Port> doubtfulPorts() {
        Set<Port> ports = EnumSet.allOf(Port.class);
        ports.removeIf(port -> !port.isChanged(state.kernel()));
        state.shown("peer").forEach((nid, keys) -> {
            if (RunningState.number(keys.get("recv_count")) > 0) {
                Port.of(nid).ifPresent(ports::remove);
            }
        });
        return ports;
    }

    /** A server or router keeps a client that was switched off as down for ever, although nothing waits for it. */
    private Predicate<String> departedClients() {
        if (!state.isRouter() && !state.isServer()) {
            return nid -> false;
        }
        Set<String> needed = new HashSet<>();
        state.routes().forEach(route -> needed.add(route.gateway()));
        // One message may be LNet's own recovery ping.
        state.peers("peers").stream()
                .filter(peer -> peer.maxCredits() - peer.credits() > 1)
                .forEach(peer -> needed.add(peer.nid()));
        Map<String, Map<String, String>> shown = state.shown("peer");
        return nid -> !needed.contains(nid)
                && !"0".equals(shown.getOrDefault(nid, Map.of()).get("recv_count"));
    }

    private void add(Map<String, String> peers, Severity severity, Function<Map<String, String>, Finding> finding) {
        Map<String, String> fresh = new LinkedHashMap<>(peers);
        fresh.keySet().removeIf(nid -> netsDown.contains(RunningState.netOf(nid)));
        fresh.keySet().removeAll(named);
        named.addAll(fresh.keySet());
        if (!fresh.isEmpty()) {
            found.add(finding.apply(fresh).as(severity));
        }
    }

    private Map<String, String> complaints(Pattern pattern) {
        Map<String, String> peers = new LinkedHashMap<>();
        state.complaints(pattern).stream()
                .filter(line -> !state.isConnected(line.group(1)).orElse(false))
                .forEach(line -> peers.putIfAbsent(line.group(1), line.quoted()));
        return peers;
    }

    /** LNet leaves the health of a peer with one NID at its full value, and by default logs no failed dial. */
    private Map<String, String> neverAnswered() {
        Map<String, String> peers = new LinkedHashMap<>();
        state.shown("peer").forEach((nid, keys) -> {
            long failures = Stream.of("dropped", "timeout", "error", "network timeout")
                    .mapToLong(counter -> RunningState.number(keys.get("health/" + counter)))
                    .sum();
            if (failures > 0 && "0".equals(keys.get("recv_count"))) {
                peers.put(nid, failures + " sends to " + nid + " have failed, and nothing has come from it");
            }
        });
        return peers;
    }

    private Finding portDiffers(Map<String, String> peers) {
        Port port = Port.of(first(peers)).orElseThrow();
        return KernelStateCause.PORT_DIFFERS.broken(
                "the kernel cannot connect to " + RunningState.some(peers.keySet()) + ", and dials another port than"
                        + " LNet's usual one",
                port.option + " is " + port.value(state.kernel()) + " here, not " + port.usual + "; "
                        + firstValue(peers),
                "compare " + port.file() + " on both. Every node needs the same '" + port.setting()
                        + "' in modprobe.d, and its modules loaded again. If they agree, start LNet on the peer");
    }

    private Finding notListening(Map<String, String> peers) {
        String nid = first(peers);
        return PeerCause.NOT_LISTENING.broken(
                "the kernel's connections are refused by " + RunningState.some(peers.keySet()),
                firstValue(peers),
                "on the peer, 'lnetctl net show' must list " + nid + samePort(nid));
    }

    private Finding down(String descr, Map<String, String> peers) {
        String nid = first(peers);
        return KernelStateCause.PEER_DOWN.broken(
                descr + RunningState.some(peers.keySet()),
                firstValue(peers),
                "if 'lnetctl ping " + nid + "' still fails: on the peer, 'lnetctl net show' must list that NID as up"
                        + samePort(nid) + ". " + LOG_WHY);
    }

    private static Finding recovering(Map<String, String> peers) {
        return KernelStateCause.PEER_RECOVERING.broken(
                "sends have failed to " + RunningState.some(peers.keySet()) + ", which the kernel avoids until it"
                        + " recovers",
                RunningState.some(peers.values()),
                "health returns by itself once the peer answers. If it stays low, check that interface of the peer and"
                        + " the path to it, beginning with: lnetctl ping " + first(peers));
    }

    private String samePort(String nid) {
        return Port.of(nid)
                .map(port -> ", and " + port.file() + " must be " + port.value(state.kernel()) + " as it is here")
                .orElse("");
    }

    private static String first(Map<String, String> peers) {
        return peers.keySet().iterator().next();
    }

    private static String firstValue(Map<String, String> peers) {
        return peers.values().iterator().next();
    }
}
