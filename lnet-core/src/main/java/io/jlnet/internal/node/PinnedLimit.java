package io.jlnet.internal.node;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.runtime.memory.PinBudget;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;

/** {@link Limit#PINNED_BYTES} as a bound on the pin budget. Callers see it as {@link Reason#OUT_OF_MEMORY}. */
record PinnedLimit(Guards guards) implements PinBudget.Ceiling {
    @Override
    public long bytes() {
        return guards.limit(Limit.PINNED_BYTES);
    }

    @Override
    public LnetException refuse(String what) {
        Fault fault = guards.refuseOffLoop(Limit.PINNED_BYTES, what);
        return new LnetException(Reason.OUT_OF_MEMORY, fault.detail(), fault.diagnosis(), null);
    }
}
