package io.jlnet.internal.runtime.jvm;

import io.jlnet.lnet.Buffers;

/**
 * The heap that a node gives to large RPC bodies. Each kind has its own budget, since a call holds one kind while it
 * waits for the next.
 */
public record BodyBudgets(HeapBudget requests, HeapBudget repliesOut, HeapBudget repliesIn) {
    /** A node's {@link Buffers}. */
    public interface Owner {
        BodyBudgets bodyBudgets();
    }

    public static BodyBudgets within(long poolBytes) {
        long each = Math.min(poolBytes, Runtime.getRuntime().maxMemory() / 4);
        return new BodyBudgets(new HeapBudget(each), new HeapBudget(each), new HeapBudget(each));
    }

    public static BodyBudgets of(Buffers buffers) {
        return ((Owner) buffers).bodyBudgets();
    }
}
