package io.jlnet.test.guest.inside;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Node;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** One kind of selftest bulk transfer with its full check. A read moves data from the server to the client. */
record Brw(boolean read, int length) {
    static final int FULL_CHECK = 3;

    private static final long PATTERN = 0xeeb0eeb1eeb2eeb3L;

    Brw {
        // Anything else trips an assertion in the kernel.
        if (length <= 0 || length > Node.MTU || length % Long.BYTES != 0) {
            throw new IllegalArgumentException("not a length for selftest: " + length);
        }
    }

    int operation() {
        return read ? 1 : 2;
    }

    static void fill(Buffer buffer) {
        ByteBuffer bytes = buffer.bytes().order(ByteOrder.LITTLE_ENDIAN);
        while (bytes.hasRemaining()) {
            bytes.putLong(PATTERN);
        }
    }

    static void verify(Buffer buffer) throws IOException {
        ByteBuffer bytes = buffer.bytes().order(ByteOrder.LITTLE_ENDIAN);
        while (bytes.hasRemaining()) {
            if (bytes.getLong() != PATTERN) {
                throw new IOException("wrong bytes before offset " + bytes.position());
            }
        }
    }
}
