package io.jlnet.rpc;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A call to a service. Describe it, send it, and use it again after its release; the settings stay. Each send has
 * exactly one outcome, by its deadline, and then exactly one release. The client sends it as often as the network
 * needs, and the server executes it at most once. After a failure, {@link LnetException#mayHaveArrived} says whether it
 * may have been executed.
 *
 * <p>One thread at a time may describe and send it. Changing or sending it between send and release throws
 * {@link IllegalStateException}. Only {@link #cancel} is for any thread at any time.
 */
public interface Call {
    /** Sets the operation code; 0 by default. */
    Call operation(int code);

    /**
     * Sets the request to a copy of the remaining bytes. The buffer's position is left alone. Past the client's or the
     * service's limit, 64 MiB by default, the call fails with {@link Reason#TOO_LARGE}.
     */
    Call body(ByteBuffer body);

    /**
     * Sets a buffer of any size for the server to pull from, or none. A call may have a sink too. But a sink that was
     * last sent without a source, and has not been set since, is dropped: so one call can read and write by turns.
     */
    Call source(@Nullable Buffer buffer);

    /** Sets a buffer of any size for the server to push into, or none. It drops a source as {@link #source} does a sink. */
    Call sink(@Nullable Buffer buffer);

    /** Returns how many bytes of the sink the server wrote in the latest send. Read it once that has its reply. */
    long pushed();

    /**
     * Sets an entry of the metadata, which the handler and the server's interceptors see; null removes it. With any
     * entry, a call to a server that is too old for metadata fails with {@link Reason#UNSUPPORTED}.
     *
     * @throws IllegalArgumentException for an empty key, more than 64 entries, or more than 8 KiB of keys and values in
     *     UTF-8; the body does not count
     */
    Call metadata(String key, @Nullable String value);

    /** Sets whether each piece of bulk is checked by CRC32C from end to end. Off by default. */
    Call checksums(boolean wanted);

    /** Sets the time from send to outcome, queueing included. The server enforces it too. 50 seconds by default. */
    Call timeout(Duration timeout);

    /**
     * Makes the call for a request that a handler is serving: its deadline is no later than the request's, and it is
     * cancelled when the request is. An answer to the request does not end it. Null, the default, undoes this.
     *
     * <p>The source may be a buffer that the request is still pulling into, or be sliced or gathered from such. Start
     * those pulls before the send. The server then gets each piece once it has arrived, and if such a pull fails, so
     * does the call.
     */
    Call onBehalfOf(@Nullable Request request);

    /**
     * Sends the call, and allocates nothing for bodies of up to 16 KiB. The node owns a source or sink until the release.
     *
     * @return false if the client's queue is full, and so nothing was sent; see {@link RpcClient#whenReady}
     */
    boolean send(CallListener listener);

    /**
     * Sends the call, and returns a future for the reply's body. On success the call is also released. After a failure,
     * a call with no source or sink can be reused at once, and one with bulk after {@link #whenReleased}. Completing
     * the future early, as by {@code cancel} or {@code orTimeout}, cancels the call.
     */
    CompletableFuture<ByteBuffer> send();

    /**
     * Sends the call, waits, and returns the reply's body. However it ends, the call and its source and sink are the
     * caller's again. An interrupt cancels the call, and the thread stays interrupted. It does not pin a virtual thread.
     *
     * @throws LnetException with the caller's stack: a {@link ServiceException} if the service reported one, and with
     *     {@link Reason#CANCELLED} after an interrupt
     * @throws IllegalStateException on the node's loop
     */
    ByteBuffer call() throws LnetException;

    /** Returns a future for the release of the latest {@link #send()}. */
    CompletableFuture<Void> whenReleased();

    /**
     * Fails the current send with {@link Reason#CANCELLED}, unless it already has its outcome, and tells the server.
     */
    void cancel();
}
