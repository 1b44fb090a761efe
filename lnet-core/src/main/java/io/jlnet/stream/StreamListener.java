package io.jlnet.stream;

import io.jlnet.lnet.LnetException;

/**
 * Is told when a stream is worth trying again. Runs on the node's loop, so it must not block. A call may be spurious,
 * and may come just after the stream's close.
 */
public interface StreamListener {
    /** Bytes, their end or a failure can be read. Comes once, and again only after a read has returned null. */
    void onReadable(Stream stream);

    /** A write that took nothing can now take some, or throw. */
    void onWritable(Stream stream);

    /** The stream has broken: by a reset, or a dead or restarted peer. Comes at most once. */
    default void onFailure(Stream stream, LnetException failure) {}
}
