package io.jlnet.internal.driver;

import io.jlnet.lnet.Nid;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A link's callbacks to the engine. */
public interface LinkHost {
    InboundSource inboundsFrom(Nid sender);

    /**
     * Asked before a peer's connection is accepted. Returns false at {@link io.jlnet.lnet.Limit#PEERS}, and has then
     * counted and logged the refusal.
     */
    default boolean admits(Nid peer) {
        return true;
    }

    /** The first connection to a peer is up. The incarnation tells whether it has restarted. */
    void peerUp(Nid peer, long incarnation);

    /** The last connection to a peer has ended, or a dial failed and there is none. */
    void peerDown(Nid peer, Fault why);

    /** A peer broke the protocol, and lost its connection for it. */
    void protocolError();

    /** Returns how many ACKs and replies the node waits for. */
    default int awaitedResponses() {
        return 0;
    }

    /** Returns {@code conns_per_peer}: the link's initial value, unless it was changed at run time. */
    default int connsPerPeer(int atStart) {
        return atStart;
    }

    /** Returns how long a connection may go without progress: the node's default, unless the driver has its own. */
    default long timeoutNanos(long byDefault) {
        return byDefault;
    }

    /** Returns the node's random number for a {@link PortRequest}. It is never shown. */
    default long secret() {
        return 0;
    }

    /** Returns whether routed messages may pass between this node and a peer. Those can name only plain NIDs. */
    default boolean routesWith(Nid peer) {
        return false;
    }

    /**
     * Asks leave for a client's link to dial as the plain NID of its address. The callback gets null, or who has that
     * NID. It runs on the loop, perhaps before this returns. The leave lasts while {@link Link#plainNidUsers} names a
     * peer. After {@code BUSY}, another client has the NID: ask again in {@link PortRequest#TURN_NANOS}.
     */
    default void claimPlainNid(Consumer<@Nullable Fault> done) {
        done.accept(null);
    }

    /** The device's port went down or came back. */
    void setUp(boolean up);

    /**
     * The link has failed for good. The engine may close it from inside this call, and open a replacement. Until then
     * the link must still take calls, even once closed and disposed: it fails every send, and can be closed again.
     */
    default void deviceLost(String what) {
        setUp(false);
    }
}
