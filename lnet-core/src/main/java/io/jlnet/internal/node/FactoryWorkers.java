package io.jlnet.internal.node;

import io.jlnet.internal.runtime.jvm.NodeThreads;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Workers from the embedder's factory, whose threads a fork-join pool cannot use. While tasks wait, one more worker is
 * always on its way. So a task that blocks holds up no other, and yet a burst does not start a thread for each task.
 */
final class FactoryWorkers implements Workers {
    private static final int MAX_WORKERS = 256;

    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean starting = new AtomicBoolean();
    private final AtomicInteger working = new AtomicInteger();
    private final ExecutorService pool;

    FactoryWorkers(NodeThreads factory) {
        pool = Executors.newCachedThreadPool(work -> {
            Thread thread = factory.forApplication("jlnet-worker", work);
            threads.removeIf(old -> old.getState() == Thread.State.TERMINATED);
            threads.add(thread);
            return thread;
        });
    }

    @Override
    public void execute(Runnable task) {
        if (pool.isShutdown()) {
            throw new RejectedExecutionException("the node is closed");
        }
        tasks.add(task);
        try {
            addWorker();
        } catch (RuntimeException | OutOfMemoryError e) {
            boolean withdrawn = tasks.remove(task);
            // Other threads may have left their tasks to the worker that did not start.
            while (working.get() == 0 && !tasks.isEmpty()) {
                run(tasks.poll());
            }
            if (withdrawn) {
                throw e;
            }
        }
    }

    private void addWorker() {
        if (!tasks.isEmpty() && working.get() < MAX_WORKERS && starting.compareAndSet(false, true)) {
            try {
                pool.execute(this::work);
            } catch (RuntimeException | OutOfMemoryError e) {
                starting.set(false);
                throw e;
            }
        }
    }

    private void work() {
        working.incrementAndGet();
        starting.set(false);
        // Looks again after it has stopped counting, since a task added before that may have started no worker.
        while (true) {
            Runnable task = tasks.poll();
            if (task != null) {
                tryAddWorker();
                run(task);
                Thread.interrupted();
                continue;
            }
            working.decrementAndGet();
            if (tasks.isEmpty()) {
                return;
            }
            working.incrementAndGet();
        }
    }

    private void tryAddWorker() {
        try {
            addWorker();
        } catch (RuntimeException | OutOfMemoryError e) {
            // This worker gets to the other tasks later.
        }
    }

    private static void run(@Nullable Runnable task) {
        try {
            if (task != null) {
                task.run();
            }
        } catch (RuntimeException | Error e) {
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), e);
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
            for (Thread thread : threads) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
