package io.jlnet.internal.node;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.memory.NodeBuffers;
import io.jlnet.internal.runtime.runner.LoopRunner;
import io.jlnet.lnet.Counters;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Closes a node: when it is asked to, or by itself after an error that may have left its state half changed. */
final class Shutdown implements LoopRunner.FailureHandler {
    private static final Logger LOG = LoggerFactory.getLogger(Shutdown.class);
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int MAX_ATTEMPTS = 3600;

    final CompletableFuture<Void> closed;

    /** Null until streams are started. */
    volatile @Nullable BooleanSupplier streamsDrained;

    private final LoopRunner runner;
    private final EventLoop loop;
    private final Engine engine;
    private final Nets nets;
    private final NodeBuffers buffers;
    private final Workers workers;
    private final HostLocator locator;

    /** Made ahead, since it is needed when memory is short. */
    private final Thread closer;

    private volatile @Nullable Runnable closeControl;
    private volatile @Nullable Counters finalCounters;

    /** Guarded by the lock of {@link Nets}. */
    private boolean released;

    Shutdown(LoopRunner runner, Engine engine, Nets nets, NodeBuffers buffers, Workers workers, HostLocator locator) {
        this.locator = locator;
        this.runner = runner;
        this.loop = engine.loop;
        this.engine = engine;
        this.nets = nets;
        this.buffers = buffers;
        this.workers = workers;
        this.closed = engine.newFuture();
        this.closer = loop.threads().forNode("jlnet-failure", this::closeFailed);
    }

    void closeFirst(Runnable control) {
        closeControl = control;
    }

    /** Returns the final counters. Call this once the loop has ended. */
    Counters counters() {
        Counters last = finalCounters;
        return last != null ? last : engine.statistics.counters();
    }

    /** Returns whether this call closed the node, and the node had not failed. */
    boolean close(Duration drainTime) {
        HeapReserve.awaitRoom();
        Runnable control = closeControl;
        if (control != null) {
            control.run();
        }
        boolean first;
        synchronized (nets) {
            first = !released;
            if (first) {
                release(drainTime);
                released = true;
            }
        }
        Throwable failure = loop.failure();
        if (failure != null) {
            failFutures(failure);
        }
        if (first || failure != null) {
            locator.close();
            workers.close();
        }
        if (failure == null) {
            closed.complete(null);
        }
        return first && failure == null;
    }

    private void release(Duration drainTime) {
        try {
            new Drain(runner, engine).run(loop.failure() == null ? drainTime : Duration.ZERO, streamsDrained, nets);
            finalCounters = runner.call(engine.statistics::counters);
            runner.stop();
        } catch (RuntimeException | Error e) {
            loop.fail(e);
            runner.halt();
            HeapReserve.awaitRoom();
            engine.transfers.close();
            engine.entries.close();
            nets.releaseAll();
            if (!(e instanceof ClosedException) && e != loop.failure()) {
                LOG.warn("The failed node could not be closed in order", e);
            }
        }
        buffers.close();
    }

    private void failFutures(Throwable failure) {
        LnetException failed = ManagedNode.failedWith(failure);
        String message = requireNonNull(failed.getMessage());
        loop.pending.abandonAll(new LnetException(Reason.SHUT_DOWN, Stage.RESPONSE, Nid.ANY, message));
        closed.completeExceptionally(failed);
    }

    @Override
    public void onFailure() {
        for (int retries = 0; ; retries++) {
            try {
                engine.abort();
                closer.start();
                return;
            } catch (OutOfMemoryError e) {
                HeapReserve.awaitRetry(e, retries);
            }
        }
    }

    @Override
    public void afterCrash() {
        if (closer.getState() == Thread.State.NEW) {
            closeFailed();
        }
    }

    private void closeFailed() {
        try {
            LOG.error("The node has failed, and closes", requireNonNull(loop.failure()));
        } catch (RuntimeException | Error e) {
            // The log may be what has failed. The embedder is told all the same.
        }
        for (int attempt = 0; attempt < MAX_ATTEMPTS && !closed.isDone(); attempt++) {
            try {
                close(Duration.ZERO);
            } catch (RuntimeException | Error e) {
                // Whatever the control socket throws must not keep the rest open.
                closeControl = null;
                HeapReserve.pause(RETRY_NANOS);
            }
        }
    }
}
