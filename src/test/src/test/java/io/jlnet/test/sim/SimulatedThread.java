package io.jlnet.test.sim;

/** Stands for a thread of a process: it takes a turn a little after it is woken, unless the process is paused. */
final class SimulatedThread {
    private static final long ASLEEP = Long.MAX_VALUE;

    private final SimulationContext context;
    private final Pauses pauses;
    private final long slowestWake;
    private final Runnable turn;
    private final Runnable onAlarm = this::onAlarm;
    private long due = ASLEEP;
    private boolean ended;

    SimulatedThread(SimulationContext context, Pauses pauses, long slowestWake, Runnable turn) {
        this.context = context;
        this.pauses = pauses;
        this.slowestWake = slowestWake;
        this.turn = turn;
    }

    void wake() {
        if (due - context.clock.now() > slowestWake) {
            wakeAfter(context.random.spread(Clock.MICRO, slowestWake));
        }
    }

    void wakeAfter(long nanos) {
        if (context.clock.now() + nanos < due) {
            due = context.clock.now() + nanos;
            context.clock.after(nanos, onAlarm);
        }
    }

    void end() {
        ended = true;
    }

    private void onAlarm() {
        if (due == context.clock.now() && !ended) {
            due = ASLEEP;
            if (pauses.left() > 0) {
                wakeAfter(pauses.left());
            } else {
                turn.run();
            }
        }
    }
}
