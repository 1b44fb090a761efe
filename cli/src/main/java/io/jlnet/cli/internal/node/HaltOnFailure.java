package io.jlnet.cli.internal.node;

/** Ends a process whose main thread has failed. Other threads, or a shutdown hook, could keep it alive and useless. */
public final class HaltOnFailure implements Thread.UncaughtExceptionHandler {
    private static final Runtime RUNTIME = Runtime.getRuntime();

    public HaltOnFailure() {
        // This loads the classes that halting needs, while there is memory for them.
        RUNTIME.removeShutdownHook(Thread.currentThread());
    }

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        now(thrown);
    }

    @SuppressWarnings("SystemOut")
    static void now(Throwable cause) {
        try {
            cause.printStackTrace(System.err);
        } finally {
            RUNTIME.halt(1);
        }
    }
}
