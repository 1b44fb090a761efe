package io.jlnet.o2ib.internal.connection;

import io.jlnet.o2ib.internal.wire.Layout;

/**
 * The ring buffer for a connection's outgoing messages, which complete in order. They are packed together, since at
 * page intervals they would all map to the same few CPU cache sets.
 */
final class MessageSpace {
    private static final int CACHE_LINE = 64;

    private final int firstOffset;
    private final int lastOffset;
    private final int maxMessages;
    private int offset;
    private int messages;

    /** The ring has room for {@code buffers} messages of the largest size. */
    MessageSpace(int start, int buffers) {
        firstOffset = start;
        offset = start;
        // One fewer than fit, for what the wrap leaves unused.
        maxMessages = buffers - 1;
        lastOffset = start + maxMessages * Layout.MAX_MESSAGE;
    }

    boolean hasRoom() {
        return messages < maxMessages;
    }

    /** Returns where the next message goes, whatever its size. */
    int offset() {
        return offset;
    }

    void take(int size) {
        messages++;
        offset += (size + CACHE_LINE - 1) & -CACHE_LINE;
        if (offset > lastOffset) {
            offset = firstOffset;
        }
    }

    void freeOldest() {
        if (--messages == 0) {
            offset = firstOffset;
        }
    }
}
