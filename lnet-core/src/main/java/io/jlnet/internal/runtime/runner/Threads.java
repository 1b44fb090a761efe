package io.jlnet.internal.runtime.runner;

/** Waiting for threads that are known to end. */
public final class Threads {
    private Threads() {}

    /** Waits through interrupts, and passes them on: giving up would free what the thread still uses. */
    public static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
