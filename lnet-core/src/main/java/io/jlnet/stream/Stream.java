package io.jlnet.stream;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Ordered, reliable bytes in both directions. No method blocks, and any thread may call them, but only one at a time
 * may write, flush or shut the output down. Always close a stream, even one that has failed.
 */
public interface Stream extends AutoCloseable {
    /** Puts bytes straight into the memory that they are sent from. */
    @FunctionalInterface
    interface Filler {
        /** Puts bytes at the position, up to the limit, and advances the position. Must not keep the buffer. */
        void fill(ByteBuffer room) throws IOException;
    }

    /** Returns the NID that was dialled, or that an accepted stream came from. */
    Nid peer();

    /** Returns the peer's port. The side that connects has an arbitrary one, which need not be unique. */
    int peerPort();

    /** Returns the NID of this node at which the stream was opened. */
    Nid local();

    /** Returns this side's port. */
    int localPort();

    /** Sets the one listener, which is then told of whatever is already there to read, and of an earlier failure. */
    void setListener(StreamListener listener);

    /**
     * Copies as many of the remaining bytes as there is room for, and returns how many. If some are left, it flushes,
     * and {@link StreamListener#onWritable} follows.
     *
     * @throws LnetException if the stream has failed, either side has closed it, or the output is shut down
     */
    int write(ByteBuffer source) throws LnetException;

    /**
     * Calls the filler once, with room for 1 to {@code wanted} bytes, and returns how many it put. Give all that is
     * waiting as {@code wanted}, so that it travels in large pieces. If there is no room, it flushes and returns 0
     * without a call, and {@link StreamListener#onWritable} follows.
     *
     * @throws IOException as {@link #write(ByteBuffer)}, or from the filler, whose bytes are then dropped
     */
    int write(long wanted, Filler filler) throws IOException;

    /** Sends what has been written. Costs at most one task on the node's loop. */
    void flush();

    /** Flushes, and ends this direction: the peer reads to the end, and can still write. */
    void shutdownOutput();

    /**
     * Takes the next bytes, which the caller must close. Returns null if there are none: then either {@link
     * #isInputEnded}, or {@link StreamListener#onReadable} follows. Reading is what lets the peer send more.
     *
     * @throws LnetException if this side has closed, or if the stream failed before its end and the rest has been read
     */
    @Nullable
    Chunk read() throws LnetException;

    /** Returns whether the peer has ended its output, and all of it has been read. */
    boolean isInputEnded();

    /**
     * Returns a blocking view, which takes the listener's place and flushes each write. Not for the node's loop. Closing
     * it, or interrupting a thread that waits in it, closes the stream.
     */
    ByteChannel channel();

    /**
     * Returns a future that completes when the stream has ended in good order, with all that was written acknowledged,
     * and otherwise fails. The node's close waits for that only for its drain time.
     */
    CompletableFuture<Void> whenEnded();

    /** Ends both directions at once, and drops what is unsent or unread. The peer's stream fails. */
    void reset();

    /**
     * Shuts the output down and drops all input. What was written is still delivered, unless the peer reads nothing for
     * a minute, or the node closes and its drain time runs out. The peer then reads to the end, and its writes fail.
     */
    @Override
    void close();
}
