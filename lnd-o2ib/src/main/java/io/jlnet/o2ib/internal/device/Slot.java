package io.jlnet.o2ib.internal.device;

import io.jlnet.internal.runtime.memory.DirectMemory;
import io.jlnet.lnet.Nid;

/** A bounce buffer: a registered MiB through which one transfer's unregistered memory is copied. */
public final class Slot {
    public final Pinned pinned;
    /** The peer that has it, or had it last. */
    Nid peer = Nid.ANY;

    boolean taken;
    private int written;

    Slot(Pinned pinned) {
        this.pinned = pinned;
    }

    /** Notes that the peer may write this many bytes. */
    public void expect(int length) {
        written = Math.max(written, length);
    }

    /** Zeroes what another peer wrote, so that a peer which writes less than it claims cannot pass on the old data. */
    void assignTo(Nid next) {
        taken = true;
        if (!next.equals(peer)) {
            DirectMemory.wipe(pinned.bytes, written);
            written = 0;
            peer = next;
        }
    }
}
