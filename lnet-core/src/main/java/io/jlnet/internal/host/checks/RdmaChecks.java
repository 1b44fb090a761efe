package io.jlnet.internal.host.checks;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.cause.Finding;
import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Checks, from the device upwards, whether o2ib can use an interface that is up. */
public final class RdmaChecks {
    private RdmaChecks() {}

    /** Returns the obstacles of the device and its port, leaving out those that merely follow from another. */
    public static List<Finding> obstacles(Nic nic) {
        Finding missingDevice = DeviceChecks.missingDevice(nic);
        if (missingDevice != null) {
            return List.of(missingDevice);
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
        // A link can start on a port that is down, so a down port is never the cause.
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

    /** Lists what was ruled out for an interface that passes every check but does not start. */
    public static Diagnosis ruledOut(Reason reason, Nic nic) {
        return Diagnosis.of(
                reason.code(),
                nic.name() + " is on " + nic.port() + "; ruled out: a zero node GUID, its device nodes, its provider,"
                        + " and a missing GID for the interface's first address",
                "look for the device in the kernel's log, and try 'rping -s -a ADDRESS' on the same address");
    }

    /** Attributes an allocation failure to the locked-memory limit, if that is too low for even one interface. */
    public static LnetException explainMemory(LnetException failure, Snapshot host) {
        Finding low = LimitChecks.lockedMemory(host, 1);
        return low != null && low.severity() == Finding.Severity.ERROR
                ? new LnetException(low.reason(), String.valueOf(failure.getMessage()), low.diagnosis(), failure)
                : failure;
    }
}
