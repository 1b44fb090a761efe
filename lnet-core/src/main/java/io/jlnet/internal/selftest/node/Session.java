package io.jlnet.internal.selftest.node;

import io.jlnet.internal.selftest.traffic.Traffic;
import io.jlnet.internal.selftest.wire.Frame;
import io.jlnet.internal.selftest.wire.Kind;
import io.jlnet.internal.selftest.wire.Layout;
import io.jlnet.internal.selftest.wire.SessionId;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What one console has set up on this node. */
final class Session {
    private static final int MOST_BATCHES = 1024;

    final SessionId id;
    final String name;
    final int features;
    final long startedAtNanos;
    int uses = 1;

    private final Map<Long, Batch> batches = new HashMap<>();
    private int units;
    private int brwErrors;
    private int pingErrors;

    Session(SessionId id, String name, int features, long nowNanos) {
        this.id = id;
        this.name = name;
        this.features = features;
        this.startedAtNanos = nowNanos;
    }

    @Nullable
    Batch batch(long batchId) {
        return batches.get(batchId);
    }

    boolean hasRoom(long batchId, long moreUnits) {
        return units + moreUnits <= Traffic.MOST_UNITS
                && (batches.size() < MOST_BATCHES || batches.containsKey(batchId));
    }

    /** Returns the batch for a new test, which the first one creates. */
    Batch makeRoom(long batchId, int moreUnits) {
        units += moreUnits;
        return batches.computeIfAbsent(batchId, unknown -> new Batch());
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

    void reportIn(Frame stat, long nowNanos) {
        stat.bytes
                .putInt(Layout.STAT_RUNNING_MILLIS, (int) TimeUnit.NANOSECONDS.toMillis(nowNanos - startedAtNanos))
                .putInt(Layout.STAT_ACTIVE_BATCHES, activeBatches())
                .putInt(Layout.STAT_BRW_ERRORS, brwErrors)
                .putInt(Layout.STAT_PING_ERRORS, pingErrors);
    }
}
