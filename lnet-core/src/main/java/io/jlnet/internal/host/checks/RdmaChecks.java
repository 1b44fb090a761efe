package io.jlnet.internal.host.checks;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.cause.Finding;
import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** All that can keep o2ib off an interface that is up, from the bottom layer upwards. */
public final class RdmaChecks {
    private RdmaChecks() {}

    /** Returns the obstacles of the device and its port, leaving out those that merely follow from another. */
    public static List<Finding> obstacles(Nic nic) {
        Finding absence = DeviceChecks.absence(nic);
        if (absence != null) {
            return List.of(absence);
        }
        RdmaPort port = requireNonNull(nic.port());
        Finding state = PortChecks.state(nic, port);
        return Stream.of(
                        PortChecks.zeroGuid(nic),
                        LibraryChecks.access(port),
                        state != null ? state : PortChecks.noGid(nic, port))
                .filter(Objects::nonNull)
                .toList();
    }

    /** Returns the failure of an o2ib interface to start, with its cause if the snapshot shows one. */
    public static LnetException explain(LnetException failure, Nic nic) {
        // A link starts on a port that is down, so that is never why it did not.
        Finding found = obstacles(nic).stream()
                .filter(each -> each.reason() != Reason.INTERFACE_DOWN)
                .findFirst()
                .orElse(null);
        if (found != null && (nic.port() != null || failure.reason() == Reason.NO_RDMA_DEVICE)) {
            return new LnetException(found.reason(), found.descr(), found.diagnosis(), failure);
        }
        if (nic.port() == null) {
            return failure;
        }
        return new LnetException(
                failure.reason(), String.valueOf(failure.getMessage()), ruledOut(failure.reason(), nic), failure);
    }

    /** For an interface that has no obstacle, and yet does not start. */
    public static Diagnosis ruledOut(Reason reason, Nic nic) {
        return Diagnosis.of(
                reason.code(),
                nic.name() + " is on " + nic.port() + "; ruled out: a zero node GUID, its device nodes, its provider,"
                        + " and a missing GID for the interface's first address",
                "look for the device in the kernel's log, and try 'rping -s -a ADDRESS' on the same address");
    }

    /** Returns a failure to get memory as one of the locked-memory limit, if that is too low for any interface. */
    public static LnetException explainMemory(LnetException failure, Snapshot host) {
        Finding low = LimitChecks.lockedMemory(host, 1);
        return low != null && low.severity() == Finding.Severity.ERROR
                ? new LnetException(low.reason(), String.valueOf(failure.getMessage()), low.diagnosis(), failure)
                : failure;
    }
}
