package io.jlnet.internal.node;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;

/** A node's own threads for what must not run on its loop. There are none while nothing needs them. */
final class Workers implements Executor {
    private static final long PATIENCE_MILLIS = 500;

    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    // A fork-join pool adds a thread when one of its own waits for a future, so chained waits cannot deadlock it.
    private final ForkJoinPool pool =
            new ForkJoinPool(Math.max(4, Runtime.getRuntime().availableProcessors()), this::newThread, null, true);

    private ForkJoinWorkerThread newThread(ForkJoinPool owner) {
        ForkJoinWorkerThread thread = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(owner);
        thread.setName("jlnet-worker");
        threads.removeIf(old -> old.getState() == Thread.State.TERMINATED);
        threads.add(thread);
        return thread;
    }

    @Override
    public void execute(Runnable task) {
        pool.execute(task);
    }

    /** Runs what is queued, and waits a little for the threads; one that an application holds up ends later. */
    void close() {
        pool.shutdown();
        if (threads.contains(Thread.currentThread())) {
            return;
        }
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLIS);
        try {
            if (pool.awaitTermination(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
                for (Thread thread : threads) {
                    TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
