package io.jlnet.o2ib.internal.device;

import io.jlnet.internal.runtime.memory.Registrar;
import io.jlnet.o2ib.internal.verbs.MemoryRegion;
import java.nio.ByteBuffer;

/** Memory that is registered with one domain and charged to the node's budget. Holding this keeps it reachable. */
public final class Pinned implements Registrar.Registration {
    public final ByteBuffer bytes;
    public final MemoryRegion region;
    private final Domain domain;

    Pinned(Domain domain, ByteBuffer bytes, MemoryRegion region) {
        this.domain = domain;
        this.bytes = bytes;
        this.region = region;
    }

    /** Returns what the kernel counts for registering part of this again. */
    public int pinnedBytesOf(long address, int length) {
        return (int) domain.budget.pages.spanned(bytes, (int) (address - region.address()), length);
    }

    /** Blocks. */
    @Override
    public void close() {
        domain.verbs.deregister(region);
        domain.budget.release(domain.pinnedBytes(bytes));
    }
}
