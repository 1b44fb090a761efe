package io.jlnet.internal.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.memory.Pages;
import io.jlnet.internal.runtime.memory.PinBudget;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class PinnedLimitTest {
    private final EventLoop loop = new EventLoop(0, new SplittableRandom(1));
    private long most = 4 << 20;
    private final Guards guards = new Guards(loop, limit -> most);
    private final PinBudget budget =
            new PinBudget(8 << 20, "the locked-memory limit", new PinnedLimit(guards), Pages.OF_4_KIB);

    @Test
    void theLowerOfTheTwoLimitsHoldsAndIsNamed() throws LnetException {
        budget.reserve(3 << 20, "the pool");
        assertThatThrownBy(() -> budget.reserve(2 << 20, "a region"))
                .hasFieldOrPropertyWithValue("reason", Reason.OUT_OF_MEMORY)
                .hasMessageContainingAll("2048 KiB", "a region", "max_pinned_bytes", "4194304");
        most = 16 << 20;
        budget.reserve(2 << 20, "a region");
        assertThatThrownBy(() -> budget.reserve(4 << 20, "a region"))
                .hasFieldOrPropertyWithValue("diagnosis.cause", "locked-memory-low")
                .hasMessageContaining("the locked-memory limit");
        loop.step(0);
        assertThat(guards.refusals(Limit.PINNED_BYTES)).isOne();
    }
}
