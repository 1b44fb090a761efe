package io.jlnet.internal.stream;

import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.lnet.Buffer;
import io.jlnet.stream.Chunk;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Memory for a run of one stream's bytes: from the node's pool, or on the heap. It counts its users. */
final class Block extends Linked<Block> implements Chunk {
    final Buffer buffer;

    /** For absolute access only, so that any thread may use it. */
    final ByteBuffer memory;

    final int capacity;

    /** How many bytes it holds. */
    int filled;

    /** The stream's offset of its first byte, when sending. */
    long start;

    /** Whom it is charged to; null if it is on the heap or in the cache. */
    Budget.@Nullable Share share;

    private final Budget budget;
    private final ByteBuffer view;
    private final AtomicInteger users = new AtomicInteger();

    Block(Budget budget, Buffer buffer) {
        this.budget = budget;
        this.buffer = buffer;
        this.memory = buffer.bytes();
        this.view = memory.duplicate();
        this.capacity = memory.capacity();
    }

    Block begin() {
        filled = 0;
        users.set(1);
        return this;
    }

    int room() {
        return capacity - filled;
    }

    void append(ByteBuffer from, int at, int length) {
        memory.put(filled, from, at, length);
        filled += length;
    }

    /** Aims the one view that the application sees. */
    ByteBuffer show(int position, int limit) {
        return view.order(ByteOrder.BIG_ENDIAN).limit(limit).position(position);
    }

    void retain() {
        users.incrementAndGet();
    }

    @Override
    public ByteBuffer bytes() {
        return view;
    }

    @Override
    public void close() {
        int left = users.decrementAndGet();
        if (left < 0) {
            throw new IllegalStateException("the chunk was closed before");
        }
        if (left == 0) {
            budget.give(this);
        }
    }
}
