package io.jlnet.socket.internal.frames;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.Inbound.Verdict;
import io.jlnet.internal.driver.InboundSource;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.socket.internal.handshake.HandshakeResult;
import io.jlnet.socket.internal.wire.FrameHeader;
import io.jlnet.socket.internal.wire.Hello;
import io.jlnet.socket.internal.wire.WireException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Follows the frames in a connection's bytes, and hands their messages to the engine. It does no I/O. */
public final class FrameParser {
    /** What the parser asks of its connection. */
    public interface Owner {
        /** A zero-copy request has been read to its end. */
        void acknowledge(long cookie) throws WireException;

        /** The peer acknowledges a range of our zero-copy requests, both ends included. */
        void onAcknowledged(long first, long last) throws WireException;

        /**
         * A deferred verdict has come. This may be called from inside any other call, so {@link #parse} must run later.
         */
        void onVerdict();
    }

    private static final int USUAL_BATCH = 64;
    private static final int LARGEST_BATCH = 256;

    private final LinkHost host;
    private final InboundSource inbounds;
    private final Owner owner;
    private final Nid self;
    private final Nid peer;
    /** Our NID as the peer knows it, which differs behind NAT. */
    private final Nid alias;

    private final boolean anonymous;
    private final boolean swapped;
    private final boolean largeNids;
    /** What precedes each payload. */
    final int headersSize;
    /** Only version 2 has checksums. */
    private final @Nullable CRC32 sum;

    private final Inbound.Resumer resumer = this::resume;
    private @Nullable Inbound current;
    private boolean paused;
    private long cookie;
    private int checksum;
    private int payloadLength;
    private int storedLength;
    private int progress;
    private boolean readsDirectly;
    private boolean wasLent;
    private boolean isResponse;
    private boolean isAnswered;

    /** Why the sink could not take the payload, of which the rest is discarded. */
    private @Nullable Fault sinkFault;

    public FrameParser(HandshakeResult handshake, Nid self, LinkHost host, Owner owner) {
        this.host = host;
        this.owner = owner;
        this.self = self;
        this.peer = handshake.peer();
        this.inbounds = host.inboundsFrom(peer);
        this.anonymous = handshake.anonymous();
        this.alias = anonymous ? handshake.hello().destination() : self;
        this.swapped = handshake.swapped();
        this.largeNids = handshake.hasLargeNids();
        this.headersSize = FrameHeader.headersSize(largeNids);
        this.sum = handshake.hello().version() == Hello.V2 ? new CRC32() : null;
    }

    /** Consumes a little-endian buffer, up to its end, to headers that are incomplete, or to a pause. */
    void parse(ByteBuffer bytes) throws WireException {
        while (!paused) {
            Inbound message = current;
            if (!(message == null ? beginFrame(bytes) : takePayload(message, bytes))) {
                return;
            }
        }
    }

    private boolean beginFrame(ByteBuffer bytes) throws WireException {
        if (bytes.remaining() < FrameHeader.SIZE) {
            return false;
        }
        int at = bytes.position();
        int type = FrameHeader.type(bytes, at, swapped);
        if (type != FrameHeader.MESSAGE && type != FrameHeader.NOOP) {
            throw new WireException("a frame of the unknown type 0x" + Integer.toHexString(type));
        }
        int size = type == FrameHeader.NOOP ? FrameHeader.SIZE : headersSize;
        if (bytes.remaining() < size) {
            return false;
        }
        checkFrame(bytes, at, size);
        bytes.position(at + size);
        if (type == FrameHeader.NOOP) {
            verifySum();
        } else {
            beginMessage(bytes, at);
        }
        return true;
    }

    private void checkFrame(ByteBuffer bytes, int at, int size) throws WireException {
        long acknowledged = FrameHeader.ackCookie(bytes, at, swapped);
        if (acknowledged != 0 && (acknowledged != FrameHeader.KEEPALIVE || sum != null)) {
            takeAcknowledgement(
                    size == FrameHeader.SIZE ? FrameHeader.requestCookie(bytes, at, swapped) : 0, acknowledged);
        }
        checksum = FrameHeader.checksum(bytes, at, swapped);
        if (checksum != 0) {
            if (sum == null) {
                throw new WireException("a checksum, which only version 2 has");
            }
            FrameHeader.startSum(sum, bytes, at, size);
        }
    }

    /** A NOOP's two cookies are a range if they ascend, and otherwise two separate acknowledgements. */
    private void takeAcknowledgement(long other, long acknowledged) throws WireException {
        if (other > acknowledged) {
            owner.onAcknowledged(other, other);
        }
        owner.onAcknowledged(other == 0 || other > acknowledged ? acknowledged : other, acknowledged);
    }

    private void beginMessage(ByteBuffer bytes, int at) throws WireException {
        cookie = FrameHeader.requestCookie(bytes, at, swapped);
        if (cookie == FrameHeader.KEEPALIVE) {
            throw new WireException("a zero-copy request with the reserved cookie 1");
        }
        Inbound message = inbounds.next();
        current = message;
        Header header = message.header;
        boolean valid = largeNids
                ? header.decodeLarge(bytes, at + FrameHeader.SIZE, peer, alias)
                : header.decode(bytes, at + FrameHeader.SIZE, peer, alias);
        if (!valid) {
            throw new WireException("a message of an unknown type, an impossible length or with a malformed NID");
        }
        if (anonymous && header.destination == alias) {
            header.destination = self;
            header.destinationPid = Node.PID;
        }
        payloadLength = header.payloadLength;
        isResponse = header.type == MessageType.ACK || header.type == MessageType.REPLY;
        isAnswered = header.wantsAck();
        progress = 0;
        readsDirectly = checksum == 0;
        wasLent = false;
        sinkFault = null;
        paused = true;
        Verdict verdict = message.submit(resumer);
        if (verdict == Verdict.FATAL) {
            throw new WireException("a message for " + header.destination + " on a connection to " + self);
        }
        if (verdict != Verdict.LATER) {
            applyVerdict(message, verdict);
        }
    }

    private void resume(Inbound message, Verdict verdict) {
        applyVerdict(message, verdict);
        owner.onVerdict();
    }

    private void applyVerdict(Inbound message, Verdict verdict) {
        paused = false;
        storedLength = verdict == Verdict.ACCEPT ? Math.min(message.length, payloadLength) : 0;
    }

    /** Returns whether the message is complete. */
    private boolean takePayload(Inbound message, ByteBuffer bytes) throws WireException {
        int at = bytes.position();
        int count = Math.min(bytes.remaining(), payloadLength - progress);
        int stored = Math.min(count, storedLength - progress);
        if (stored > 0) {
            sinkFault = message.store(progress, bytes, at, stored);
            storedLength = sinkFault == null ? storedLength : 0;
        }
        if (checksum != 0) {
            FrameHeader.addToSum(requireNonNull(sum), bytes, at, count);
        }
        bytes.position(at + count);
        progress += count;
        if (progress < payloadLength) {
            return false;
        }
        verifySum();
        if (cookie != 0) {
            owner.acknowledge(cookie);
        }
        current = null;
        message.finish(sinkFault);
        return true;
    }

    private void verifySum() throws WireException {
        if (checksum != 0 && checksum != FrameHeader.valueOf(requireNonNull(sum))) {
            throw new WireException("a frame with a wrong checksum");
        }
    }

    /** Returns where the next bytes may be read to directly, or null if they must pass through {@link #parse}. */
    @Nullable
    ByteBuffer directWindow() {
        Inbound message = current;
        return message == null || !readsDirectly
                ? null
                : Staging.directWindow(
                        message.memory, message.offset + progress, storedLength - progress, Staging.LOOP_VIEW);
    }

    /** Returns whether much of a payload is still to be stored. If an I/O thread has given up, the loop reads the rest. */
    boolean isWorthLending() {
        return storedLength - progress >= Loan.MIN_PAYLOAD && current != null && !paused && readsDirectly && !wasLent;
    }

    void lendPayload(LentRead loan) {
        Inbound message = requireNonNull(current);
        wasLent = true;
        loan.lend(message.memory, message.offset + progress, storedLength - progress);
    }

    /** The rest of the payload is to be discarded. */
    void onSinkFailed(Fault why) {
        sinkFault = why;
        storedLength = 0;
    }

    /**
     * A read into the {@link #directWindow} has failed. Returns whether the sink may be the cause. If so the bytes are
     * still in the socket, and a retry by copying will show which side failed.
     */
    boolean fallBackToCopying() {
        readsDirectly = false;
        return requireNonNull(current).memory.isFileBacked();
    }

    /** Counts bytes that were read into the {@link #directWindow}, or by an I/O thread. */
    void stored(int count) {
        progress += count;
    }

    /** Returns how much payload of the current message has yet to come. */
    int payloadLeft() {
        return current == null ? 0 : payloadLength - progress;
    }

    /**
     * Returns how many frames like the last to read before their answers are sent. With two batches under way both ends
     * work in parallel, so the end that asks takes half of its responses at a time, and the other all that has come.
     */
    int framesPerTurn() {
        if (isResponse) {
            return Math.max(USUAL_BATCH / 2, Math.min(LARGEST_BATCH, (host.awaitedResponses() + 1) / 2));
        }
        return isAnswered ? LARGEST_BATCH : USUAL_BATCH;
    }

    /** Returns the size of the current message's frame, or else the last's. */
    int frameSize() {
        return headersSize + payloadLength;
    }

    /** Returns whether the current message, or else the last, is large enough to be read directly. */
    boolean isInBulk() {
        return storedLength >= Staging.MIN_DIRECT_RUN;
    }

    /** Returns whether the engine has deferred its verdict. */
    public boolean isPaused() {
        return paused;
    }

    /** Ends the message under way, if any. */
    public void abort(Fault why) {
        Inbound message = current;
        current = null;
        paused = true;
        if (message != null) {
            message.finish(why);
        }
    }
}
