package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.status.CreditStatus;
import io.jlnet.internal.protocol.status.Failure;
import io.jlnet.internal.protocol.status.RouterStatus;
import io.jlnet.internal.protocol.status.Statistic;
import io.jlnet.internal.protocol.status.Statistics;
import io.jlnet.internal.protocol.status.Traffic;
import io.jlnet.lnet.Counters;
import io.jlnet.lnet.Limit;
import java.util.EnumMap;
import java.util.Map;

/** Takes snapshots of a node's counters, summed over its interfaces. */
public final class NodeStatistics {
    private final Engine engine;

    NodeStatistics(Engine engine) {
        this.engine = engine;
    }

    private Statistics sum() {
        Statistics sum = engine.counters.ofRemovedInterfaces.copy();
        engine.interfaces.live.forEach(each -> sum.add(each.statistics));
        return sum;
    }

    public Map<Statistic, Long> all() {
        NodeCounters counters = engine.counters;
        Guards guards = engine.guards;
        Statistics sum = sum();
        Traffic dropped = sum.dropped();
        Map<Statistic, Long> values = new EnumMap<>(Statistic.class);
        for (Failure kind : Failure.values()) {
            values.put(kind.statistic, sum.failures().of(kind));
        }
        values.merge(Statistic.LOCAL_NO_ROUTE_COUNT, counters.unroutable, Long::sum);
        values.put(Statistic.MSGS_ALLOC, counters.messages);
        values.put(Statistic.MSGS_MAX, counters.peakMessages);
        values.put(Statistic.RST_ALLOC, (long) engine.responses.awaited());
        values.put(Statistic.ERRORS, counters.protocolErrors);
        values.put(Statistic.RESEND_COUNT, counters.resent);
        values.put(Statistic.FAILED_RESENDS, counters.failedResends);
        values.put(Statistic.SUCCESSFUL_RESENDS, counters.successfulResends);
        values.put(Statistic.RESPONSE_TIMEOUT_COUNT, sum.failures().of(Failure.REMOTE_TIMEOUT));
        values.put(Statistic.SEND_COUNT, sum.sent().messages());
        values.put(Statistic.SEND_LENGTH, sum.sent().bytes());
        values.put(Statistic.RECV_COUNT, sum.received().messages());
        values.put(Statistic.RECV_LENGTH, sum.received().bytes());
        values.put(Statistic.ROUTE_COUNT, counters.routed.messages());
        values.put(Statistic.ROUTE_LENGTH, counters.routed.bytes());
        values.put(Statistic.DROP_COUNT, dropped.messages());
        values.put(Statistic.DROP_LENGTH, dropped.bytes());
        values.put(Statistic.STALL_COUNT, guards.stalls());
        values.put(Statistic.DENIED_COUNT, guards.denials());
        for (Limit limit : Limit.values()) {
            values.put(Statistic.refusalsAt(limit), guards.refusals(limit));
        }
        return values;
    }

    public Counters counters() {
        NodeCounters counters = engine.counters;
        Statistics sum = sum();
        return new Snapshot(
                sum.sent().messages(),
                sum.sent().bytes(),
                sum.received().messages(),
                sum.received().bytes(),
                sum.dropped().messages(),
                counters.failed,
                counters.timedOut,
                counters.protocolErrors,
                engine.loop.exceptions(),
                engine.transfers.active());
    }

    public RouterStatus router() {
        Map<Setting, CreditStatus> pools = new EnumMap<>(Setting.class);
        engine.forwarder.pools().forEach(pool -> pools.put(pool.count, pool.credits.status()));
        return new RouterStatus(pools, engine.counters.routed.copy(), engine.counters.notRouted.copy());
    }

    /** Resets {@link Statistic#MSGS_MAX} to the number of messages in flight now. */
    public void resetPeak() {
        engine.counters.peakMessages = engine.counters.messages;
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
