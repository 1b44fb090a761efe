package io.jlnet.internal.runtime.memory;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Slabs of direct memory under a budget, each cut into blocks of one size. Thread-safe, and never blocks for long. */
final class BlockPool {
    static final int LARGEST_BLOCK = 1 << 30;
    private static final int SMALLEST_BLOCK = 256;
    /** A whole number of pages of any size. */
    private static final int SMALLEST_SLAB = 256 << 10;

    private static final Pages HUGE_PAGES = new Pages(2 << 20);
    private static final int MIN_LARGE_SLAB = 4 << 20;
    private static final int MAX_LARGE_SLAB = 16 << 20;

    /** A slab, and how many of its blocks are in use. */
    static final class Slab {
        final Region region;
        private final int blockSize;
        private int taken;

        private Slab(Region region, int blockSize) {
            this.region = region;
            this.blockSize = blockSize;
        }
    }

    record Block(Slab slab, int offset) {}

    private final Map<Integer, ArrayDeque<Block>> free = new HashMap<>();
    /** The bytes of the slabs of each block size. */
    private final Map<Integer, Long> bytesBySize = new HashMap<>();

    private final Pages pages;
    private long budget;
    private long slabBytes;
    private long usedBytes;

    BlockPool(long budget, Pages pages) {
        this.pages = pages;
        this.budget = budget;
    }

    synchronized long bytes() {
        return slabBytes;
    }

    synchronized PoolUse use(long waiting, long refusals) {
        return new PoolUse(usedBytes, slabBytes, budget, waiting, refusals);
    }

    /** Throws if a block of this size would not fit the empty pool. */
    synchronized void requireCanFit(int blockSize) throws LnetException {
        int length = Math.max(blockSize, SMALLEST_SLAB);
        if (length > budget) {
            throw new LnetException(
                    Reason.OUT_OF_MEMORY,
                    (length >> 10) + " KiB can never fit a buffer pool of " + (budget >> 10)
                            + " KiB; see NodeBuilder.poolBytes");
        }
    }

    synchronized void setBudget(long bytes) {
        budget = bytes;
    }

    /** Powers of two while blocks share a slab, and whole small slabs above that. */
    static int blockSize(int length) {
        return length > SMALLEST_SLAB
                ? (length + SMALLEST_SLAB - 1) & -SMALLEST_SLAB
                : Math.max(SMALLEST_BLOCK, Integer.highestOneBit(Math.max(1, length - 1)) << 1);
    }

    synchronized @Nullable Block take(int blockSize) {
        Block block = freeOf(blockSize).pollLast();
        if (block != null) {
            block.slab.taken++;
            usedBytes += blockSize;
        }
        return block;
    }

    synchronized void give(Block block) {
        block.slab.taken--;
        usedBytes -= block.slab.blockSize;
        freeOf(block.slab.blockSize).add(block);
    }

    /** Makes a slab, which the caller must {@link #open} or {@link #discard}. */
    Slab newSlab(int blockSize) throws LnetException {
        int length = Math.max(blockSize, SMALLEST_SLAB);
        charge(blockSize, length);
        return allocate(blockSize, length, pages, Region.Kind.SLAB);
    }

    /**
     * As {@link #newSlab}, but at most doubles what this block size has. Returns null for a size that is little used, and
     * past half of the budget, since one block in use keeps its whole slab from the other sizes.
     */
    @Nullable
    Slab newLargeSlab(int blockSize) throws LnetException {
        int length;
        synchronized (this) {
            long room = Math.min(bytesBySize.getOrDefault(blockSize, 0L), budget / 2 - slabBytes);
            length = Integer.highestOneBit((int) Math.max(0, Math.min(room, MAX_LARGE_SLAB)));
            if (length < MIN_LARGE_SLAB || length % blockSize != 0) {
                return null;
            }
            charge(blockSize, length);
        }
        return allocate(blockSize, length, HUGE_PAGES, Region.Kind.LARGE_SLAB);
    }

    private Slab allocate(int blockSize, int length, Pages alignment, Region.Kind kind) throws LnetException {
        try {
            return new Slab(new Region(DirectMemory.allocate(length, alignment), kind), blockSize);
        } catch (LnetException e) {
            count(blockSize, -length);
            throw e;
        }
    }

    private synchronized void count(int blockSize, long bytes) {
        slabBytes += bytes;
        bytesBySize.merge(blockSize, bytes, (had, more) -> had + more == 0 ? null : had + more);
    }

    private synchronized void charge(int blockSize, long bytes) throws LnetException {
        if (slabBytes + bytes > budget) {
            throw new LnetException(
                    Reason.OUT_OF_MEMORY,
                    "the buffer pool cannot grow by " + (bytes >> 10) + " KiB: " + (slabBytes >> 10) + " of its "
                            + (budget >> 10) + " KiB are in use; see NodeBuilder.poolBytes");
        }
        count(blockSize, bytes);
    }

    /** Takes a new slab's first block and frees the others. */
    synchronized Block open(Slab slab) {
        for (int offset = slab.blockSize; offset < slab.region.bytes.capacity(); offset += slab.blockSize) {
            freeOf(slab.blockSize).add(new Block(slab, offset));
        }
        slab.taken = 1;
        usedBytes += slab.blockSize;
        return new Block(slab, 0);
    }

    synchronized void discard(Slab slab) {
        count(slab.blockSize, -slab.region.bytes.capacity());
    }

    /** Discards and returns the slabs that have no block in use. */
    synchronized Set<Slab> trim() {
        Set<Slab> idle = new LinkedHashSet<>();
        for (ArrayDeque<Block> blocks : free.values()) {
            blocks.stream().map(Block::slab).filter(slab -> slab.taken == 0).forEach(idle::add);
            blocks.removeIf(block -> block.slab.taken == 0);
        }
        free.values().removeIf(ArrayDeque::isEmpty);
        idle.forEach(this::discard);
        return idle;
    }

    private ArrayDeque<Block> freeOf(int blockSize) {
        return free.computeIfAbsent(blockSize, size -> new ArrayDeque<>());
    }
}
