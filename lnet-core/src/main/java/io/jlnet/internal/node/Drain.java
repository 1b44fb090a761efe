package io.jlnet.internal.node;

import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.runtime.runner.LoopRunner;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Shuts a node's engine down in order. Blocks, so it runs off the loop. */
final class Drain {
    private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final Duration LAST_EVENTS_TIMEOUT = Duration.ofSeconds(1);

    private final LoopRunner runner;
    private final Engine engine;

    Drain(LoopRunner runner, Engine engine) {
        this.runner = runner;
        this.engine = engine;
    }

    /** Lets streams and transfers finish for a while, then fails the rest and removes every interface. */
    void run(Duration drainTime, @Nullable BooleanSupplier streamsDrained, Nets nets) {
        long start = System.nanoTime();
        // Streams come first, since they need new transfers to finish.
        if (streamsDrained != null && !drainTime.isZero()) {
            awaitOnLoop(streamsDrained, drainTime);
        }
        engine.transfers.close();
        awaitOnLoop(() -> !engine.isBusy(), drainTime.minusNanos(System.nanoTime() - start));
        engine.entries.close();
        runner.run(engine::close);
        nets.removeAll();
        awaitLastEvents();
    }

    /** Waits for slow listeners as long as they make progress. */
    private void awaitLastEvents() {
        for (int before = Integer.MAX_VALUE, left; (left = unreleased()) > 0 && left < before; before = left) {
            awaitOnLoop(() -> unreleased() == 0, LAST_EVENTS_TIMEOUT);
        }
    }

    private int unreleased() {
        return engine.transfers.active() + engine.entries.active();
    }

    private void awaitOnLoop(BooleanSupplier condition, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (!runner.call(condition::getAsBoolean) && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(RECHECK_NANOS);
        }
    }
}
