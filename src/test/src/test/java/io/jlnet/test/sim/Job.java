package io.jlnet.test.sim;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;

/** One transfer or call, and what holds for both. */
abstract class Job {
    /** A few turns of a loop. */
    private static final long LATENESS = 20 * Incarnation.SLOWEST_WAKE;

    final long id;
    final Order order;
    final World world;
    final Incarnation node;
    LnetException failure;
    long decidedAt;

    private final long startedAt;
    private boolean decided;
    private boolean released;
    private int arrivals;

    Job(long id, Order order) {
        this.id = id;
        this.order = order;
        this.node = order.from().node;
        this.world = node.world;
        this.startedAt = world.clock.now();
    }

    abstract void send();

    abstract void cancel();

    /** Returns whether its success means that the far end has had it. */
    abstract boolean isConfirmed();

    /** Sends it from the loop or from outside, as applications do either. */
    final void start() {
        world.trace.note("starts " + this);
        if (world.dice.oneIn(2)) {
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
        world.trace.note("job " + id + (why == null ? " succeeds" : " fails at " + why.stage() + ": " + why));
        world.require(!decided, Check.OUTCOME, () -> this + " has two outcomes");
        long late = world.clock.now() - startedAt - order.timeout();
        world.require(
                late <= LATENESS + node.pauses.excuse(startedAt),
                Check.OUTCOME,
                () -> "the outcome of " + this + " is " + late / Clock.MILLI + " ms late");
        decided = true;
        decidedAt = world.clock.now();
        failure = why;
    }

    final void onReleased() {
        world.trace.note("job " + id + " is released");
        world.require(decided && !released, Check.OUTCOME, () -> this + " is released twice, or with no outcome");
        released = true;
    }

    /** It has begun to arrive, or to execute. */
    final void onArrival() {
        world.trace.note("job " + id + " arrives");
        world.require(++arrivals == 1, Check.AT_MOST_ONCE, () -> this + " has arrived twice");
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
        world.require(released, Check.OUTCOME, () -> this + " was never released");
        if (failure != null && !failure.mayHaveArrived()) {
            world.require(arrivals == 0, Check.AT_MOST_ONCE, () -> this + " arrived, though it failed with " + failure);
        } else if (failure == null && isConfirmed()) {
            world.require(arrivals == 1, Check.OUTCOME, () -> this + " succeeded, but never arrived");
        }
    }

    @Override
    public final String toString() {
        return "job " + id + " (" + order + ")";
    }
}
