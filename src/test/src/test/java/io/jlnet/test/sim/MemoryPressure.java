package io.jlnet.test.sim;

import io.jlnet.internal.runtime.memory.NodeBuffers;
import io.jlnet.internal.runtime.memory.PinBudget;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import java.util.ArrayList;
import java.util.List;

/** Memory that something else in a node's process takes for a while. Each method returns what gives it back. */
final class MemoryPressure {
    private static final int BLOCK = 256 << 10;

    private final NodeBuffers buffers;
    private final PinBudget budget;
    private final List<Buffer> blocks = new ArrayList<>();
    private long pinned;

    MemoryPressure(NodeBuffers buffers, PinBudget budget) {
        this.buffers = buffers;
        this.budget = budget;
    }

    Runnable fillPool() {
        try {
            while (true) {
                blocks.add(buffers.allocate(BLOCK));
            }
        } catch (LnetException full) {
            return this::giveBack;
        }
    }

    Runnable fillPinBudget(long leaving) {
        long bytes = Math.max(0, budget.limit() - budget.used() - leaving);
        try {
            budget.reserve(bytes, "simulated memory pressure");
        } catch (LnetException e) {
            throw new AssertionError(e);
        }
        pinned += bytes;
        return this::giveBack;
    }

    void giveBack() {
        blocks.forEach(Buffer::close);
        blocks.clear();
        budget.release(pinned);
        pinned = 0;
    }
}
