package io.jlnet.o2ib.internal.verbs;

/** A queue pair, with the capacity that the device gave it, which may be more than was asked. */
public record QueuePair(long handle, int number, Capacity capacity) {
    /**
     * The sizes of the two queues, the scatter-gather entries (SGEs) of one send, and the bytes that it may carry
     * inline.
     */
    public record Capacity(int sends, int receives, int sges, int inlineBytes) {}
}
