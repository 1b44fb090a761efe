package io.jlnet.internal.protocol.matching;

import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.protocol.peers.PeerTable;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.memory.Span;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;

/** What a match entry accepts, and the state of its memory descriptor. */
public abstract class Descriptor extends Linked<Descriptor> {
    protected static final int ANY_PID = -1;

    protected final Span span;
    protected int portal = -1;
    protected long matchBits;
    protected long ignoreBits;
    protected Nid peer = Nid.ANY;
    protected int peerPid = ANY_PID;
    protected int options;
    protected long threshold = -1;
    protected long maxSize;

    private long requestsLeft;
    private long nextOffset;

    protected Descriptor(Span span) {
        this.span = span;
    }

    @SuppressWarnings("EnumOrdinal") // The mask never leaves this object.
    protected static int bit(MatchOption option) {
        return 1 << option.ordinal();
    }

    public final boolean has(MatchOption option) {
        return (options & bit(option)) != 0;
    }

    /** Resets the threshold and the local offset. */
    final void rewind() {
        requestsLeft = threshold;
        nextOffset = 0;
    }

    public final boolean isUsedUp() {
        return requestsLeft == 0 || (maxSize > 0 && span.length() - nextOffset < maxSize);
    }

    final boolean accepts(Header request, PeerTable peers) {
        return ((request.matchBits ^ matchBits) & ~ignoreBits) == 0
                && has(request.type == MessageType.PUT ? MatchOption.PUT : MatchOption.GET)
                && !isUsedUp()
                && (peerPid == ANY_PID || peerPid == request.sourcePid)
                && (peer == Nid.ANY || peers.isSamePeer(peer, request.source));
    }

    /** Assigns an accepted request its range of the buffer, or returns false if it does not fit. */
    public final boolean place(Inbound request) {
        long wanted = requestedLength(request.header);
        long start = has(MatchOption.REMOTE_OFFSET) ? Integer.toUnsignedLong(request.header.offset) : nextOffset;
        long room = Math.min(span.length() - start, maxSize > 0 ? Math.min(maxSize, Node.MTU) : Node.MTU);
        if (room < 0 || (wanted > room && !has(MatchOption.TRUNCATE))) {
            return false;
        }
        request.memory = span.memory();
        request.offset = span.offset() + start;
        request.length = (int) Math.min(wanted, room);
        nextOffset = start + request.length;
        if (requestsLeft > 0) {
            requestsLeft--;
        }
        return true;
    }

    public static long requestedLength(Header request) {
        return request.type == MessageType.PUT ? request.payloadLength : Integer.toUnsignedLong(request.length);
    }
}
