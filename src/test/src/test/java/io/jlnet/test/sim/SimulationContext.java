package io.jlnet.test.sim;

import java.io.PrintStream;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** What all parts of one run share. */
final class SimulationContext {
    /** No run needs a tenth of this. */
    private static final int MOST_EVENTS = 5_000_000;

    final Clock clock = new Clock();
    final EventCounts counts = new EventCounts();
    final SeededRandom random;
    final Trace trace;
    /** Whose code is running, for the trace. */
    String actor = "";
    /** Whether this run has no faults, and so must have no failures. Set before any machine boots. */
    boolean calm;
    /** Whether services have their default settings. Set as early. */
    boolean hasDefaults;

    private AssertionError failure;
    private int events;

    SimulationContext(long seed, PrintStream text) {
        random = new SeededRandom(seed);
        trace = new Trace(clock, text);
    }

    void require(boolean holds, Check check, Supplier<String> otherwise) {
        if (!holds) {
            fail(check, otherwise.get(), null);
        }
    }

    /** Ends the run after this event. It does not throw, since a loop would catch that. */
    void fail(Check check, String what, Throwable cause) {
        if (failure == null) {
            trace.show("FAILED " + check + ": " + what);
            failure = new AssertionError(check + ": " + what, cause);
        }
    }

    void pass(long nanos) {
        passUntil(() -> false, nanos);
    }

    /** Lets time pass, for so long at most, and returns whether the condition came to hold. */
    boolean passUntil(BooleanSupplier condition, long nanos) {
        long limit = clock.now() + nanos;
        while (failure == null && !condition.getAsBoolean() && clock.step(limit)) {
            require(++events < MOST_EVENTS, Check.LOOP, () -> "the cluster never comes to rest");
        }
        if (failure != null) {
            throw failure;
        }
        return condition.getAsBoolean();
    }
}
