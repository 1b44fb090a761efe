package io.jlnet.internal.ops.control;

import static java.util.Objects.requireNonNull;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A lock among processes and threads, on a file beside a control socket that exists only while it is held. */
public final class LockFile implements Closeable {
    private static final long POLL_MILLIS = 20;
    /** Closing any descriptor of a file drops the process's lock on it, so only one thread may open it. */
    private static final Set<Path> OPEN_HERE = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private LockFile(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    public static LockFile take(Path socket, String suffix, Duration timeout) throws IOException {
        Path file =
                requireNonNull(socket.toAbsolutePath().getParent()).toRealPath().resolve(socket.getFileName() + suffix);
        long deadline = System.nanoTime() + timeout.toNanos();
        while (deadline - System.nanoTime() > 0) {
            if (OPEN_HERE.add(file)) {
                FileChannel locked = null;
                try {
                    locked = tryLock(socket, suffix);
                    if (locked != null) {
                        return new LockFile(file, locked);
                    }
                } finally {
                    if (locked == null) {
                        OPEN_HERE.remove(file);
                    }
                }
            }
            try {
                Thread.sleep(POLL_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted while waiting for " + file);
            }
        }
        throw new LnetException(
                Reason.TIMED_OUT, "another process has held " + file + " for " + timeout.toSeconds() + " s");
    }

    private static @Nullable FileChannel tryLock(Path socket, String suffix) throws IOException {
        FileChannel channel;
        try {
            channel = SocketFiles.openBeside(socket, suffix);
        } catch (NoSuchFileException e) {
            return null; // Its holder has just deleted it.
        }
        boolean locked = false;
        try {
            if (channel.tryLock() != null) {
                locked = channel.size() == 0;
                if (!locked && hasContent(Path.of(socket + suffix))) {
                    throw new LnetException(
                            Reason.BAD_ARGUMENT, socket + suffix + " is not empty, so it is not a lock file");
                }
            }
            return locked ? channel : null;
        } finally {
            if (!locked) {
                channel.close();
            }
        }
    }

    private static boolean hasContent(Path file) {
        return file.toFile().length() > 0;
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            Files.deleteIfExists(file);
            // The byte marks the file as deleted, for a process that opened it earlier and locks it next.
            channel.write(ByteBuffer.allocate(1));
        } finally {
            OPEN_HERE.remove(file);
        }
    }
}
