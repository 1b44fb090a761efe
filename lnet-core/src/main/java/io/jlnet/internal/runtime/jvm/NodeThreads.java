package io.jlnet.internal.runtime.jvm;

import java.lang.reflect.Method;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Makes every thread of one node, as a named daemon. Thread-safe if its factory is. */
public final class NodeThreads {
    public static final NodeThreads DEFAULT = new NodeThreads(Thread::new);

    /** Null on a Java that has no virtual threads. */
    private static final @Nullable Method IS_VIRTUAL = findIsVirtual();

    /** A node that knows how to make its threads. */
    public interface Owner {
        NodeThreads threads();

        /** Returns whether its loop runs only while the application polls it. */
        boolean isDrivenByCallers();
    }

    private final ThreadFactory factory;

    public NodeThreads(ThreadFactory factory) {
        this.factory = factory;
    }

    public static NodeThreads of(Object node) {
        return node instanceof Owner owner ? owner.threads() : DEFAULT;
    }

    /**
     * Returns an unstarted thread for the application's code. It may be virtual.
     *
     * @throws RejectedExecutionException if the factory gives none
     */
    public Thread forApplication(String name, Runnable work) {
        return named(name, fromFactory(name, work));
    }

    /**
     * Returns an unstarted platform thread for the node's own work. That spins or sleeps in native code, so a virtual
     * thread would keep its carrier from all others, and the node would stall whenever the carriers are busy.
     *
     * @throws RejectedExecutionException if the factory gives none
     */
    public Thread forNode(String name, Runnable work) {
        Thread thread = fromFactory(name, work);
        return named(name, isVirtual(thread) ? new Thread(work) : thread);
    }

    private Thread fromFactory(String name, Runnable work) {
        Thread thread;
        try {
            thread = factory.newThread(work);
        } catch (RuntimeException e) {
            throw new RejectedExecutionException("the thread factory gave no thread for " + name + ": " + e, e);
        }
        if (thread == null || thread.getState() != Thread.State.NEW) {
            throw new RejectedExecutionException(
                    "the thread factory gave no " + (thread == null ? "" : "unstarted ") + "thread for " + name);
        }
        return thread;
    }

    private static Thread named(String name, Thread thread) {
        thread.setName(name);
        thread.setDaemon(true);
        return thread;
    }

    private static boolean isVirtual(Thread thread) {
        try {
            return IS_VIRTUAL != null && (Boolean) IS_VIRTUAL.invoke(thread);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot call Thread.isVirtual", e);
        }
    }

    private static @Nullable Method findIsVirtual() {
        try {
            return Thread.class.getMethod("isVirtual");
        } catch (NoSuchMethodException e) {
            return null;
        }
    }
}
