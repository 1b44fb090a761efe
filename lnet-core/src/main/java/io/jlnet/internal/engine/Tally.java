package io.jlnet.internal.engine;

import io.jlnet.internal.status.Statistics;
import io.jlnet.internal.status.Traffic;
import io.jlnet.lnet.Counters;
import java.util.List;

/** What a node counts besides the traffic of its present interfaces. */
final class Tally {
    final Statistics ofRemovedInterfaces = new Statistics();
    final Traffic routed = new Traffic();
    final Traffic notRouted = new Traffic();
    long resent;
    long failed;
    long timedOut;
    long protocolErrors;

    Counters snapshot(List<LocalInterface> interfaces, long exceptions, long active) {
        Statistics sum = ofRemovedInterfaces.copy();
        interfaces.forEach(each -> sum.add(each.statistics));
        return new Snapshot(
                sum.sent().messages(),
                sum.sent().bytes(),
                sum.received().messages(),
                sum.received().bytes(),
                sum.dropped().messages(),
                failed,
                timedOut,
                protocolErrors,
                exceptions,
                active);
    }

    private record Snapshot(
            long sent,
            long sentBytes,
            long received,
            long receivedBytes,
            long dropped,
            long failed,
            long timedOut,
            long protocolErrors,
            long exceptions,
            long active)
            implements Counters {}
}
