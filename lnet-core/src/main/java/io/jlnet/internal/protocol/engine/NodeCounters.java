package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.protocol.status.Failure;
import io.jlnet.internal.protocol.status.Statistic;
import io.jlnet.internal.protocol.status.Statistics;
import io.jlnet.internal.protocol.status.Traffic;
import io.jlnet.lnet.Counters;
import io.jlnet.lnet.Limit;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What a node counts besides the traffic of its present interfaces. */
final class NodeCounters {
    final Statistics ofRemovedInterfaces = new Statistics();
    final Traffic routed = new Traffic();
    final Traffic notRouted = new Traffic();
    long resent;
    long failedResends;
    long successfulResends;
    long unroutable;
    long failed;
    long timedOut;
    long protocolErrors;

    /** The incoming messages that are put off now. */
    long deferred;

    private long messages;
    private long mostMessages;

    /** Counts a message that starts on its way out or in, or with -1 one that has ended. */
    void underWay(int change) {
        messages += change;
        mostMessages = Math.max(mostMessages, messages);
    }

    void forgetMostMessages() {
        mostMessages = messages;
    }

    private Statistics sum(List<LocalInterface> interfaces) {
        Statistics sum = ofRemovedInterfaces.copy();
        interfaces.forEach(each -> sum.add(each.statistics));
        return sum;
    }

    Map<Statistic, Long> statistics(List<LocalInterface> interfaces, long awaited, Guards guards) {
        Statistics sum = sum(interfaces);
        Traffic dropped = sum.dropped();
        Map<Statistic, Long> values = new EnumMap<>(Statistic.class);
        for (Failure kind : Failure.values()) {
            values.put(kind.statistic, sum.failures().of(kind));
        }
        values.merge(Statistic.LOCAL_NO_ROUTE_COUNT, unroutable, Long::sum);
        values.put(Statistic.MSGS_ALLOC, messages);
        values.put(Statistic.MSGS_MAX, mostMessages);
        values.put(Statistic.RST_ALLOC, awaited);
        values.put(Statistic.ERRORS, protocolErrors);
        values.put(Statistic.RESEND_COUNT, resent);
        values.put(Statistic.FAILED_RESENDS, failedResends);
        values.put(Statistic.SUCCESSFUL_RESENDS, successfulResends);
        values.put(Statistic.RESPONSE_TIMEOUT_COUNT, sum.failures().of(Failure.REMOTE_TIMEOUT));
        values.put(Statistic.SEND_COUNT, sum.sent().messages());
        values.put(Statistic.SEND_LENGTH, sum.sent().bytes());
        values.put(Statistic.RECV_COUNT, sum.received().messages());
        values.put(Statistic.RECV_LENGTH, sum.received().bytes());
        values.put(Statistic.ROUTE_COUNT, routed.messages());
        values.put(Statistic.ROUTE_LENGTH, routed.bytes());
        values.put(Statistic.DROP_COUNT, dropped.messages());
        values.put(Statistic.DROP_LENGTH, dropped.bytes());
        values.put(Statistic.STALL_COUNT, guards.stalls());
        values.put(Statistic.DENIED_COUNT, guards.denials());
        for (Limit limit : Limit.values()) {
            values.put(Statistic.refusalsAt(limit), guards.refusals(limit));
        }
        return values;
    }

    Counters snapshot(List<LocalInterface> interfaces, long exceptions, long active) {
        Statistics sum = sum(interfaces);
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
