package io.jlnet.internal.rpc.transport;

import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.internal.runtime.reuse.UseFutures;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Loop;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Closes a server or a client: it drains for a time and then stops, while the closing thread waits. */
public final class GracefulClose {
    public static final Duration DEFAULT_DRAIN_TIME = Duration.ofSeconds(2);

    private final Loop loop;
    private final Alarm limit;
    private final CompletableFuture<Boolean> done;
    private boolean draining;

    public GracefulClose(Loop loop, Runnable stop) {
        this.loop = loop;
        this.limit = loop.newAlarm(stop);
        this.done = UseFutures.failWithNode(loop.<Boolean>newFuture());
    }

    /** Not from the loop. Returns after {@link #onStopped}. */
    public void run(Duration drainTime, BooleanSupplier isIdle) {
        begin(drainTime, isIdle).join();
    }

    /** As {@link #run}, without the wait. {@code isIdle} is called on the loop, when the drain begins. */
    public CompletableFuture<Boolean> begin(Duration drainTime, BooleanSupplier isIdle) {
        long nanos = drainTime.isZero() ? 0 : Timeouts.toNanos(drainTime);
        if (loop.isCurrent()) {
            throw new IllegalStateException("close blocks, which a listener on the node's loop must not do");
        }
        try {
            loop.execute(() -> {
                if (!done.isDone()) {
                    draining = true;
                    limit.set(isIdle.getAsBoolean() ? 0 : nanos);
                }
            });
        } catch (IllegalStateException e) {
            // The node is closed, which has stopped this too.
            return CompletableFuture.completedFuture(true);
        }
        return done.exceptionally(nodeHasFailed -> true);
    }

    public boolean isDraining() {
        return draining;
    }

    /** The last call has ended. */
    public void onIdle() {
        if (draining && !done.isDone()) {
            limit.set(0);
        }
    }

    public void onStopped() {
        limit.cancel();
        done.complete(true);
    }
}
