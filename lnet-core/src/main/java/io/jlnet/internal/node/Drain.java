package io.jlnet.internal.node;

import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.runtime.runner.LoopRunner;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Brings a node's engine to rest, in order, from a thread that may block. */
final class Drain {
    private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final Duration LAST_EVENTS = Duration.ofSeconds(1);

    private final LoopRunner runner;
    private final Engine engine;

    Drain(LoopRunner runner, Engine engine) {
        this.runner = runner;
        this.engine = engine;
    }

    /** Lets transfers finish for a while, then fails the rest and removes every interface. */
    void run(Duration drainTime, Nets nets) {
        engine.transfers.close();
        awaitOnLoop(() -> !engine.isBusy(), drainTime);
        engine.entries.close();
        runner.run(engine::close);
        nets.removeAll();
        awaitLastEvents();
    }

    /** Slow listeners get the time that they need, for as long as they get anywhere. */
    private void awaitLastEvents() {
        for (int before = Integer.MAX_VALUE, left; (left = unreleased()) > 0 && left < before; before = left) {
            awaitOnLoop(() -> unreleased() == 0, LAST_EVENTS);
        }
    }

    private int unreleased() {
        return engine.transfers.active() + engine.entries.active();
    }

    private void awaitOnLoop(BooleanSupplier condition, Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!runner.call(condition::getAsBoolean) && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(RECHECK_NANOS);
        }
    }
}
