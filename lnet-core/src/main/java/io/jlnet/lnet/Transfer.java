package io.jlnet.lnet;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * A PUT or GET that this node starts. Describe it, start it, and use it again after its release; the settings stay.
 * Each start has exactly one outcome, by its deadline, and then exactly one release.
 *
 * <p>One thread at a time may describe and start it. Changing or starting it between start and release throws
 * {@link IllegalStateException}. Only {@link #cancel} is for any thread at any time.
 */
public interface Transfer {
    /** Sets the peer by any of its NIDs, at pid {@link Node#PID}. The node may choose another NID of that peer. */
    Transfer to(Nid peer);

    /** Sets the peer and its pid. */
    Transfer to(Nid peer, int pid);

    /**
     * Sends from exactly this NID to exactly the peer's NID that was named, with no failover. The default,
     * {@link Nid#ANY}, leaves the path to the node.
     */
    Transfer from(Nid source);

    /**
     * For an answer, in place of {@link #from}: give the {@link MatchEvent#target} of the request. A peer that knows
     * this node by that NID alone gets the transfer from that NID. For any other peer, the transfer stays on that NID's
     * net while the net works.
     */
    Transfer preferFrom(Nid source);

    /** Sets the peer's portal, 1 to 63. */
    Transfer portal(int portal);

    /** Sets the bits that select a match entry on that portal. */
    Transfer matchBits(long bits);

    /** Sets where in the peer's buffer to start, if its match entry has {@link MatchOption#REMOTE_OFFSET}. */
    Transfer remoteOffset(long offset);

    /** Sets 8 bytes that a PUT carries in its header. */
    Transfer headerData(long data);

    /** Sets the source of a PUT or the sink of a GET, of at most {@link Node#MTU} bytes. Empty by default. */
    Transfer buffer(Buffer buffer);

    /** As {@link #buffer(Buffer)}, for a part of the buffer. */
    Transfer buffer(Buffer buffer, long offset, long length);

    /** Sets whether a PUT succeeds only when the peer has stored it (the default), or as soon as it is sent. */
    Transfer acknowledged(boolean wanted);

    /** Sets whether a GET must fill its sink or fail. That saves RDMA a round trip. Off by default. */
    Transfer exactLength(boolean exact);

    /**
     * Sets the time from start to outcome. The default is the node's {@code transaction_timeout}, 50 seconds unless
     * changed. LNet does not answer a request that it drops.
     */
    Transfer timeout(Duration timeout);

    /**
     * Starts a PUT, and allocates nothing. The buffer is the node's until the release.
     *
     * @return false if the node's queue is full, and so nothing was started; see {@link Node#whenReady}
     */
    boolean put(TransferListener listener);

    /** Starts a GET; otherwise as {@link #put(TransferListener)}. */
    boolean get(TransferListener listener);

    /**
     * Starts a PUT, and gives the number of bytes that the peer stored. Success includes the release; after a failure
     * wait for {@link #whenReleased}. Ending the future early, as by {@code orTimeout}, cancels the transfer.
     */
    CompletableFuture<Long> put();

    /** Starts a GET, and gives the number of bytes that came; otherwise as {@link #put()}. */
    CompletableFuture<Long> get();

    /** Returns a future for the release of the latest start by {@link #put()} or {@link #get()}. */
    CompletableFuture<Void> whenReleased();

    /**
     * Fails the start that is under way with {@link Reason#CANCELLED}, unless it has its outcome. Bytes that are
     * already moving keep moving until the release.
     */
    void cancel();

    /**
     * Returns whether the request is queued for a connected peer or going out, or its answer is coming in. Such a
     * transfer is slow and not lost: the driver fails it if it stalls. On the {@link Loop} only.
     */
    boolean isMoving();
}
