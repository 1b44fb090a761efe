package io.jlnet.netty;

import io.jlnet.stream.Stream;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.FileRegion;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/** Copies a channel's flushed messages into the memory that its stream sends from. On the event loop only. */
final class StreamWriter implements Stream.Filler {
    /** Bounds the walk over a long queue, and is more than a stream takes at once. */
    private static final int MOST_WANTED = 2 << 20;

    private static final ByteBuffer NO_ROOM = ByteBuffer.allocate(0);

    private final Stream stream;
    private final ChannelOutboundBuffer messages;
    private final ChannelOutboundBuffer.MessageProcessor count = this::count;
    private final ChannelOutboundBuffer.MessageProcessor copy = this::copy;
    private ByteBuffer room = NO_ROOM;
    private long wanted;
    private boolean hadRoom;

    StreamWriter(Stream stream, ChannelOutboundBuffer messages) {
        this.stream = stream;
        this.messages = messages;
    }

    /** Writes the next piece. Returns false if there is no room; the stream's listener is then told when there is. */
    boolean write() throws Exception {
        hadRoom = false;
        if (messages.current() instanceof FileRegion region) {
            long left = region.count() - region.transferred();
            if (left > 0) {
                messages.progress(stream.write(left, this));
            }
            if (region.transferred() >= region.count() && messages.current() == region) {
                messages.remove();
            }
            return hadRoom || left <= 0;
        }
        wanted = 0;
        messages.forEachFlushedMessage(count);
        complete(wanted == 0 ? 0 : stream.write(wanted, this));
        return hadRoom || wanted == 0;
    }

    private boolean count(Object message) {
        if (!(message instanceof ByteBuf bytes)) {
            return false;
        }
        wanted += bytes.readableBytes();
        return wanted < MOST_WANTED;
    }

    /** Completes no promise, since a promise's listener may use the stream. */
    @Override
    public void fill(ByteBuffer given) throws IOException {
        hadRoom = true;
        room = given;
        try {
            if (messages.current() instanceof FileRegion region) {
                region.transferTo(new RoomChannel(given), region.transferred());
            } else {
                messages.forEachFlushedMessage(copy);
            }
        } catch (IOException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IOException(e);
        } finally {
            room = NO_ROOM;
        }
    }

    private boolean copy(Object message) {
        if (!(message instanceof ByteBuf bytes)) {
            return false;
        }
        int length = Math.min(bytes.readableBytes(), room.remaining());
        if (length > 0) {
            int limit = room.limit();
            bytes.getBytes(bytes.readerIndex(), room.limit(room.position() + length));
            room.limit(limit);
        }
        return room.hasRemaining();
    }

    /** Unlike {@code removeBytes}, this allows for a listener that closes the channel. */
    private void complete(int written) {
        int left = written;
        while (messages.current() instanceof ByteBuf bytes) {
            int length = bytes.readableBytes();
            if (length > left) {
                if (left > 0) {
                    bytes.skipBytes(left);
                    messages.progress(left);
                }
                return;
            }
            left -= length;
            messages.progress(length);
            messages.remove();
        }
    }

    /** All that a file region can be written to. */
    private record RoomChannel(ByteBuffer room) implements WritableByteChannel {
        @Override
        public int write(ByteBuffer source) {
            int length = Math.min(source.remaining(), room.remaining());
            room.put(room.position(), source, source.position(), length).position(room.position() + length);
            source.position(source.position() + length);
            return length;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }
}
