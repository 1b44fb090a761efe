package io.jlnet.internal.driver;

import io.jlnet.internal.runtime.memory.Registrar;
import io.jlnet.lnet.Nid;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The driver's side of one local interface (an LNet NI). */
public interface Link {
    /** Begins to accept. Nothing calls the {@link LinkHost} before this. */
    void start();

    /**
     * Takes a message, connecting first if need be. The link ends it exactly once and in bounded time, perhaps before
     * this returns. If this throws, the engine ends the message, unless it is in a queue and cannot be withdrawn.
     */
    void send(Outbound message);

    /**
     * Returns whether messages with such a payload are sent many at a time and hold nothing at the peer. Peer credits
     * would then only shorten the batches, so these messages may overdraw them.
     */
    default boolean batches(int payloadLength) {
        return false;
    }

    /** Takes back a message of which nothing has been sent. If this returns true, the link will not end it. */
    boolean withdraw(Outbound message);

    /**
     * Disconnects a peer without waiting for it: ends its connections, dials and redial delays, and fails its messages
     * in both directions with the fault. Wholly unsent messages fail as not arrived. The next send dials again.
     */
    default void disconnect(Nid peer, Fault why) {}

    /**
     * The host has lost this link's address. A link that cannot wait for its return calls {@link LinkHost#deviceLost}.
     */
    default void addressLost(String what) {}

    /**
     * Returns a count that changes when the peer's device acknowledges something, which tells a slow path from a dead
     * one. After the first call, the link splits large writes on a slow path, so that the count changes often.
     */
    default long progress(Nid peer) {
        return 0;
    }

    /** Makes {@link #progress} change soon if the path works, without any help from the peer's software. */
    default void probe(Nid peer) {}

    /**
     * Sends padding, the size of a message of this length or of a full packet, ahead of the next ping. The ping then
     * fails on a path that drops only long packets. Returns false if no connection can carry padding.
     */
    default boolean pad(Nid peer, int length) {
        return false;
    }

    /** Returns why there is no connection to a peer yet, to explain a time-out. Null if none is being set up. */
    @Nullable
    Fault waitReason(Nid peer);

    /** Returns what registers memory for this link, or null if it needs no registration. From any thread. */
    default @Nullable Registrar registrar() {
        return null;
    }

    /** Returns why this link cannot be dialled and the consequence, or null if it listens. From any thread. */
    default @Nullable String dialOnlyReason() {
        return null;
    }

    /** Returns whether messages to this link's own NID go through it, rather than through {@code lo}. */
    boolean carriesOwnTraffic();

    /** Returns the {@code lnd tunables} of {@code net show -v}, in order. */
    default Map<String, Object> tunables() {
        return Map.of();
    }

    /** Returns whether a peer is connected by a {@link PortRequest}, and so knows this link's whole NID. */
    default boolean knowsPorts(Nid peer) {
        return true;
    }

    /** Returns the peers that a client's link dials, or is connected to, as the plain NID of its address. */
    default List<Nid> plainNidUsers() {
        return List.of();
    }

    /** Returns the rows of {@code conn_list}. */
    List<Listing> connections();

    /** Returns the rows of {@code peer_list}. */
    List<Listing> peers();

    /**
     * Ends every connection and every message in either direction, whatever peers do, and then runs {@code done} on the
     * loop, within 2 seconds. By then nothing can touch a message's memory.
     */
    void close(Runnable done);

    /** Frees the rest, after {@link #close} is done or if the link was never started. Off the loop; may block. */
    default void dispose() {}
}
