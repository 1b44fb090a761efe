package io.jlnet.socket.internal.handshake;

import io.jlnet.socket.internal.sockets.Stream;
import io.jlnet.socket.internal.wire.Hello;
import io.jlnet.socket.internal.wire.Magic;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Reads and writes the parts of a handshake. It never reads ahead, since frames may follow at once. */
final class HandshakeIo {
    final ByteBuffer bytes = ByteBuffer.allocate(Hello.LARGEST_SIZE);
    private final Stream stream;

    HandshakeIo(Stream stream) {
        this.stream = stream;
    }

    /** Reads on, and returns whether {@link #bytes} has the first {@code size} bytes of the current part. */
    boolean has(int size) throws IOException {
        if (bytes.position() < size && stream.read(bytes.limit(size)) < 0) {
            throw new EOFException("end of stream");
        }
        return bytes.position() >= size;
    }

    /** Reads the rest of a hello whose magic and version were checked. Returns null until it is complete. */
    @Nullable
    Hello restOfHello() throws IOException {
        return has(Hello.sizeOf(Magic.version(bytes))) && has(Hello.wholeSize(bytes)) ? Hello.decode(bytes) : null;
    }

    void nextPart() {
        bytes.clear();
    }

    boolean isSwapped() {
        return bytes.order() == ByteOrder.BIG_ENDIAN;
    }

    /** Never waits: a new socket's send buffer is far larger than a handshake. */
    void write(ByteBuffer part) throws IOException {
        stream.write(part);
        if (part.hasRemaining()) {
            throw new IOException("no room in the socket for a hello");
        }
    }

    /** Writes, and drains the input: closing with unread input sends a reset, which can discard what was written. */
    void writeLast(ByteBuffer part) throws IOException {
        write(part);
        stream.read(bytes.clear());
    }
}
