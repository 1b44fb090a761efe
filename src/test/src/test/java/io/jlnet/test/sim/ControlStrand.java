package io.jlnet.test.sim;

import io.jlnet.o2ib.internal.control.ControlPlane;

/** Stands for the o2ib driver's control thread. */
final class ControlStrand implements ControlPlane.Stepper {
    private final Strand strand;
    private ControlPlane control;

    ControlStrand(Incarnation node) {
        World world = node.world;
        strand = new Strand(world, node.pauses, world.dice.spread(20 * Clock.MICRO, 4 * Clock.MILLI), this::step);
    }

    ControlStrand drive(ControlPlane driven) {
        control = driven;
        return this;
    }

    void wake() {
        strand.wake();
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
        strand.end();
    }
}
