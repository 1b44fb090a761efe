package io.jlnet.internal.runtime.memory;

import io.jlnet.internal.runtime.jvm.BodyBudgets;
import io.jlnet.internal.runtime.jvm.FairWait;
import io.jlnet.internal.runtime.log.PeerLog;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.loop.LoopFuture;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Buffers;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node's {@link Buffers}. Pinning blocks, so whatever the loop needs of it is done in the background. */
public final class NodeBuffers implements BodyBudgets.Owner, Buffers {
    private static final Logger LOG = LoggerFactory.getLogger(NodeBuffers.class);

    public final Pages pages;
    private final BodyBudgets bodyBudgets;

    private final RegionRegistry registry = new RegionRegistry();
    private final LeakDetector leaks = new LeakDetector();
    /** Not a monitor, which would pin the virtual threads that wait for it. */
    private final Semaphore growth = new Semaphore(1);

    private final AtomicLong refusals = new AtomicLong();
    private final FairWait waiters;
    /** The pool's budget with no device, then with each one more. */
    private final ArrayDeque<Long> budgets = new ArrayDeque<>();

    private final PoolSettings settings;
    private final BlockPool pool;
    private final EventLoop loop;
    private final Executor background;
    private final PeerLog log;
    private volatile boolean closed;
    /** Until the pool shrinks. Each refusal of direct memory costs a full collection and half a second. */
    private volatile boolean largeSlabRefused;

    public NodeBuffers(PoolSettings settings, EventLoop loop, Executor background) {
        this(settings, loop, background, Pages.OF_4_KIB);
    }

    public NodeBuffers(PoolSettings settings, EventLoop loop, Executor background, Pages pages) {
        this.pages = pages;
        this.settings = settings;
        this.bodyBudgets = BodyBudgets.within(settings.unpinnedBudget());
        this.pool = new BlockPool(settings.unpinnedBudget(), pages);
        this.loop = loop;
        this.background = background;
        this.waiters = new FairWait(() -> new LoopFuture<>(loop, Runnable::run));
        this.log = new PeerLog(loop::now, () -> {});
        budgets.push(settings.unpinnedBudget());
    }

    @Override
    public Buffer allocate(int length) throws LnetException {
        int size = blockSizeFor(length);
        try {
            return bufferIn(takeBlock(size), length);
        } catch (LnetException e) {
            throw counted(e);
        }
    }

    @Override
    public Buffer allocate(int length, Duration wait) throws LnetException {
        int size = blockSizeFor(length);
        long nanos = wait.isZero() ? 0 : Timeouts.toNanos(wait);
        loop.requireNotCurrent("allocate with a wait");
        try {
            pool.requireCanFit(size);
            BlockPool.Block block = waiters.await(nanos, () -> tryTakeBlock(size));
            if (block == null) {
                PoolUse use = use();
                throw new LnetException(
                        Reason.OUT_OF_MEMORY,
                        "the buffer pool had no room for " + length + " bytes within " + Timeouts.describe(nanos) + ": "
                                + (use.usedBytes() >> 10) + " of its " + (use.maxBytes() >> 10)
                                + " KiB are in use; see NodeBuilder.poolBytes");
            }
            return bufferIn(block, length);
        } catch (LnetException e) {
            throw counted(e);
        }
    }

    private BlockPool.@Nullable Block tryTakeBlock(int size) throws LnetException {
        if (closed) {
            throw new LnetException(Reason.SHUT_DOWN, "the node was closed during the wait for a buffer");
        }
        // A new device may have lowered the budget.
        pool.requireCanFit(size);
        try {
            return takeBlock(size);
        } catch (LnetException e) {
            if (e.reason() != Reason.OUT_OF_MEMORY) {
                throw e;
            }
            return null;
        }
    }

    private LnetException counted(LnetException failure) {
        if (failure.reason() == Reason.OUT_OF_MEMORY) {
            refusals.incrementAndGet();
        }
        return failure;
    }

    private int blockSizeFor(int length) {
        requireOpen();
        if (length < 0 || length > BlockPool.LARGEST_BLOCK) {
            throw new IllegalArgumentException("a pooled buffer has 0 bytes to 1 GiB, not " + length);
        }
        return BlockPool.blockSize(length);
    }

    private Buffer bufferIn(BlockPool.Block block, int length) {
        Region region = block.slab().region;
        ByteBuffer bytes = region.bytes.slice(block.offset(), length);
        // What the last user left here must never reach a peer.
        DirectMemory.wipe(bytes, length);
        Lease lease = newLease(length, () -> {
            pool.give(block);
            waiters.wake();
        });
        return new Memory(this, List.of(new BufferSegment(bytes, false, region, block.offset(), lease)), lease);
    }

    private BlockPool.Block takeBlock(int size) throws LnetException {
        BlockPool.Block block = pool.take(size);
        if (block != null) {
            return block;
        }
        if (loop.isCurrent()) {
            return growOrTrim(size);
        }
        // One thread at a time, or each would allocate its own slab and use up the budget.
        growth.acquireUninterruptibly();
        try {
            block = pool.take(size);
            return block != null ? block : growOrTrim(size);
        } finally {
            growth.release();
        }
    }

    private BlockPool.Block growOrTrim(int size) throws LnetException {
        try {
            return grow(size);
        } catch (LnetException e) {
            BlockPool.Block block = pool.take(size);
            if (block != null) {
                return block;
            }
            if (!trim()) {
                throw e;
            }
            return grow(size);
        }
    }

    private boolean trim() {
        Set<BlockPool.Slab> idle = pool.trim();
        idle.forEach(slab -> retire(slab.region));
        if (!idle.isEmpty()) {
            largeSlabRefused = false;
        }
        return !idle.isEmpty();
    }

    private BlockPool.Block grow(int size) throws LnetException {
        // Clearing a large slab takes milliseconds, which the loop cannot spare.
        if (!loop.isCurrent() && !largeSlabRefused && registry.wantsLargeSlabs()) {
            try {
                BlockPool.Slab large = pool.newLargeSlab(size);
                if (large != null) {
                    return open(large);
                }
            } catch (LnetException e) {
                largeSlabRefused = true;
                LOG.debug("The buffer pool grows by small slabs: {}", e.getMessage());
            }
        }
        return open(pool.newSlab(size));
    }

    private BlockPool.Block open(BlockPool.Slab slab) throws LnetException {
        if (loop.isCurrent()) {
            background.execute(() -> pinLate(slab.region));
        } else {
            try {
                registry.add(slab.region);
            } catch (LnetException e) {
                pool.discard(slab);
                throw e;
            }
        }
        BlockPool.Block first = pool.open(slab);
        waiters.wake();
        return first;
    }

    private void pinLate(Region region) {
        try {
            registry.addInUse(region);
        } catch (LnetException e) {
            log.warn(LOG, "RDMA will copy part of the buffer pool: {}", e.getMessage());
        }
    }

    @Override
    public Buffer register(ByteBuffer memory) throws LnetException {
        requireOpen();
        loop.requireNotCurrent("register");
        if (!memory.isDirect()) {
            throw new IllegalArgumentException("only a direct or file-mapped buffer can be registered; wrap this one");
        }
        if (MappedFiles.isMapping(memory)) {
            // Pinned pages would outlive a truncation, and a device would go on using them in the file's place.
            Lease lease = newLease(memory.remaining(), () -> {});
            return new Memory(this, List.of(BufferSegment.unpinned(memory, lease)), lease);
        }
        Region region = new Region(memory.slice(), Region.Kind.REGISTERED);
        if (memory.hasRemaining()) {
            registry.add(region);
        }
        Lease lease = newLease(memory.remaining(), () -> retire(region));
        return new Memory(this, List.of(new BufferSegment(region.bytes, false, region, 0, lease)), lease);
    }

    private Lease newLease(int length, Runnable onEnd) {
        return settings.detectLeaks() ? leaks.newLease(length, onEnd) : new Lease(onEnd);
    }

    private void retire(Region region) {
        if (loop.isCurrent()) {
            background.execute(() -> unpin(region));
        } else {
            unpin(region);
        }
    }

    private void unpin(Region region) {
        registry.remove(region);
        waiters.wake();
    }

    @Override
    public Buffer wrap(ByteBuffer memory) {
        return Memory.wrap(this, memory);
    }

    @Override
    public Buffer file(FileChannel channel, long position, long length) {
        return new Memory(this, FileSegment.of(channel, position, length), null);
    }

    @Override
    public Buffer gather(List<Buffer> parts) {
        List<Segment> segments = new ArrayList<>();
        parts.forEach(part -> segments.addAll(Memory.of(part, this).segments()));
        Memory whole = new Memory(this, segments, null);
        whole.requireOpen();
        return whole;
    }

    /** Pins all present and future regions for a device, or none. */
    public synchronized void addDevice(Registrar device, long lockedMemoryLimit) throws LnetException {
        long budget = settings.pinnedBudget(budgets.size(), lockedMemoryLimit);
        trim();
        registry.addDevice(device);
        budgets.push(budget);
        pool.setBudget(budget);
        waiters.wake();
    }

    public synchronized void removeDevice(Registrar device) {
        if (registry.removeDevice(device)) {
            budgets.pop();
            pool.setBudget(budgets.element());
            waiters.wake();
        }
    }

    /** Returns the size of the pool. After {@link #close}, that is the slabs that still have a block in use. */
    public long pooledBytes() {
        return pool.bytes();
    }

    public PoolUse use() {
        return pool.use(waiters.size(), refusals.get());
    }

    /** Throws if leak detection is on and a buffer is still open. */
    public void checkForLeaks() {
        leaks.check();
    }

    /** After the last device is removed. */
    public void close() {
        closed = true;
        waiters.wake();
        trim();
        registry.clear();
    }

    @Override
    public BodyBudgets bodyBudgets() {
        return bodyBudgets;
    }

    private void requireOpen() {
        if (closed) {
            throw new ClosedException("the node");
        }
    }
}
