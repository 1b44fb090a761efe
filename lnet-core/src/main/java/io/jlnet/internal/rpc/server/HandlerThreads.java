package io.jlnet.internal.rpc.server;

import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.lnet.Loop;
import io.jlnet.lnet.Node;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs the handlers of a service that has no executor. While calls wait, one more thread is always on its way. So a
 * blocked handler delays no other, and yet a burst of quick calls does not wake a thread for each. The quotas bound the
 * threads.
 */
final class HandlerThreads {
    private final Queue<ServedCall> calls = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean starting = new AtomicBoolean();
    private final Runnable work = this::work;
    private final Runnable handOver = this::handOver;
    private final ExecutorService pool;
    private final Loop loop;
    /** A loop that callers drive may not have its next step for long. */
    private final boolean stepsOnItsOwn;

    private boolean handOverDue;

    HandlerThreads(Node node, ThreadFactory factory) {
        this.loop = node.loop();
        this.stepsOnItsOwn = !(node instanceof NodeThreads.Owner owner && owner.isDrivenByCallers());
        this.pool = Executors.newCachedThreadPool(factory);
    }

    /** On the loop. Unless the call is the only open one, it goes together with all others of this step. */
    void run(ServedCall call, boolean isAlone) {
        calls.add(call);
        if (isAlone || !stepsOnItsOwn) {
            addThread();
        } else if (!handOverDue) {
            loop.execute(handOver);
            handOverDue = true;
        }
    }

    private void handOver() {
        handOverDue = false;
        addThread();
    }

    private void addThread() {
        if (calls.isEmpty() || starting.get() || !starting.compareAndSet(false, true)) {
            return;
        }
        try {
            pool.execute(work);
        } catch (RuntimeException | OutOfMemoryError e) {
            // The JVM throws OutOfMemoryError when it cannot start a thread. Those that run may block for ever.
            starting.set(false);
            HeapReserve.awaitRoom();
            for (ServedCall call; (call = calls.poll()) != null; ) {
                call.onNoThread();
            }
        }
    }

    private void work() {
        starting.set(false);
        for (ServedCall call; (call = calls.poll()) != null; ) {
            addThread();
            call.run();
            // An interrupt that a handler has left must not reach the next.
            Thread.interrupted();
        }
    }

    /** Interrupts no handler, since that would close any file channel that it is using. */
    void close() {
        pool.shutdown();
    }
}
