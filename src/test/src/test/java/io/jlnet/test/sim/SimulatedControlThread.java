package io.jlnet.test.sim;

import io.jlnet.o2ib.internal.control.ControlPlane;

/** Stands for the o2ib driver's control thread. */
final class SimulatedControlThread implements ControlPlane.Stepper {
    private final SimulatedThread thread;
    private ControlPlane control;

    SimulatedControlThread(Incarnation node) {
        SimulationContext context = node.context;
        thread = new SimulatedThread(
                context, node.pauses, context.random.spread(20 * Clock.MICRO, 4 * Clock.MILLI), this::step);
    }

    SimulatedControlThread drive(ControlPlane driven) {
        control = driven;
        return this;
    }

    void wake() {
        thread.wake();
    }

    private void step() {
        if (control.step() > 0) {
            wake();
        }
    }

    @Override
    public void beforeWait() {
        while (control.step() > 0) {}
    }

    @Override
    public void stop() {
        beforeWait();
        thread.end();
    }
}
