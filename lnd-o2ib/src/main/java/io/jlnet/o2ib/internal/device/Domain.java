package io.jlnet.o2ib.internal.device;

import io.jlnet.internal.runtime.memory.DirectMemory;
import io.jlnet.internal.runtime.memory.PinBudget;
import io.jlnet.internal.runtime.memory.Region;
import io.jlnet.internal.runtime.memory.Registrar;
import io.jlnet.internal.runtime.memory.Segment;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.SinkProtection;
import io.jlnet.o2ib.internal.control.ControlPlane;
import io.jlnet.o2ib.internal.verbs.Device;
import io.jlnet.o2ib.internal.verbs.Locality;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One interface's protection domain, and the pinning of memory in it. Its methods block unless they say otherwise. */
public final class Domain implements Registrar {
    private static final Logger LOG = LoggerFactory.getLogger(Domain.class);

    public final Verbs verbs;
    public final Device device;
    /** Never {@code AUTO}. */
    public final SinkProtection protection;

    public final NetConfig config;

    final Locality locality;
    final PinBudget budget;
    final long handle;

    public Domain(Verbs verbs, Device device, SinkProtection protection, NetConfig config, PinBudget budget)
            throws VerbsException {
        this.config = config;
        this.locality = config.numaLocal() ? verbs.localityOf(device) : Locality.NONE;
        this.protection = protection;
        this.verbs = verbs;
        this.device = device;
        this.budget = budget;
        this.handle = verbs.allocateDomain(device);
    }

    @Override
    public @Nullable Pinned register(ByteBuffer memory) throws LnetException {
        budget.reserve(pinnedBytes(memory), "buffers");
        try {
            return pinReserved(
                    memory, memory.isReadOnly() ? Verbs.Access.READ_ONLY : sinkAccess(), config.relaxedOrdering());
        } catch (LnetException e) {
            if (e.getCause() instanceof VerbsException cause && isUnpinnable(cause.errno())) {
                LOG.debug("RDMA will copy {} bytes that cannot be pinned: {}", memory.capacity(), cause.getMessage());
                return null;
            }
            throw e;
        }
    }

    @Override
    public boolean wantsLargeSlabs() {
        return config.hugePages() && !opensWholeRegions();
    }

    @Override
    public @Nullable Pinned registerSlab(ByteBuffer memory, boolean large) throws LnetException {
        if (large && opensWholeRegions()) {
            return null;
        }
        moveNear(memory);
        if (large && config.hugePages()) {
            verbs.useHugePages(memory);
        }
        return register(memory);
    }

    /** Where a window opens its whole registration, a larger slab would let a peer reach more. */
    private boolean opensWholeRegions() {
        return protection == SinkProtection.WINDOW && !device.hasExactWindows();
    }

    private void moveNear(ByteBuffer memory) {
        if (locality.numaNode() >= 0) {
            verbs.moveToNode(memory, locality.numaNode());
        }
    }

    /**
     * Linux gives EFAULT for many file mappings, and EOPNOTSUPP for DAX. After {@code ibv_fork_init}, libibverbs gives
     * EINVAL for part of a huge page.
     */
    private static boolean isUnpinnable(int errno) {
        return errno == VerbsException.EFAULT || errno == VerbsException.EOPNOTSUPP || errno == VerbsException.EINVAL;
    }

    /** Returns the access that a long-lived registration needs so that parts of it can be exposed to peers. */
    Verbs.Access sinkAccess() {
        return switch (protection) {
            case WINDOW -> Verbs.Access.WINDOW_BIND;
            case NONE -> Verbs.Access.REMOTE_WRITE;
            case AUTO, REGISTRATION -> Verbs.Access.LOCAL_WRITE;
        };
    }

    /** Charges the budget first, since unused direct memory is freed only at the next garbage collection. */
    Pinned allocate(int length, Verbs.Access access, boolean relaxed, String purpose) throws LnetException {
        long bytes = budget.pages.roundUp(length);
        budget.reserve(bytes, purpose);
        ByteBuffer memory;
        try {
            memory = DirectMemory.allocate(length, budget.pages);
        } catch (LnetException e) {
            budget.release(bytes);
            throw e;
        }
        moveNear(memory);
        return pinReserved(memory, access, relaxed);
    }

    private Pinned pinReserved(ByteBuffer memory, Verbs.Access access, boolean relaxed) throws LnetException {
        try {
            return new Pinned(this, memory, verbs.register(handle, memory, access, relaxed));
        } catch (VerbsException e) {
            budget.release(pinnedBytes(memory));
            throw ControlPlane.translate(e);
        }
    }

    /** Returns what the kernel counts for a registration. Does not block. */
    long pinnedBytes(ByteBuffer memory) {
        return budget.pages.spanned(memory, 0, memory.capacity());
    }

    /** Returns the registration that covers a segment, or null if it must be copied. Does not block. */
    public @Nullable Pinned find(Segment segment) {
        Region region = segment.region();
        return region == null ? null : (Pinned) region.registrationWith(this);
    }

    public void close() {
        verbs.deallocateDomain(handle);
    }
}
