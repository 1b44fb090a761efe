package io.jlnet.internal.runtime.jvm;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes heap buffers on non-blocking channels. Without it, the JDK allocates direct memory for that in each
 * thread, as much as the whole buffer, and throws an error if there is none. One for the process, and thread-safe.
 */
public final class BounceBuffer {
    private static final int BYTES = 16 << 10;

    private static @Nullable ByteBuffer direct;

    private BounceBuffer() {}

    /** Takes the direct memory now, ahead of need. */
    public static void prepare() {
        cleared(0);
    }

    private static synchronized ByteBuffer cleared(int wanted) {
        if (direct == null) {
            direct = ByteBuffer.allocateDirect(BYTES);
        }
        return direct.clear().limit(Math.min(BYTES, wanted));
    }

    public static synchronized int read(ReadableByteChannel channel, ByteBuffer to) throws IOException {
        ByteBuffer bytes = cleared(to.remaining());
        int count = channel.read(bytes);
        to.put(bytes.flip());
        return count;
    }

    /** Writes as much as the channel takes. */
    public static synchronized int write(WritableByteChannel channel, ByteBuffer from) throws IOException {
        int start = from.position();
        ByteBuffer bytes;
        do {
            bytes = cleared(from.remaining());
            bytes.put(0, from, from.position(), bytes.limit());
            from.position(from.position() + channel.write(bytes));
        } while (from.hasRemaining() && !bytes.hasRemaining());
        return from.position() - start;
    }
}
