package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.HostCause;
import io.jlnet.internal.cause.Shell;
import io.jlnet.internal.host.checks.EvidenceText;
import io.jlnet.internal.host.checks.Nic;
import io.jlnet.internal.host.checks.RdmaPort;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a RoCE port's version, MTU and retransmit counters. */
public final class RoceChecks {
    /** IP, UDP, the transport and RDMA headers, and the CRC. */
    private static final int HEADERS = 60;

    /** A busy host misses a time-out now and then. */
    private static final long TOLERATED_LOSSES = 4;

    private RoceChecks() {}

    static List<Finding> warnings(Nic nic, RdmaPort port) {
        return port.isRoce()
                ? Stream.of(version1(nic, port), mtu(nic, port), retransmits(port))
                        .filter(Objects::nonNull)
                        .toList()
                : List.of();
    }

    private static @Nullable Finding version1(Nic nic, RdmaPort port) {
        List<String> types = port.gidTypes(nic);
        boolean hasVersion2 = types.contains("RoCE v2");
        if (types.isEmpty() || (hasVersion2 && !port.text("default_roce_mode").endsWith("v1"))) {
            return null;
        }
        boolean routed = !nic.text("gateway").isEmpty();
        return HostCause.ROCE_V1_ONLY
                .broken(
                        nic.name() + " uses RoCE v1, which cannot reach a peer on another subnet",
                        (hasVersion2
                                        ? "the default_roce_mode of " + port + " is v1"
                                        : port + " has only v1 GIDs for it")
                                + (routed
                                        ? ", and it has a route through " + nic.text("gateway")
                                        : "; it has no gateway"),
                        hasVersion2
                                ? "echo 'RoCE v2' > "
                                        + Shell.quote("/sys/kernel/config/rdma_cm/" + port.device() + "/ports/"
                                                + port.number() + "/default_roce_mode")
                                : "keep its peers on one subnet, or use a card that has RoCE v2")
                .as(routed ? Finding.Severity.WARNING : Finding.Severity.NOTE);
    }

    private static @Nullable Finding mtu(Nic nic, RdmaPort port) {
        long active = port.host().number(port.key("active_mtu"), 0);
        long mtu = nic.number("mtu", Long.MAX_VALUE);
        if (active <= 0 || active + HEADERS <= mtu) {
            return null;
        }
        return HostCause.MTU_INCONSISTENT
                .broken(
                        "the RDMA packets of " + port + " do not fit " + nic.name()
                                + ", so small messages may pass while bulk hangs",
                        "the port's active MTU is " + active + ", and the interface's MTU " + mtu,
                        "give the interface, those under it, the switches and the peers one MTU: ip link set dev "
                                + Shell.quote(nic.link()) + " mtu BYTES")
                .as(Finding.Severity.WARNING);
    }

    /** Compares the two readings of a port's counters. Returns null unless they rose by more than a few. */
    public static @Nullable Finding retransmits(RdmaPort port) {
        List<String> risen = new ArrayList<>();
        long total = 0;
        for (String counter : port.host().names(port.key("counters"))) {
            long before = port.host().number(port.key("counters/" + counter), Long.MAX_VALUE);
            long after = port.host().number(port.key("counters_later/" + counter), 0);
            if (after > before) {
                risen.add(counter + " +" + (after - before));
                total += after - before;
            }
        }
        return total <= TOLERATED_LOSSES
                ? null
                : HostCause.RETRANSMITS_RISING
                        .broken(
                                port + " is losing packets",
                                port.device() + " counted " + EvidenceText.list(risen)
                                        + " while the doctor watched, over all its traffic",
                                "check the cables and the switch's drop counters; on RoCE, that hosts and switches agree on"
                                        + " MTU, PFC and ECN, and that --tos selects the lossless class; a peer that has gone"
                                        + " also causes this")
                        .as(Finding.Severity.WARNING);
    }
}
