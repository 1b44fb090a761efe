package io.jlnet.test.sim;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;

/** One transfer or call, and what holds for both. */
abstract class Job {
    /** A few turns of a loop. */
    private static final long LATENESS = 20 * Incarnation.SLOWEST_WAKE;

    final long id;
    final JobSpec spec;
    final SimulationContext context;
    final Incarnation node;
    LnetException failure;
    long decidedAt;

    private final long startedAt;
    private boolean decided;
    private boolean released;
    private int arrivals;

    Job(long id, JobSpec spec) {
        this.id = id;
        this.spec = spec;
        this.node = spec.from().node;
        this.context = node.context;
        this.startedAt = context.clock.now();
    }

    abstract void send();

    abstract void cancel();

    /** Returns whether its success means that the far end has had it. */
    abstract boolean isConfirmed();

    /** Sends it from the loop or from outside, as applications do either. */
    final void start() {
        context.trace.note("starts " + this);
        if (context.random.oneIn(2)) {
            send();
        } else {
            node.loop.execute(() -> {
                if (node.isOpen()) {
                    send();
                } else {
                    onOutcome(new LnetException(Reason.SHUT_DOWN, "it was never sent"));
                    onReleased();
                }
            });
        }
    }

    /** The failure is null for a success. */
    final void onOutcome(LnetException why) {
        context.trace.note("job " + id + (why == null ? " succeeds" : " fails at " + why.stage() + ": " + why));
        context.require(!decided, Check.OUTCOME, () -> this + " has two outcomes");
        long late = context.clock.now() - startedAt - spec.timeout();
        context.require(
                late <= LATENESS + node.pauses.excuse(startedAt),
                Check.OUTCOME,
                () -> "the outcome of " + this + " is " + late / Clock.MILLI + " ms late");
        decided = true;
        decidedAt = context.clock.now();
        failure = why;
    }

    final void onReleased() {
        context.trace.note("job " + id + " is released");
        context.require(decided && !released, Check.OUTCOME, () -> this + " is released twice, or with no outcome");
        released = true;
    }

    /** It has begun to arrive, or to execute. */
    final void onArrival() {
        context.trace.note("job " + id + " arrives");
        context.require(++arrivals == 1, Check.AT_MOST_ONCE, () -> this + " has arrived twice");
    }

    final long took() {
        return decidedAt - startedAt;
    }

    final boolean isDecided() {
        return decided;
    }

    final boolean isReleased() {
        return released;
    }

    final boolean succeeded() {
        return decided && failure == null;
    }

    /** Once nothing more can happen. */
    final void checkAccount() {
        context.require(released, Check.OUTCOME, () -> this + " was never released");
        if (failure != null && !failure.mayHaveArrived()) {
            context.require(
                    arrivals == 0, Check.AT_MOST_ONCE, () -> this + " arrived, though it failed with " + failure);
        } else if (failure == null && isConfirmed()) {
            context.require(arrivals == 1, Check.OUTCOME, () -> this + " succeeded, but never arrived");
        }
    }

    @Override
    public final String toString() {
        return "job " + id + " (" + spec + ")";
    }
}
