package io.jlnet.lnet;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.time.Duration;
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
     * As {@link #allocate(int)}, but waits up to the given time for other buffers to be closed. Threads that wait are
     * served in the order they came, though the form without a wait can pass them. Suits virtual threads.
     *
     * @throws LnetException with {@link Reason#OUT_OF_MEMORY} when the time is up, or at once if the whole pool is too
     *     small; with {@link Reason#CANCELLED} if the thread is interrupted, which it then stays; with {@link
     *     Reason#SHUT_DOWN} if the node closes meanwhile
     * @throws IllegalStateException on the node's loop, or if the node is closed
     */
    Buffer allocate(int length, Duration wait) throws LnetException;

    /**
     * Pins the remaining bytes of a direct buffer for RDMA, until the result is closed. Blocks. A mapped file is copied
     * instead, and so is memory that the system refuses to pin.
     *
     * @throws LnetException if a device refuses them, or with {@link Reason#OUT_OF_MEMORY}
     */
    Buffer register(ByteBuffer memory) throws LnetException;

    /** Makes the remaining bytes of any buffer usable, at the price of a copy. Its position is left alone. */
    Buffer wrap(ByteBuffer memory);

    /**
     * Makes part of a file usable as a source, or as a sink if the channel is open for writing too. A sink extends the
     * file. The node reads and writes it on its loop, and leaves the channel open and its position alone. If a source's file is
     * too short, or a file is closed or faulty, the operation fails with {@link Reason#BAD_BUFFER}. With {@link Progress#CALLER}, an
     * interrupt of the thread that drives the loop can close the channel, as in any thread that uses one.
     *
     * @throws IllegalArgumentException unless the channel is open for reading, and without direct I/O
     */
    Buffer file(FileChannel channel, long position, long length);

    /** Joins buffers end to end. The result owns nothing, and is valid until one of them is closed. */
    Buffer gather(List<Buffer> parts);
}
