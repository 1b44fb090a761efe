package io.jlnet.socket.internal.frames;

import io.jlnet.internal.runtime.memory.BufferSegment;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.socket.internal.sockets.Scratch;
import io.jlnet.socket.internal.wire.FrameHeader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The buffers through which headers and small payloads pass, many to a system call. All of a node's connections share
 * them, and keep nothing in them from one turn to the next, so that an idle connection holds next to no memory.
 */
public final class Staging {
    /** From this size on, moving a run of bytes by a call of its own is cheaper than copying it. */
    static final int MIN_DIRECT_RUN = 16 * 1024;

    static final int LOOP_VIEW = 0;

    private static final int SIZE = 128 * 1024;

    final ByteBuffer in = ByteBuffer.allocateDirect(SIZE).order(ByteOrder.LITTLE_ENDIAN);
    final Scratch out = new Scratch(ByteBuffer.allocateDirect(SIZE).order(ByteOrder.LITTLE_ENDIAN), LOOP_VIEW);
    final WriteBatch batch = new WriteBatch();
    /** For a frame of which a part has been written already. */
    final ByteBuffer headers =
            ByteBuffer.allocateDirect(FrameHeader.MAX_HEADERS_SIZE).order(ByteOrder.LITTLE_ENDIAN);

    /**
     * Returns a view for the socket to use directly, or null if the next bytes are better copied. Heap memory always is:
     * the JDK would copy it anyway, through a hidden buffer of the same size.
     */
    static @Nullable ByteBuffer directWindow(Memory memory, long offset, int wanted, int view) {
        if (wanted < MIN_DIRECT_RUN || !(memory.segment(memory.indexAt(offset)) instanceof BufferSegment)) {
            return null;
        }
        ByteBuffer window = memory.window(view, offset, wanted);
        return window.isDirect() && window.remaining() >= MIN_DIRECT_RUN ? window : null;
    }
}
