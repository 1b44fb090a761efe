package io.jlnet.example;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** What the block store's client and server agree on. A request is an offset and a volume's name. */
final class BlockProtocol {
    static final String SERVICE = "example.blocks";

    /** Replies with the volume's length. */
    static final int STAT = 1;
    /** Fills the caller's sink from the offset on. */
    static final int READ = 2;
    /** Stores the caller's source from the offset on, making the volume if need be. */
    static final int WRITE = 3;
    /** Makes the volume if need be, and cuts it off at the offset. */
    static final int TRUNCATE = 4;

    static final int NO_SUCH_VOLUME = 2;
    static final int BAD_REQUEST = 22;

    private BlockProtocol() {}

    static ByteBuffer request(String volume, long offset) {
        byte[] name = volume.getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(Long.BYTES + name.length)
                .putLong(offset)
                .put(name)
                .flip();
    }
}
