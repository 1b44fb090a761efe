package io.jlnet.o2ib.internal.connection;

import io.jlnet.o2ib.internal.wire.Layout;

/**
 * Where a connection writes the messages that it sends, which end in the order they began. They lie end to end: a page
 * apart, they would all compete for the same few places in the CPU's cache.
 */
final class MessageSpace {
    private static final int CACHE_LINE = 64;

    private final int firstOffset;
    private final int lastOffset;
    private final int maxMessages;
    private int offset;
    private int messages;

    /** It is as long as the given number of the largest messages. */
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
