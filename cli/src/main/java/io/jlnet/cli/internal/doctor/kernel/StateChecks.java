package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import java.util.List;

/** Judges the running state of the kernel's LNet. */
final class StateChecks {
    private StateChecks() {}

    static List<Finding> findings(KernelLnet kernel) {
        return List.of();
    }
}
