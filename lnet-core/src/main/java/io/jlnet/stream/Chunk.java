package io.jlnet.stream;

import java.nio.ByteBuffer;

/** Received bytes, in the memory where they arrived. It outlives its stream, and is the reader's until closed. */
public interface Chunk extends AutoCloseable {
    /** Returns the bytes, from position to limit: at least one, direct or on the heap. Always the same object. */
    ByteBuffer bytes();

    /** Gives the memory back. From any thread, exactly once; use neither the chunk nor its bytes afterwards. */
    @Override
    void close();
}
