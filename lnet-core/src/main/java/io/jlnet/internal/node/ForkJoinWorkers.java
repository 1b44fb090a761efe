package io.jlnet.internal.node;

import io.jlnet.internal.runtime.jvm.HeapReserve;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;

/** The workers of a node that has no thread factory. */
final class ForkJoinWorkers implements Workers {
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    // A fork-join pool adds a thread when one of its own waits for a future, so chained waits cannot deadlock it.
    private final Pool pool = new Pool();

    private final class Pool extends ForkJoinPool {
        Pool() {
            super(
                    Math.max(4, Runtime.getRuntime().availableProcessors()),
                    ForkJoinWorkers.this::newThread,
                    ForkJoinWorkers.this::onUncaught,
                    true);
        }

        /** The pool wakes a thread only for the first task of a queue, so if that fails, the later tasks never run. */
        List<ForkJoinTask<?>> takeStranded() {
            HeapReserve.awaitRoom();
            List<ForkJoinTask<?>> stranded = new ArrayList<>(getQueuedSubmissionCount() + 64);
            drainTasksTo(stranded);
            return stranded;
        }
    }

    private void resubmit() {
        for (ForkJoinTask<?> task : pool.takeStranded()) {
            try {
                pool.execute(task);
            } catch (RuntimeException | OutOfMemoryError e) {
                task.quietlyInvoke();
            }
        }
    }

    private void onUncaught(Thread thread, Throwable cause) {
        if (cause instanceof OutOfMemoryError) {
            // What this thread submitted would go to its own queue, which the pool has dropped.
            pool.takeStranded().forEach(ForkJoinTask::quietlyInvoke);
        }
        thread.getThreadGroup().uncaughtException(thread, cause);
    }

    private ForkJoinWorkerThread newThread(ForkJoinPool owner) {
        ForkJoinWorkerThread thread = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(owner);
        thread.setName("jlnet-worker");
        threads.removeIf(old -> old.getState() == Thread.State.TERMINATED);
        threads.add(thread);
        return thread;
    }

    @Override
    public void execute(Runnable task) {
        try {
            pool.execute(task);
        } catch (OutOfMemoryError e) {
            resubmit();
            throw e;
        }
    }

    @Override
    public void close() {
        pool.shutdown();
        if (threads.contains(Thread.currentThread())) {
            return;
        }
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(CLOSE_TIMEOUT_MILLIS);
        try {
            if (pool.awaitTermination(CLOSE_TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)) {
                for (Thread thread : threads) {
                    TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
