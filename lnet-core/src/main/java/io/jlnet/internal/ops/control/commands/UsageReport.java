package io.jlnet.internal.ops.control.commands;

import static io.jlnet.internal.ops.control.commands.SampleReport.rows;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.node.admin.Usage;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.rpc.metrics.CallSample;
import io.jlnet.internal.rpc.metrics.Histogram;
import io.jlnet.internal.runtime.memory.PoolUse;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The reply to {@code top usage}: the buffer pool and RPC, in rows like those of a {@link SampleReport}. */
public final class UsageReport {
    public static final Request REQUEST = new Request("top usage", Map.of());

    private UsageReport() {}

    public static Reply show(ManagedNode node, Request request) {
        request.allowOnly();
        Usage usage = node.usage();
        return Reply.of(Tree.of(
                "pool",
                row(usage.pool()),
                "rpc",
                usage.calls().stream().map(UsageReport::row).toList()));
    }

    private static List<Object> row(PoolUse pool) {
        return List.of(pool.usedBytes(), pool.bytes(), pool.maxBytes(), pool.waiting(), pool.refusals());
    }

    private static List<Object> row(CallSample call) {
        return List.of(
                call.side(),
                call.service(),
                call.operation(),
                call.outcomes().entrySet().stream()
                        .map(each -> List.of(each.getKey(), each.getValue()))
                        .toList(),
                call.active(),
                call.waiting(),
                call.parked(),
                call.resends(),
                List.of(call.durations().counts(), call.durations().sumMicros()),
                List.of(call.waits().counts(), call.waits().sumMicros()));
    }

    /** Reads the result of a reply, after its trip through JSON. Returns null if the node does not report its usage. */
    public static @Nullable Usage read(Map<String, Object> result) throws LnetException {
        if (!(result.get("pool") instanceof List<?> pool)) {
            return null;
        }
        try {
            return new Usage(
                    rows(result.get("rpc")).map(UsageReport::call).toList(),
                    new PoolUse((Long) pool.get(0), (Long) pool.get(1), (Long) pool.get(2), (Long) pool.get(3), (Long)
                            pool.get(4)));
        } catch (ClassCastException | IndexOutOfBoundsException | IllegalArgumentException | IllegalStateException e) {
            throw new LnetException(Reason.PROTOCOL_ERROR, "the node's sample is malformed: " + e.getMessage(), e);
        }
    }

    private static CallSample call(List<?> row) {
        return new CallSample(
                (String) row.get(0),
                (String) row.get(1),
                (String) row.get(2),
                rows(row.get(3)).collect(Collectors.toMap(each -> (String) each.get(0), each -> (Long) each.get(1))),
                (Long) row.get(4),
                (Long) row.get(5),
                (Long) row.get(6),
                (Long) row.get(7),
                histogram((List<?>) row.get(8)),
                histogram((List<?>) row.get(9)));
    }

    private static Histogram histogram(List<?> row) {
        return new Histogram(
                ((List<?>) row.get(0)).stream().map(Long.class::cast).toList(), (Long) row.get(1));
    }
}
