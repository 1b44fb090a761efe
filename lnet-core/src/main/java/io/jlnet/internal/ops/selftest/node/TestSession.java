package io.jlnet.internal.ops.selftest.node;

import io.jlnet.internal.ops.selftest.traffic.TestClient;
import io.jlnet.internal.ops.selftest.wire.Kind;
import io.jlnet.internal.ops.selftest.wire.SessionId;
import io.jlnet.internal.ops.selftest.wire.SrpcLayout;
import io.jlnet.internal.ops.selftest.wire.SrpcMessage;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What one console has set up on this node. */
final class TestSession {
    private static final int MAX_BATCHES = 1024;

    final SessionId id;
    final String name;
    final int features;
    final long startedAtNanos;
    int uses = 1;

    private final Map<Long, TestBatch> batches = new HashMap<>();
    private int units;
    private int brwErrors;
    private int pingErrors;

    TestSession(SessionId id, String name, int features, long nowNanos) {
        this.id = id;
        this.name = name;
        this.features = features;
        this.startedAtNanos = nowNanos;
    }

    @Nullable
    TestBatch batch(long batchId) {
        return batches.get(batchId);
    }

    boolean hasRoom(long batchId, long moreUnits) {
        return units + moreUnits <= TestClient.MAX_UNITS
                && (batches.size() < MAX_BATCHES || batches.containsKey(batchId));
    }

    /** Returns the batch for a new test, which the first one creates. */
    TestBatch reserve(long batchId, int moreUnits) {
        units += moreUnits;
        return batches.computeIfAbsent(batchId, unknown -> new TestBatch());
    }

    void countError(Kind kind) {
        if (kind == Kind.PING) {
            pingErrors++;
        } else {
            brwErrors++;
        }
    }

    int activeBatches() {
        return (int) batches.values().stream()
                .filter(batch -> batch.activeTests() > 0)
                .count();
    }

    void abort() {
        batches.values().forEach(batch -> batch.stop(true));
    }

    void reportIn(SrpcMessage stat, long nowNanos) {
        stat.bytes
                .putInt(SrpcLayout.STAT_RUNNING_MILLIS, (int) TimeUnit.NANOSECONDS.toMillis(nowNanos - startedAtNanos))
                .putInt(SrpcLayout.STAT_ACTIVE_BATCHES, activeBatches())
                .putInt(SrpcLayout.STAT_BRW_ERRORS, brwErrors)
                .putInt(SrpcLayout.STAT_PING_ERRORS, pingErrors);
    }
}
