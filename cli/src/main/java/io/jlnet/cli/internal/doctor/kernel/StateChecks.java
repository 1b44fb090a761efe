package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import java.util.List;
import java.util.stream.Stream;

/** Judges the running state of the kernel's LNet. */
final class StateChecks {
    private StateChecks() {}

    static List<Finding> findings(KernelLnet kernel) {
        RunningState state = new RunningState(kernel);
        RejectionChecks rejections = new RejectionChecks(state);
        return Stream.of(
                        new ShutdownChecks(kernel).findings(),
                        new TakenPortChecks(state).findings(),
                        new NiChecks(state).findings(),
                        new RouteChecks(state).findings(),
                        rejections.findings(),
                        new PeerStateChecks(state, rejections.peers()).findings(),
                        new CreditChecks(state).findings())
                .flatMap(List::stream)
                .toList();
    }
}
