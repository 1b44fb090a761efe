package io.jlnet.internal.node.metrics;

import io.jlnet.internal.node.admin.Usage;
import io.jlnet.internal.rpc.metrics.CallSample;
import io.jlnet.internal.runtime.loop.LoopLoad;
import io.jlnet.internal.runtime.memory.PoolUse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The metrics of the loop, the buffer pool and RPC. Names and labels must stay stable. */
final class UsageMetrics {
    private UsageMetrics() {}

    static List<Metric> of(Usage usage) {
        List<Metric> all = new ArrayList<>(ofPool(usage.pool()));
        usage.calls().stream()
                .collect(Collectors.groupingBy(CallSample::side))
                .forEach((side, calls) -> all.addAll(ofCalls("jlnet.rpc." + side, calls)));
        return all;
    }

    static List<Metric> ofLoop(Supplier<LoopLoad> load) {
        return List.of(
                ofLoop(
                        "busy.microseconds",
                        "Time in which the loop has worked.",
                        () -> load.get().busyNanos() / 1000),
                ofLoop(
                        "slow.turns",
                        "Turns of the loop that took " + LoopLoad.SLOW_MILLIS + " ms or more.",
                        () -> load.get().slowSteps()),
                ofLoop(
                        "slow.microseconds",
                        "Time in the loop's slow turns.",
                        () -> load.get().slowNanos() / 1000));
    }

    private static Metric ofLoop(String name, String help, LongSupplier value) {
        return Metric.liveCounter("jlnet.loop." + name, help, value);
    }

    private static List<Metric> ofPool(PoolUse pool) {
        return List.of(
                ofPool("used.bytes", false, "Pool memory in open buffers.", pool.usedBytes()),
                ofPool("bytes", false, "Memory that the buffer pool has taken.", pool.bytes()),
                ofPool("max.bytes", false, "The most that the buffer pool may take.", pool.maxBytes()),
                ofPool("waiting", false, "Threads that wait for a buffer.", pool.waiting()),
                ofPool("refusals", true, "Allocations that failed for lack of memory.", pool.refusals()));
    }

    private static Metric ofPool(String name, boolean isCounter, String help, long value) {
        return new Metric("jlnet.pool." + name, isCounter, help, Map.of(Map.of(), value));
    }

    private static List<Metric> ofCalls(String prefix, List<CallSample> calls) {
        Map<Map<String, String>, Long> outcomes = new HashMap<>();
        for (CallSample call : calls) {
            call.outcomes()
                    .forEach((outcome, count) -> outcomes.put(
                            Map.of("service", call.service(), "operation", call.operation(), "outcome", outcome),
                            count));
        }
        return List.of(
                new Metric(prefix + ".calls", true, "Calls that have ended.", outcomes),
                new Metric(prefix + ".resends", true, "Repeated requests.", series(calls, CallSample::resends)),
                new Metric(prefix + ".active", false, "Calls with no outcome yet.", series(calls, CallSample::active)),
                new Metric(
                        prefix + ".waiting",
                        false,
                        "Calls that wait for their turn.",
                        series(calls, CallSample::waiting)),
                new Metric(prefix + ".parked", false, "Calls that are parked.", series(calls, CallSample::parked)),
                Metric.histogram(
                        prefix + ".duration",
                        "Time from a call's start to its outcome.",
                        series(calls, CallSample::durations)),
                Metric.histogram(
                        prefix + ".wait",
                        "Time in the queue, of the calls that waited.",
                        series(calls, CallSample::waits)));
    }

    private static <T> Map<Map<String, String>, T> series(List<CallSample> calls, Function<CallSample, T> value) {
        return calls.stream()
                .collect(Collectors.toMap(
                        call -> Map.of("service", call.service(), "operation", call.operation()), value));
    }
}
