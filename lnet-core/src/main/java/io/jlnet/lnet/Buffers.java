package io.jlnet.lnet;

import java.nio.ByteBuffer;
import java.util.List;

/** Makes the buffers of one node. RDMA moves allocated and registered buffers without a copy. Thread-safe. */
public interface Buffers {
    /**
     * Takes a zeroed buffer from the node's pool. The caller must close it.
     *
     * @throws LnetException with {@link Reason#OUT_OF_MEMORY} if the pool's budget or the locked-memory limit is used up
     */
    Buffer allocate(int length) throws LnetException;

    /**
     * Pins the remaining bytes of a direct or file-mapped buffer for RDMA, until the result is closed. Blocks.
     * Memory that the system refuses to pin, as it does many file mappings, is copied instead.
     *
     * @throws LnetException if a device refuses them, or with {@link Reason#OUT_OF_MEMORY}
     */
    Buffer register(ByteBuffer memory) throws LnetException;

    /** Makes the remaining bytes of any buffer usable, at the price of a copy. Its position is left alone. */
    Buffer wrap(ByteBuffer memory);

    /** Joins buffers end to end. The result owns nothing, and is valid until one of them is closed. */
    Buffer gather(List<Buffer> parts);
}
