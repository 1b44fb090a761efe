package io.jlnet.netty;

import io.jlnet.lnet.LnetException;
import io.jlnet.stream.Chunk;
import io.jlnet.stream.Stream;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.ChannelInputShutdownReadComplete;
import io.netty.channel.socket.SocketChannel;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Passes a stream's input to a pipeline. On the channel's event loop only. */
@SuppressWarnings("deprecation") // Netty has deprecated the handle, yet gives a channel no other.
final class StreamReader {
    /** Less is copied, so that a handler which keeps a few bytes does not keep a whole chunk. */
    private static final int BULK_BYTES = 16 << 10;

    private final SocketChannel channel;
    private final Stream stream;

    /** Taken ahead of demand, which is how the end is seen while nobody reads. */
    private @Nullable Chunk next;

    private @Nullable LnetException failure;
    private volatile boolean shutdown;
    private boolean finished;
    private boolean stopped;

    StreamReader(SocketChannel channel, Stream stream) {
        this.channel = channel;
        this.stream = stream;
    }

    boolean isShutdown() {
        return shutdown;
    }

    /** From now on input is dropped. */
    void shutdown() {
        shutdown = true;
    }

    /** If not, the stream's listener is told when that changes. */
    boolean hasBytes() {
        if (next == null && failure == null && !stopped) {
            try {
                next = stream.read();
            } catch (LnetException e) {
                failure = e;
            }
        }
        return next != null;
    }

    /** Fires one batch of reads, as long as the channel's allocator allows, and runs {@code onRead} before each. */
    void read(Runnable onRead) {
        ChannelPipeline pipeline = channel.pipeline();
        RecvByteBufAllocator.Handle handle = channel.unsafe().recvBufAllocHandle();
        handle.reset(channel.config());
        do {
            ByteBuf bytes = take(handle);
            handle.lastBytesRead(bytes.readableBytes());
            handle.incMessagesRead(1);
            onRead.run();
            pipeline.fireChannelRead(bytes);
        } while (!shutdown && hasBytes() && handle.continueReading());
        handle.readComplete();
        pipeline.fireChannelReadComplete();
    }

    private ByteBuf take(RecvByteBufAllocator.Handle handle) {
        Chunk first = next;
        if (first != null && isBulk(first.bytes())) {
            ByteBuf bulk = new ChunkByteBuf(channel.alloc(), first);
            next = null;
            handle.attemptedBytesRead(bulk.readableBytes());
            return bulk;
        }
        ByteBuf copy = handle.allocate(channel.alloc());
        handle.attemptedBytesRead(copy.writableBytes());
        while (copy.isWritable() && hasBytes() && next != null && !isBulk(next.bytes())) {
            ByteBuffer bytes = next.bytes();
            int limit = bytes.limit();
            copy.writeBytes(bytes.limit(bytes.position() + Math.min(bytes.remaining(), copy.writableBytes())));
            if (!bytes.limit(limit).hasRemaining()) {
                dropNext();
            }
        }
        return copy;
    }

    private static boolean isBulk(ByteBuffer bytes) {
        return bytes.remaining() >= BULK_BYTES && bytes.isDirect();
    }

    /** Tells the pipeline of the input's end or failure, once all before it has been read. */
    void finishIfEnded() {
        while (shutdown && hasBytes()) {
            dropNext();
        }
        if (hasBytes() || finished || stopped) {
            return;
        }
        ChannelPipeline pipeline = channel.pipeline();
        if (failure != null) {
            finished = true;
            pipeline.fireExceptionCaught(failure);
            close();
        } else if (shutdown || stream.isInputEnded()) {
            finished = true;
            boolean byPeer = !shutdown;
            shutdown = true;
            if (channel.config().isAllowHalfClosure()) {
                if (byPeer) {
                    pipeline.fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
                }
                pipeline.fireUserEventTriggered(ChannelInputShutdownReadComplete.INSTANCE);
            } else if (byPeer) {
                close();
            }
        }
    }

    /** The channel is closing, and its pipeline hears no more. */
    void stop() {
        stopped = true;
        dropNext();
    }

    private void dropNext() {
        if (next != null) {
            next.close();
            next = null;
        }
    }

    private void close() {
        channel.unsafe().close(channel.unsafe().voidPromise());
    }
}
