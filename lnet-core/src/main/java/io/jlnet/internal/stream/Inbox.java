package io.jlnet.internal.stream;

import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.lnet.LnetException;
import org.jspecify.annotations.Nullable;

/** A stream's bytes that have arrived in order and are unread. The loop fills it, and any thread reads. */
final class Inbox {
    /** A run of at most this many bytes joins the block before it, so that tiny ones cannot take a block each. */
    private static final int SMALL = 4 << 10;

    private final LinkedQueue<Block> blocks = new LinkedQueue<>();
    private long held;
    private long read;

    /** The loop wants to know when reading has passed this offset. */
    private long wakeAt = Long.MAX_VALUE;

    private boolean ended;
    private boolean dropped;
    private boolean readerWaits = true;
    private @Nullable LnetException failure;

    synchronized void add(Block block) {
        Block last = blocks.peekLast();
        if (dropped) {
            block.close();
        } else if (last != null && block.filled <= Math.min(SMALL, last.room())) {
            last.append(block.memory, 0, block.filled);
            block.close();
        } else {
            blocks.add(block);
            held += block.capacity;
        }
    }

    synchronized void end() {
        ended = true;
    }

    /** What has arrived can still be read. */
    synchronized void fail(LnetException why) {
        if (!ended && failure == null) {
            failure = why;
        }
    }

    /** Frees what is unread, and makes reads throw. */
    synchronized void drop(LnetException why) {
        failure = failure == null ? why : failure;
        dropped = true;
        ended &= blocks.isEmpty();
        for (Block block = blocks.poll(); block != null; block = blocks.poll()) {
            block.close();
        }
        held = 0;
    }

    synchronized @Nullable Block poll() throws LnetException {
        Block block = blocks.poll();
        if (block != null) {
            held -= block.capacity;
            read += block.filled;
            block.show(0, block.filled);
        } else if (failure != null) {
            throw UserStream.again(failure);
        } else {
            readerWaits = true;
        }
        return block;
    }

    /** Returns whether the reader must wake the loop, once for each {@link #wakeAt}. */
    synchronized boolean takeWake() {
        boolean due = read >= wakeAt;
        wakeAt = due ? Long.MAX_VALUE : wakeAt;
        return due;
    }

    /** Returns false if reading has reached that offset already. */
    synchronized boolean wakeAt(long offset) {
        wakeAt = Math.min(wakeAt, offset);
        return read < offset;
    }

    /** Returns whether to tell the reader; with {@code anew}, even if it has been told. */
    synchronized boolean takeWaiter(boolean anew) {
        readerWaits |= anew;
        boolean due = readerWaits && (ended || failure != null || !blocks.isEmpty());
        readerWaits &= !due;
        return due;
    }

    synchronized boolean isEnded() {
        return ended && blocks.isEmpty();
    }

    synchronized long held() {
        return held;
    }

    synchronized long read() {
        return read;
    }
}
