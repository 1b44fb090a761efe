package io.jlnet.lnet;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.Checksum;

/**
 * Memory that a node can send from or receive into; see {@link Buffers}. While a transfer or a match entry has it, the
 * node may read or write it at any moment.
 */
public interface Buffer extends AutoCloseable {
    /** Returns the length in bytes. */
    long length();

    /**
     * Returns a new view of the bytes, from position 0 to {@link #length}. Do not use it after {@link #close}.
     *
     * @throws IllegalStateException if the buffer is closed, gathered from several pieces, or a file region
     */
    ByteBuffer bytes();

    /**
     * Returns a new view of each contiguous piece, in order, as a scattering or gathering channel takes them.
     *
     * @throws IllegalStateException if the buffer is closed, or has a file region
     */
    List<ByteBuffer> views();

    /**
     * Adds all its bytes to a checksum. Unlike a view, this is safe with a mapped file that may be cut short.
     *
     * @throws LnetException with {@link Reason#BAD_BUFFER} if a file behind it cannot be read
     */
    void addTo(Checksum sum) throws LnetException;

    /** Returns whether any of it is read-only, so that it cannot receive data. */
    boolean isReadOnly();

    /** Returns false once this buffer, or one that it is made from, is closed. */
    boolean isOpen();

    /** Returns a part of this buffer. It owns nothing, and is valid until this buffer is closed. */
    Buffer slice(long offset, long length);

    /**
     * Gives an allocated buffer back to the pool, or ends a registration, as soon as no transfer has it any more. Does
     * nothing for a wrapped, gathered or sliced buffer, or a file region.
     *
     * @throws IllegalStateException if it was closed before
     */
    @Override
    void close();
}
