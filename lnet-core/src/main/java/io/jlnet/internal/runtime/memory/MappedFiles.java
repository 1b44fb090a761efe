package io.jlnet.internal.runtime.memory;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.Pipe;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Safe access to mapped files. When Java code touches a page that its file has lost, the JVM skips the copy and throws
 * later or never, or dies of SIGBUS. A system call fails at once, so mapped bytes are copied through a pipe.
 */
public final class MappedFiles {
    /** An empty pipe, kept for the next copy. */
    private static final AtomicReference<@Nullable Pipe> SPARE = new AtomicReference<>();

    private MappedFiles() {}

    /**
     * Every direct buffer is a {@code MappedByteBuffer}, but only one that maps a file checks the range given to {@code
     * force}.
     */
    public static boolean isMapping(ByteBuffer buffer) {
        try {
            if (buffer instanceof MappedByteBuffer direct) {
                direct.force(-1, 0);
            }
            return false;
        } catch (IndexOutOfBoundsException e) {
            return true;
        }
    }

    /** Copies the remaining bytes of one buffer to another that has just as many, and moves both positions. */
    public static void copy(ByteBuffer from, ByteBuffer to) {
        try {
            Pipe spare = SPARE.getAndSet(null);
            Pipe pipe = spare != null ? spare : Pipe.open();
            boolean kept = false;
            try {
                copy(from, pipe, to);
                kept = SPARE.compareAndSet(null, pipe);
            } finally {
                if (!kept) {
                    pipe.sink().close();
                    pipe.source().close();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "its mapped file cannot be accessed, as after truncation or a disk error: " + e.getMessage(), e);
        }
    }

    private static void copy(ByteBuffer from, Pipe pipe, ByteBuffer to) throws IOException {
        // A write then takes what fits, and an interrupt closes nothing.
        pipe.sink().configureBlocking(false);
        pipe.source().configureBlocking(false);
        while (to.hasRemaining()) {
            if (from.hasRemaining()) {
                pipe.sink().write(from);
            }
            pipe.source().read(to);
        }
    }
}
