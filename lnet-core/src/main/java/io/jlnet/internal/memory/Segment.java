package io.jlnet.internal.memory;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One contiguous piece of a {@link Memory}. */
public final class Segment {
    /** Never moved, so any thread may use its absolute methods. */
    final ByteBuffer bytes;

    final @Nullable Lease lease;
    private final ByteBuffer window;
    private final @Nullable Region region;
    private final int regionOffset;

    Segment(ByteBuffer bytes, @Nullable Region region, int regionOffset, @Nullable Lease lease) {
        this.bytes = bytes;
        this.window = bytes.duplicate();
        this.region = region;
        this.regionOffset = regionOffset;
        this.lease = lease;
    }

    Segment slice(int offset, int length) {
        return new Segment(bytes.slice(offset, length), region, regionOffset + offset, lease);
    }

    public int length() {
        return bytes.capacity();
    }

    /** Returns the registered region that this lies in, or null if RDMA must copy it. */
    public @Nullable Region region() {
        return region;
    }

    public int regionOffset() {
        return regionOffset;
    }

    /** Returns a view of these bytes for one channel call on the loop. The next call moves the same view. */
    public ByteBuffer window(int offset, int length) {
        return window.limit(offset + length).position(offset);
    }
}
