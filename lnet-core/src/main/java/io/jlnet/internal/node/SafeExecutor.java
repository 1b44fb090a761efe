package io.jlnet.internal.node;

import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.loop.Scheduler;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs each task once, even if the executor under it refuses. It is better to complete a future on the wrong thread
 * than never.
 */
final class SafeExecutor implements Executor {
    /** An executor that throws may have queued the task all the same. */
    private static final class Once extends AtomicBoolean implements Runnable {
        private static final long serialVersionUID = 1;

        private final transient Runnable task;

        Once(Runnable task) {
            this.task = task;
        }

        @Override
        public void run() {
            if (compareAndSet(false, true)) {
                task.run();
            }
        }
    }

    private final Executor executor;

    private final Scheduler loop;

    SafeExecutor(Executor executor, Scheduler loop) {
        this.loop = loop;
        this.executor = executor;
    }

    @Override
    public void execute(Runnable task) {
        Once once = wrap(task);
        try {
            executor.execute(once);
        } catch (RejectedExecutionException e) {
            once.run();
        } catch (OutOfMemoryError e) {
            // The JVM also throws this when it cannot start a thread.
            HeapReserve.awaitRoom();
            try {
                executor.execute(once);
            } catch (RejectedExecutionException | OutOfMemoryError again) {
                once.run();
            }
        } catch (Error e) {
            if (!once.get()) {
                loop.fail(e);
            }
            throw e;
        }
    }

    private static Once wrap(Runnable task) {
        for (int retries = 0; ; retries++) {
            try {
                return new Once(task);
            } catch (OutOfMemoryError e) {
                HeapReserve.awaitRetry(e, retries);
            }
        }
    }
}
