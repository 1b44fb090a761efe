package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Shell;
import io.jlnet.internal.host.HostSurvey;
import io.jlnet.internal.host.Prefix;
import io.jlnet.internal.host.checks.Nic;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds an address from which a check takes the same path as the kernel, without being the kernel to a peer. */
final class SpareAddresses {
    private final Snapshot host;

    SpareAddresses(Set<Net> nets, int acceptPort) throws LnetException {
        HostSurvey survey = new HostSurvey();
        host = survey.take().with(survey.holders(nets, acceptPort));
    }

    boolean isHeldByKernel(Nid nid) {
        return holderOf(nid).startsWith("kernel LNet");
    }

    boolean kernelHoldsAny() {
        return host.names("holders/nid").stream().map(Nid::parse).anyMatch(this::isHeldByKernel);
    }

    private String holderOf(Nid nid) {
        return host.text("holders/nid/" + nid);
    }

    /** Returns a free NID on the same interface and subnet as a held one, or else that one. */
    Nid insteadOf(Nid held) {
        Nic nic = nicOf(held);
        if (nic == null || holderOf(held).isEmpty()) {
            return held;
        }
        Prefix own = Prefix.of(held.inetAddress());
        for (String address : nic.addresses()) {
            Prefix subnet = Prefix.parse(address);
            if (subnet != null && subnet.contains(own)) {
                Nid other = Nid.parse(address.split("/", 2)[0] + "@" + held.net());
                if (holderOf(other).isEmpty()) {
                    return other;
                }
            }
        }
        return held;
    }

    /** Returns the command that gives a NID's interface a spare address. */
    String commandToAddOne(Nid held) {
        Nic nic = nicOf(held);
        return nic == null
                ? "ip address add ADDRESS/LENGTH dev NAME"
                : "ip address add ADDRESS/" + addressOn(nic, held).split("/", 2)[1] + " dev " + Shell.quote(nic.link());
    }

    private @Nullable Nic nicOf(Nid nid) {
        return Nic.all(host).stream()
                .filter(nic -> !nic.isLabel() && !addressOn(nic, nid).isEmpty())
                .findFirst()
                .orElse(null);
    }

    private static String addressOn(Nic nic, Nid nid) {
        String start = nid.toString().split("@", 2)[0] + "/";
        return nic.addresses().stream()
                .filter(address -> address.startsWith(start))
                .findFirst()
                .orElse("");
    }
}
