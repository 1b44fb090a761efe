package io.jlnet.rpc;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * One call, as its {@link Handler} sees it. Thread-safe. Answer it once; answering again, or starting bulk after the
 * answer, throws {@link IllegalStateException}. An answer after the call has ended is dropped.
 */
public interface Request {
    /** Returns the caller's primary NID. */
    Nid peer();

    /** Returns the operation code. */
    int operation();

    /** Returns the caller's metadata, which cannot be changed. */
    Map<String, String> metadata();

    /** Returns the body, which is big-endian and may be kept. Every call returns the same buffer. */
    ByteBuffer body();

    /** Returns the length of the caller's source, or else of its sink; 0 if it gave neither. */
    long bulkLength();

    /** Returns the length of the caller's source; 0 if it gave none. */
    long sourceLength();

    /** Returns the length of the caller's sink; 0 if it gave none. */
    long sinkLength();

    /** Returns how much longer the caller will wait. */
    Duration timeLeft();

    /** Returns whether the call has ended unanswered: by a cancel, its deadline, its client's death or the server's close. */
    boolean isCancelled();

    /** Returns a future that completes once {@link #isCancelled} is true. It never does if the call is answered. */
    CompletableFuture<Void> whenCancelled();

    /**
     * Says that the answer may be long in coming, as for a watch. Once its handler has returned, the call takes no place
     * in the quotas, and its client stops resending it. The deadline still holds. A closing service cancels it at once,
     * and the caller gets {@code CALL_AGAIN}; if too many are parked, it gets {@code LIMIT_REACHED}.
     */
    void park();

    /**
     * Fills a buffer from the caller's source, starting at an offset in the source. The future completes once the
     * handler may use the buffer again, which after a failure may be later than the deadline.
     *
     * @throws IllegalArgumentException if the caller gave no source, the range is beyond it or the buffer is read-only
     */
    CompletableFuture<Void> pull(long offset, Buffer into);

    /**
     * Writes a buffer to the caller's sink, starting at an offset in the sink; otherwise as {@link #pull}. Write each
     * range once: a chunk that had to be resent may also arrive late, after a later push.
     */
    CompletableFuture<Void> push(long offset, Buffer from);

    /** Answers with an empty body. */
    void reply();

    /**
     * Answers with a copy of the remaining bytes. Past the service's or the client's limit, the caller gets {@code
     * TOO_LARGE} instead. While the node's memory for replies above 16 KiB is all in use, this waits for some or for the
     * end of the call. On the node's loop it cannot wait, and the caller gets {@code OUT_OF_MEMORY}.
     *
     * @throws IllegalStateException if a pull or push is still under way
     */
    void reply(ByteBuffer body);

    /** Answers with an error, and aborts any pull or push. */
    void fail(ServiceException error);
}
