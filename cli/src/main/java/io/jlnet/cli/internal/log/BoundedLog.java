package io.jlnet.cli.internal.log;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** A log file that drops its older half when it is full. It is never renamed, so no other user can take its name. */
public final class BoundedLog implements Consumer<String> {
    private final FileChannel file;
    private final int maxBytes;

    public BoundedLog(FileChannel file, int maxBytes) {
        this.file = file;
        this.maxBytes = maxBytes;
    }

    @Override
    public synchronized void accept(String line) {
        // I/O on an interrupted thread would close the channel for all threads.
        boolean interrupted = Thread.interrupted();
        try {
            String kept = line.substring(0, Math.min(line.length(), maxBytes / 4));
            ByteBuffer bytes = ByteBuffer.wrap((kept + "\n").getBytes(StandardCharsets.US_ASCII));
            if (file.size() + bytes.remaining() > maxBytes) {
                dropOlderHalf();
            }
            file.write(bytes, file.size());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void dropOlderHalf() throws IOException {
        ByteBuffer tail = ByteBuffer.allocate(maxBytes / 2);
        file.read(tail, file.size() - tail.capacity());
        tail.flip();
        boolean lineEnded = false;
        while (tail.hasRemaining() && !lineEnded) {
            lineEnded = tail.get() == '\n';
        }
        file.truncate(file.write(tail, 0));
    }
}
