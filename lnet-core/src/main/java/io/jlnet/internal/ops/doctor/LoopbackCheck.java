package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.host.checks.InterfaceChecks;
import io.jlnet.internal.host.checks.Nic;
import io.jlnet.internal.host.checks.RdmaChecks;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of an interface's RDMA loopback transfer, as a fact of a snapshot. */
public final class LoopbackCheck {
    public static final String FACT = "loopback";
    // The fact is OK, or one of the other three followed by the reason.
    public static final String OK = "ok";
    public static final String FAILED = "failed: ";
    public static final String NOT_STARTED = "not started: ";
    public static final String SKIPPED = "skipped: ";

    private LoopbackCheck() {}

    /** Returns the interfaces to test: those with an RDMA device and no other known fault. */
    public static List<Nic> interfacesToTest(Snapshot host) {
        return new HostDiagnosis(host)
                .interfaces().stream().filter(LoopbackCheck::isTestable).toList();
    }

    private static boolean isTestable(Nic nic) {
        return nic.port() != null
                && InterfaceChecks.obstacle(nic, Net.O2IB) == null
                && RdmaChecks.obstacles(nic).isEmpty();
    }

    static @Nullable Finding failure(Nic nic) {
        String fact = nic.text(FACT);
        if (fact.startsWith(NOT_STARTED)) {
            return new Finding(
                    Finding.Severity.ERROR,
                    Reason.DEVICE_ERROR,
                    "o2ib cannot start on " + nic.name() + ": " + fact.substring(NOT_STARTED.length()),
                    RdmaChecks.ruledOut(Reason.DEVICE_ERROR, nic));
        }
        return !fact.startsWith(FAILED)
                ? null
                : PeerCause.LOOPBACK_FAILED.broken(
                        nic.name() + " comes up, but cannot send to itself through its RDMA device",
                        "a PUT to its own address, in which no peer takes part, " + fact,
                        "after an upgrade of OFED, rdma-core or the firmware, reload the drivers or reboot so that"
                                + " all three match, and restart the node; the kernel's log may name the fault");
    }
}
