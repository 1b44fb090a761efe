package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.matching.Descriptor;
import io.jlnet.internal.protocol.peers.PeerTable;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Stage;
import org.jspecify.annotations.Nullable;

/** A node's only {@link MatchEvent}: a view of the incoming message that a listener is being called for. */
final class ReusedMatchEvent implements MatchEvent {
    private final EventLoop loop;
    private final PeerTable peers;
    private @Nullable IncomingMessage current;

    ReusedMatchEvent(EventLoop loop, PeerTable peers) {
        this.loop = loop;
        this.peers = peers;
    }

    void pointAt(@Nullable IncomingMessage incoming) {
        current = incoming;
    }

    private IncomingMessage incoming() {
        IncomingMessage incoming = current;
        if (incoming == null || !loop.isCurrent()) {
            throw new IllegalStateException("an event is valid only during the listener's call; copy what you need");
        }
        return incoming;
    }

    @Override
    public MatchEntry entry() {
        return incoming().entry();
    }

    @Override
    public boolean isPut() {
        return incoming().header.type == MessageType.PUT;
    }

    @Override
    public @Nullable LnetException failure() {
        Fault why = incoming().failure;
        return why == null ? null : why.toException(Stage.SEND, source());
    }

    @Override
    public Nid initiator() {
        return peers.primaryOf(source());
    }

    @Override
    public boolean isFrom(Nid peer) {
        return peers.isSamePeer(peer, source());
    }

    Nid lastHop() {
        return incoming().sender;
    }

    @Override
    public Nid source() {
        return incoming().header.source;
    }

    @Override
    public int sourcePid() {
        return incoming().header.sourcePid;
    }

    @Override
    public Nid target() {
        return incoming().header.destination;
    }

    @Override
    public long matchBits() {
        return incoming().header.matchBits;
    }

    @Override
    public long headerData() {
        return incoming().header.headerData;
    }

    @Override
    public long offset() {
        return incoming().matchedOffset - incoming().entry().start();
    }

    @Override
    public long length() {
        return incoming().matchedLength;
    }

    @Override
    public long requestedLength() {
        return Descriptor.requestedLength(incoming().header);
    }

    @Override
    public long requestedOffset() {
        return Integer.toUnsignedLong(incoming().header.offset);
    }
}
