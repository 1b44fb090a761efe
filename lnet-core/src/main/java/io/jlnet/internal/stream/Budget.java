package io.jlnet.internal.stream;

import io.jlnet.lnet.Buffers;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One direction's part of the node's pool. A peer may hold as much as is still free, and a stream as much as its peer
 * may still take, so some is always left for the next. Blocks are cached briefly, since the pool wipes them. Thread-safe.
 */
final class Budget {
    /** What a stream that holds nothing gets on the heap when it is refused, so that no stream waits for another. */
    static final int RESERVE = 64 << 10;

    private static final int SMALLEST = 4 << 10;

    /** What one peer holds. */
    static final class Share {
        volatile long bytes;
    }

    private final Buffers buffers;
    private final long total;
    private final long perStream;

    /** By size, the most recently used last. */
    private final List<ArrayDeque<Block>> cache = new ArrayList<>();

    /** By size, how many blocks have stayed in the cache since the last trim. */
    private final int[] unused = new int[indexOf(Node.MTU) + 1];

    private long used;
    private long cached;
    private boolean closed;

    Budget(Buffers buffers, long total, long perStream) {
        this.buffers = buffers;
        this.total = total;
        this.perStream = perStream;
        while (cache.size() < unused.length) {
            cache.add(new ArrayDeque<>());
        }
    }

    private static int sizeFor(long wanted) {
        return Integer.highestOneBit(2 * (int) Math.max(SMALLEST, Math.min(wanted, Node.MTU)) - 1);
    }

    private static int indexOf(int size) {
        return Integer.numberOfTrailingZeros(size / SMALLEST);
    }

    /**
     * Returns a block for a stream that holds so much, or null. It is smaller than wanted only if that is above {@link
     * #RESERVE}.
     */
    @Nullable
    Block take(Share share, long held, long wanted) {
        int size = sizeFor(wanted);
        synchronized (this) {
            long allowed = (total - used - share.bytes) / 2 - held;
            while (size > allowed && size > RESERVE) {
                size /= 2;
            }
            if (closed || size > allowed || held + size > perStream) {
                return null;
            }
            charge(share, size);
            int index = indexOf(size);
            Block block = cache.get(index).pollLast();
            if (block != null) {
                cached -= size;
                unused[index] = Math.min(unused[index], cache.get(index).size());
                block.share = share;
                return block.begin();
            }
            if (used + cached > total) {
                emptyCache();
            }
        }
        return allocate(share, size);
    }

    /** As {@link #take}, but falls back on the heap. */
    Block takeAlways(Share share, long held, long wanted) {
        Block block = take(share, held, wanted);
        return block != null
                ? block
                : new Block(this, buffers.wrap(ByteBuffer.allocate(sizeFor(Math.min(wanted, RESERVE))))).begin();
    }

    /** Outside the lock, since it may pin memory. */
    private @Nullable Block allocate(Share share, int size) {
        try {
            Block block = new Block(this, buffers.allocate(size));
            block.share = share;
            return block.begin();
        } catch (LnetException | IllegalStateException e) {
            // The pool is full, or the node has closed.
            synchronized (this) {
                charge(share, -size);
                emptyCache();
            }
            return null;
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only written under the lock.
    private void charge(Share share, int bytes) {
        used += bytes;
        share.bytes += bytes;
    }

    synchronized void give(Block block) {
        Share share = block.share;
        if (share == null) {
            return;
        }
        block.share = null;
        if (closed) {
            block.buffer.close();
        } else {
            cached += block.capacity;
            cache.get(indexOf(block.capacity)).add(block);
        }
        charge(share, -block.capacity);
    }

    /** Returns to the pool what has not been used since the last call, and whether anything is left. */
    synchronized boolean trim() {
        for (int index = 0; index < unused.length; index++) {
            evict(index, unused[index]);
        }
        return used + cached > 0;
    }

    private void evict(int index, int count) {
        ArrayDeque<Block> blocks = cache.get(index);
        for (int i = 0; i < count; i++) {
            Block block = blocks.removeFirst();
            cached -= block.capacity;
            block.buffer.close();
        }
        unused[index] = blocks.size();
    }

    private void emptyCache() {
        for (int index = 0; index < unused.length; index++) {
            evict(index, cache.get(index).size());
        }
    }

    synchronized void close() {
        closed = true;
        emptyCache();
    }
}
