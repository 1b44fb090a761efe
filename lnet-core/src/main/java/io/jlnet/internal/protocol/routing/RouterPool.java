package io.jlnet.internal.protocol.routing;

import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.protocol.credits.CreditPool;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Buffers;
import io.jlnet.lnet.LnetException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A router's buffers of one size. They are taken from the node's pool when first needed, and then kept. */
public final class RouterPool {
    /** The size of a small buffer, and the unit of {@code npages}, whatever this host's pages are. */
    public static final int SMALL = 4096;

    public final int size;
    public final Setting count;
    public final CreditPool<Inbound> credits;

    private final ArrayDeque<Memory> idle = new ArrayDeque<>();
    private int allocated;
    private int wanted;
    private int maxKept;

    public RouterPool(int size, Setting count) {
        this.size = size;
        this.count = count;
        this.wanted = (int) count.byDefault;
        this.credits = new CreditPool<>(wanted);
    }

    /** The caller must hold a credit. Returns null if the node's pool is exhausted. */
    public @Nullable Memory take(Buffers buffers) {
        if (size == 0) {
            return Memory.EMPTY;
        }
        if (idle.isEmpty() && !allocate(buffers)) {
            // Until the queue has drained, messages wait for the existing buffers.
            credits.resize(Math.max(1, allocated));
        }
        return idle.pollLast();
    }

    /** Returns whether {@link #take} would have to allocate a buffer. */
    public boolean isExhausted() {
        return size > 0 && idle.isEmpty();
    }

    /** Allocates its first buffer in advance, if the node's pool has room. */
    public void allocateFirst(Buffers buffers) {
        if (size > 0 && allocated == 0) {
            allocate(buffers);
        }
    }

    private boolean allocate(Buffers buffers) {
        try {
            idle.add(Memory.of(buffers.allocate(size), buffers));
            allocated++;
            return true;
        } catch (LnetException e) {
            return false;
        }
    }

    /** Returns whether some of its buffers are in use, and so will be returned. */
    public boolean hasBuffersInUse() {
        return allocated > idle.size();
    }

    public void giveBack(Memory buffer) {
        if (size > 0) {
            idle.add(buffer);
            trim();
        }
    }

    /** Returns a credit to the pool. The result is the waiting message that gets it, or null. */
    public @Nullable Inbound release() {
        if (credits.waiting().isEmpty()) {
            credits.resize(wanted);
        }
        return credits.release();
    }

    /** Sets how many buffers there may be, and whether idle ones are kept. */
    public void resize(int buffers, boolean keep) {
        wanted = buffers;
        credits.resize(buffers);
        maxKept = keep ? buffers : 0;
        trim();
    }

    private void trim() {
        for (; allocated > maxKept && !idle.isEmpty(); allocated--) {
            idle.removeLast().close();
        }
    }
}
