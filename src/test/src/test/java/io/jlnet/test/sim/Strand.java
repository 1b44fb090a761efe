package io.jlnet.test.sim;

/** Stands for a thread of a process: it takes a turn a little after it is woken, unless the process is paused. */
final class Strand {
    private static final long ASLEEP = Long.MAX_VALUE;

    private final World world;
    private final Pauses pauses;
    private final long slowestWake;
    private final Runnable turn;
    private final Runnable onAlarm = this::onAlarm;
    private long due = ASLEEP;
    private boolean ended;

    Strand(World world, Pauses pauses, long slowestWake, Runnable turn) {
        this.world = world;
        this.pauses = pauses;
        this.slowestWake = slowestWake;
        this.turn = turn;
    }

    void wake() {
        if (due - world.clock.now() > slowestWake) {
            wakeAfter(world.dice.spread(Clock.MICRO, slowestWake));
        }
    }

    void wakeAfter(long nanos) {
        if (world.clock.now() + nanos < due) {
            due = world.clock.now() + nanos;
            world.clock.after(nanos, onAlarm);
        }
    }

    void end() {
        ended = true;
    }

    private void onAlarm() {
        if (due == world.clock.now() && !ended) {
            due = ASLEEP;
            if (pauses.left() > 0) {
                wakeAfter(pauses.left());
            } else {
                turn.run();
            }
        }
    }
}
