package io.jlnet.o2ib.internal.jnr;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.runtime.jvm.NodeThreads;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Calls {@code rdma_resolve_route} on a thread of its own. Where ibacm runs, librdmacm waits for its answer without a
 * time limit, and connections that are up must not wait behind that.
 */
final class RouteResolver {
    private static final long IDLE_SECONDS = 10;
    private static final long CLOSE_MILLIS = 200;

    private final ThreadPoolExecutor thread =
            new ThreadPoolExecutor(0, 1, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>());

    // Under this object's lock.
    private final Map<Long, Runnable> waiting = new LinkedHashMap<>();
    private final List<Runnable> afterCall = new ArrayList<>();
    private long inCall;

    RouteResolver() {
        useThreads(NodeThreads.DEFAULT);
    }

    void useThreads(NodeThreads threads) {
        thread.setThreadFactory(task -> threads.forNode("jlnet-rdma-route", task));
    }

    /** Queues the call for an {@code rdma_cm_id}. */
    synchronized void submit(long pointer, Runnable call) {
        waiting.put(pointer, call);
        // Destroyed ids leave their tasks queued, and those must not pile up while ibacm hangs. If the system has
        // refused a thread, there is a task but no thread.
        if (thread.getQueue().size() < waiting.size() || thread.getPoolSize() == 0) {
            thread.execute(this::resolveNext);
        }
    }

    private void resolveNext() {
        Runnable call;
        synchronized (this) {
            if (waiting.isEmpty()) {
                return;
            }
            inCall = waiting.keySet().iterator().next();
            call = requireNonNull(waiting.remove(inCall));
        }
        try {
            call.run();
        } finally {
            synchronized (this) {
                inCall = 0;
                afterCall.forEach(Runnable::run);
                afterCall.clear();
            }
        }
    }

    /** Destroys an id now, or when the call that has it returns. */
    void destroy(long pointer, Runnable destruction) {
        synchronized (this) {
            waiting.remove(pointer);
            if (inCall == pointer) {
                afterCall.add(destruction);
                return;
            }
        }
        destruction.run();
    }

    /** After every id was given to {@link #destroy}. Runs an action once they are all gone. */
    void close(Runnable last) {
        thread.shutdown();
        try {
            thread.awaitTermination(CLOSE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        synchronized (this) {
            if (inCall != 0) {
                afterCall.add(last);
                return;
            }
        }
        last.run();
    }
}
