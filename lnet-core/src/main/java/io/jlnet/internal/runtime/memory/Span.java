package io.jlnet.internal.runtime.memory;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Buffers;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The part of a buffer that a transfer or a match entry is set to. Reusable. */
public final class Span {
    private final Buffers owner;
    private Memory memory = Memory.EMPTY;
    /** The lease of its bytes if they lie in one segment, as they mostly do. */
    private @Nullable Lease onlyLease;

    private long offset;
    private long length;

    public Span(Buffers owner) {
        this.owner = owner;
    }

    public void set(Buffer buffer, long start, long count) {
        Memory checked = Memory.of(buffer, owner);
        Objects.checkFromIndexSize(start, count, checked.length());
        memory = checked;
        onlyLease = count > 0 ? checked.onlyLease() : null;
        offset = start;
        length = count;
    }

    /**
     * Keeps the bytes from being reused until {@link #release}, or throws if they are closed, or read-only and meant as
     * a sink.
     */
    public void retain(boolean asSink) {
        if (asSink && memory.isReadOnly()) {
            throw new IllegalArgumentException("a read-only buffer cannot receive data");
        }
        if (onlyLease == null) {
            memory.retain(offset, length);
        } else if (!onlyLease.tryRetain()) {
            throw Memory.closed();
        }
    }

    public void release() {
        if (onlyLease == null) {
            memory.release(offset, length);
        } else {
            onlyLease.release();
        }
    }

    public Memory memory() {
        return memory;
    }

    public long offset() {
        return offset;
    }

    public long length() {
        return length;
    }
}
