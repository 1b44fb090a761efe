package io.jlnet.netty;

import io.jlnet.stream.Chunk;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledDirectByteBuf;
import io.netty.util.ResourceLeakDetector;
import io.netty.util.ResourceLeakDetectorFactory;
import io.netty.util.ResourceLeakTracker;
import org.jspecify.annotations.Nullable;

/** Received bulk, in the memory where it arrived. Its last release gives that back to the node. */
final class ChunkByteBuf extends UnpooledDirectByteBuf {
    private static final ResourceLeakDetector<ByteBuf> LEAKS =
            ResourceLeakDetectorFactory.instance().newResourceLeakDetector(ByteBuf.class);

    private final Chunk chunk;
    private final @Nullable ResourceLeakTracker<ByteBuf> leak;

    ChunkByteBuf(ByteBufAllocator allocator, Chunk chunk) {
        super(allocator, chunk.bytes(), chunk.bytes().remaining());
        this.chunk = chunk;
        this.leak = LEAKS.track(this);
    }

    @Override
    protected void deallocate() {
        super.deallocate();
        chunk.close();
        if (leak != null) {
            leak.close(this);
        }
    }
}
