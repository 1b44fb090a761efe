package io.jlnet.internal.stream;

import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import org.jspecify.annotations.Nullable;

/** A stream's written bytes, until they are acknowledged. One writer fills it, and the loop sends from it. */
final class Outbox {
    private final Budget budget;
    private final Budget.Share share;
    private final LinkedQueue<Block> blocks = new LinkedQueue<>();

    /** The capacity of the blocks. */
    private long held;

    private long written;
    private long flushed;

    /** How far the bytes have been cut into segments. */
    private long cut;

    private @Nullable Block filling;
    private boolean shut;
    private boolean sendsFin;
    private boolean writerWaits;

    /** A waiting writer is told when no more than this is held, so that one wake-up serves several blocks. */
    private long resumeAt;

    private @Nullable LnetException refusal;

    Outbox(Budget budget, Budget.Share share) {
        this.budget = budget;
        this.share = share;
    }

    /** Returns a block with room, to be passed to {@link #endWrite}; or null, and then the writer counts as waiting. */
    @Nullable
    Block beginWrite(long wanted) throws LnetException {
        while (true) {
            long before;
            long size;
            synchronized (this) {
                requireWritable();
                Block last = blocks.peekLast();
                // A large write does not start in the remains of a block that has been sent.
                if (last != null && last.room() > 0 && (last.room() >= wanted || written > flushed || written > cut)) {
                    return startFilling(last);
                }
                before = held;
                size = Math.max(wanted, written - cut);
            }
            Block block = before == 0 ? budget.takeAlways(share, 0, size) : budget.take(share, before, size);
            synchronized (this) {
                if (block != null) {
                    return add(block);
                }
                if (held == before) {
                    requireWritable();
                    writerWaits = true;
                    resumeAt = held / 2;
                    return null;
                }
            }
        }
    }

    private void requireWritable() throws LnetException {
        if (refusal != null) {
            throw UserStream.again(refusal);
        }
        if (shut) {
            throw new LnetException(Reason.SHUT_DOWN, "the stream's output is shut down");
        }
    }

    private Block add(Block block) throws LnetException {
        if (refusal != null || shut) {
            block.close();
            requireWritable();
        }
        block.start = written;
        blocks.add(block);
        held += block.capacity;
        return startFilling(block);
    }

    private Block startFilling(Block block) {
        filling = block;
        block.retain();
        return block;
    }

    /** Returns whether the loop has work: a full piece to send, or perhaps an empty block to free. */
    synchronized boolean endWrite(Block block, int count) throws LnetException {
        filling = null;
        // A close from another thread has fixed the stream's end.
        boolean late = shut || refusal != null;
        if (!late) {
            block.filled += count;
            written += count;
        }
        block.close();
        if (late) {
            requireWritable();
        }
        return count == 0 || (written - flushed >= Node.MTU && flush());
    }

    /** Returns whether there is more to send than before. */
    synchronized boolean flush() {
        boolean more = flushed < written;
        flushed = written;
        return more;
    }

    /** Without {@code orderly} no FIN follows, so the peer cannot take a reset for the end. */
    synchronized void shut(boolean orderly) {
        sendsFin |= orderly && !shut;
        shut = true;
        flushed = written;
    }

    /** Returns the block that has the next bytes to send, or null. */
    synchronized @Nullable Block nextToCut() {
        if (cut >= flushed) {
            return null;
        }
        Block block = blocks.peekLast();
        while (block != null && block.start > cut) {
            block = block.previous();
        }
        return block;
    }

    /** Takes that block's flushed bytes, and returns how many. */
    synchronized int cut(Block block) {
        int length = (int) (Math.min(flushed, block.start + block.filled) - cut);
        cut += length;
        return length;
    }

    synchronized boolean sendsFin() {
        return sendsFin;
    }

    synchronized boolean isAtEnd() {
        return sendsFin && cut == written;
    }

    synchronized boolean hasBytesAfter(long offset) {
        return written > offset;
    }

    /** Frees what is acknowledged, and returns whether to tell the writer. */
    synchronized boolean free(long acknowledged) {
        for (Block block = blocks.peek();
                block != null && block != filling && block.start + block.filled <= acknowledged;
                block = blocks.peek()) {
            blocks.poll();
            held -= block.capacity;
            block.close();
        }
        return (held <= resumeAt || shut) && takeWaiter();
    }

    /** Drops all, and makes writes throw. Returns whether to tell the writer. */
    synchronized boolean refuse(LnetException why) {
        refusal = refusal == null ? why : refusal;
        for (Block block = blocks.poll(); block != null; block = blocks.poll()) {
            block.close();
        }
        held = 0;
        return takeWaiter();
    }

    private boolean takeWaiter() {
        boolean waited = writerWaits;
        writerWaits = false;
        return waited;
    }
}
