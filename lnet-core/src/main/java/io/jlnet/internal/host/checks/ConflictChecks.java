package io.jlnet.internal.host.checks;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.HostCause;
import io.jlnet.internal.cause.Shell;
import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.Net;
import org.jspecify.annotations.Nullable;

/** Checks whether the NID or the port that an interface needs is already in use. */
public final class ConflictChecks {
    private ConflictChecks() {}

    /** Says who holds a NID. */
    public static Finding nidHeld(String holder, String interfaceName) {
        return HostCause.NID_IN_USE.broken(
                holder,
                "sharing a NID would break its holder's connections",
                "give this node a port of its own (--port, NodeBuilder.port), or make it a client"
                        + " (--accept none, NodeBuilder.dialOnly); or use a second address as the NID:"
                        + " ip address add ADDRESS/LENGTH dev "
                        + Shell.quote(interfaceName.split(":", 2)[0]));
    }

    /** Returns a conflict over the NID or port of a net on an interface, or null. Ignores the running node's own. */
    public static @Nullable Finding conflict(Nic nic, Net net) {
        String first = nic.addressOn(net);
        Finding held = nic.isUsedByNode(net) ? null : conflict(nic, first, net);
        if (held == null) {
            return null;
        }
        for (String other : nic.addressesOn(net)) {
            if (other.contains(":") == first.contains(":") && conflict(nic, other, net) == null) {
                String fix = "use its free address: jlnetctl net add --nid " + Shell.quote(other + "@" + net);
                Diagnosis seen = held.diagnosis();
                return new Finding(
                        Finding.Severity.WARNING,
                        held.reason(),
                        held.descr(),
                        Diagnosis.of(seen.cause(), seen.evidence(), fix));
            }
        }
        return held;
    }

    private static @Nullable Finding conflict(Nic nic, String address, Net net) {
        String holder = nic.host().text("holders/nid/" + address + "@" + net);
        if (!holder.isEmpty()) {
            return nidHeld(holder, nic.name());
        }
        // A dial-only interface does not need the port.
        return LimitChecks.mayListen(nic.host(), net) ? portHeld(nic.host(), address, net) : null;
    }

    /** Returns who listens on the port of a net's type at an address, or null. */
    public static @Nullable Finding portHeld(Snapshot host, String address, Net net) {
        boolean tcp = net.type() == Net.TCP.type();
        long port = LimitChecks.portOf(host, net);
        String folder = "holders/" + (tcp ? "tcp/" : "rdma/") + port + "/";
        boolean everywhere = host.has(folder + "*");
        String holder = host.text(folder + (everywhere ? "*" : address));
        if (holder.isEmpty() || port < 0) {
            return null;
        }
        return HostCause.PORT_IN_USE.broken(
                (tcp ? "TCP" : "RDMA") + " port " + port + " on " + address + " is in use",
                holder + " listens there" + (everywhere ? ", on every address" : ""),
                "stop that, or give this node a port of its own, for jlnet peers (--port, NodeBuilder.port), or make"
                        + " it a client (--accept none, NodeBuilder.dialOnly)"
                        + (everywhere ? "" : "; or use a second address"));
    }
}
