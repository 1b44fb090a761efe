package io.jlnet.o2ib.fake;

import io.jlnet.o2ib.internal.verbs.Verbs;
import java.nio.ByteBuffer;

/** Registered memory, at addresses of the fabric's own choosing. */
final class FakeRegion extends Resource {
    private static final int GAP = 4096;

    final FakeDomain domain;
    final ByteBuffer memory;
    final Verbs.Access access;
    final long address;
    final int key;

    FakeRegion(FakeDomain domain, ByteBuffer memory, Verbs.Access access) {
        super(domain.host, "region", domain);
        this.domain = domain;
        this.memory = memory.duplicate().clear();
        this.access = access;
        this.address = host.nextAddress;
        this.key = fabric.keyOf(this, 0x5a);
        host.nextAddress += memory.capacity() + GAP;
        host.pinned.addRegion(1, host.pinned.extentOf(memory));
    }

    static boolean covers(long start, long size, long address, long length) {
        long offset = address - start;
        return offset >= 0 && length >= 0 && length <= size && offset <= size - length;
    }

    boolean covers(long from, long length) {
        return covers(address, memory.capacity(), from, length);
    }

    int offsetOf(long at) {
        return (int) (at - address);
    }

    @Override
    void onFreed() {
        host.pinned.addRegion(-1, host.pinned.extentOf(memory));
    }
}
