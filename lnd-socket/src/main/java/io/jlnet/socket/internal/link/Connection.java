package io.jlnet.socket.internal.link;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.internal.runtime.loop.Task;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.frames.FrameParser;
import io.jlnet.socket.internal.frames.FrameReader;
import io.jlnet.socket.internal.frames.FrameWriter;
import io.jlnet.socket.internal.frames.Lending;
import io.jlnet.socket.internal.frames.ZeroCopySends;
import io.jlnet.socket.internal.handshake.HandshakeResult;
import io.jlnet.socket.internal.sockets.Stream;
import io.jlnet.socket.internal.wire.ConnectionType;
import io.jlnet.socket.internal.wire.Hello;
import io.jlnet.socket.internal.wire.WireException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One established connection: its reads and writes, time-outs and closing. */
final class Connection implements Stream.Handler, FrameParser.Owner {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    final HandshakeResult handshake;
    final FrameReader reader;
    final FrameWriter writer;
    final @Nullable ZeroCopySends zeroCopy;
    final long openedAt;

    private final LinkContext link;
    private final Scheduler scheduler;
    private final SocketPeer peer;
    private final Stream stream;
    private final FrameParser parser;
    private final Task flush = new Task() {
        @Override
        protected void run() {
            flush();
        }
    };
    private final Task resume = Task.of(this::resume);
    private final Runnable flushInNextStep = this::flushSoon;
    /** The socket is full, or this connection has used its write budget for this step. */
    private boolean flushPending;

    private boolean closed;
    private long lastRead;
    /** When bytes were last written, or were queued on an empty queue. */
    private long lastWrite;

    Connection(LinkContext link, SocketPeer peer, HandshakeResult handshake) {
        this.link = link;
        this.scheduler = link.scheduler();
        this.peer = peer;
        this.handshake = handshake;
        this.stream = handshake.stream();
        this.parser = new FrameParser(handshake, link.nid(), link.host(), this);
        this.reader = new FrameReader(
                stream, link.staging(), parser, link.lends() ? new Lending(scheduler, this::onLentRead) : null);
        // Only on BULK_OUT is the peer sure to have a connection for acknowledgements that we always read.
        this.zeroCopy =
                handshake.type() == ConnectionType.BULK_OUT && handshake.hello().version() != Hello.V2
                        ? new ZeroCopySends(peer::nextCookie, scheduler::now)
                        : null;
        this.writer = new FrameWriter(
                stream,
                link.staging(),
                handshake.hasLargeNids(),
                zeroCopy,
                link.lends() ? new Lending(scheduler, this::onLentWrite) : null);
        this.openedAt = scheduler.now();
        this.lastRead = openedAt;
        this.lastWrite = openedAt;
    }

    void start() {
        link.guards().countConnections(1);
        stream.setHandler(this);
        stream.watchReads(true);
    }

    ConnectionType type() {
        return handshake.type();
    }

    void send(Outbound message) {
        if (message.header.hasLargeNid() && !handshake.hasLargeNids()) {
            message.failed(cannotCarry(message.header), false);
            return;
        }
        expectOutput();
        writer.add(message);
    }

    private Fault cannotCarry(Header header) {
        return Fault.ofLargeNid(
                "a message from " + header.source + " to " + header.destination + " cannot go through " + peer.nid
                        + ": the connection is in protocol version "
                        + handshake.hello().version()
                        + ", which has no room for an IPv6 NID");
    }

    void sendNoop(long cookie) {
        expectOutput();
        writer.addNoop(cookie);
    }

    private void expectOutput() {
        if (writer.queuedBytes() == 0) {
            lastWrite = scheduler.now();
        }
        if (!flushPending && !flush.isQueued()) {
            flushSoon();
        }
    }

    private void flushSoon() {
        scheduler.atEndOfStep(flush);
    }

    @Override
    public void onWritable() {
        flushSoon();
    }

    private void onLentWrite() {
        if (!closed) {
            peer.onBulk(this);
            flush();
        }
    }

    /** Writes what the socket takes now, before the link closes. */
    void flushLast() {
        writer.endLending();
        flush();
    }

    private void flush() {
        if (closed || scheduler.hasFailed()) {
            return;
        }
        flushPending = true;
        try {
            long before = writer.bytesWritten();
            boolean full = !writer.write();
            if (writer.bytesWritten() != before) {
                lastWrite = scheduler.now();
            }
            stream.watchWrites(full);
            flushPending = full || (writer.queuedBytes() > 0 && !writer.isLent());
            if (flushPending && !full) {
                scheduler.execute(flushInNextStep);
            }
        } catch (IOException | RuntimeException e) {
            fail(e);
        }
    }

    @Override
    public void onReadable() {
        peer.beforeRead();
        try {
            long before = reader.bytesRead();
            boolean open = reader.read();
            if (reader.bytesRead() != before) {
                lastRead = scheduler.now();
            }
            if (!open) {
                String where = reader.isInFrame() ? " in the middle of a message" : "";
                peer.onLost(this, new Fault(Reason.CONNECTION_LOST, peer.nid + " closed the connection" + where));
            } else if (parser.isPaused() || reader.isLent()) {
                stream.watchReads(false);
            }
        } catch (IOException | RuntimeException e) {
            fail(e);
        }
    }

    private void onLentRead() {
        if (reader.isLent()) {
            peer.onBulk(this);
            onReadable();
            stream.watchReads(!parser.isPaused() && !reader.isLent());
        }
    }

    @Override
    public void acknowledge(long cookie) throws WireException {
        peer.acknowledge(cookie, this);
    }

    @Override
    public void onAcknowledged(long first, long last) throws WireException {
        peer.onAcknowledged(first, last);
    }

    @Override
    public void onVerdict() {
        // We had paused reading, so that time does not count against the peer.
        lastRead = scheduler.now();
        scheduler.atEndOfStep(resume);
    }

    private void resume() {
        if (closed) {
            return;
        }
        try {
            reader.resume();
            stream.watchReads(!parser.isPaused());
        } catch (IOException | RuntimeException e) {
            fail(e);
        }
    }

    private void fail(Throwable cause) {
        String what = String.valueOf(cause.getMessage());
        if (cause instanceof WireException) {
            link.host().protocolError();
            link.guards().malformed(peer.nid, "it sent " + what);
            peer.dropConnections(new Fault(Reason.PROTOCOL_ERROR, peer.nid + " sent " + what));
        } else if (cause instanceof IOException) {
            peer.onLost(this, new Fault(Reason.CONNECTION_LOST, "the connection to " + peer.nid + " broke: " + what));
        } else {
            link.guards().log.warn(LOG, "Closing a connection to {}", peer.nid, cause);
            peer.onLost(
                    this,
                    new Fault(Reason.SYSTEM_ERROR, "cannot move a message to or from " + peer.nid + ": " + cause));
        }
    }

    /** Returns the fault if the peer has stalled this connection past the time-out, and otherwise null. */
    @Nullable
    Fault stall() {
        long now = scheduler.now();
        lastRead = reader.progressSince(lastRead);
        lastWrite = writer.progressSince(lastWrite);
        if (writer.queuedBytes() > 0 && now - lastWrite >= link.timeoutNanos()) {
            return timedOut(" has taken none of our bytes for ");
        }
        if (zeroCopy != null && zeroCopy.stalledNanos() >= link.timeoutNanos()) {
            return timedOut(" has not acknowledged a zero-copy send for ");
        }
        if (reader.isInFrame() && !parser.isPaused() && now - lastRead >= link.timeoutNanos()) {
            return timedOut(" has left a message unfinished for ");
        }
        return null;
    }

    private Fault timedOut(String what) {
        return new Fault(Reason.TIMED_OUT, peer.nid + what + Timeouts.describe(link.timeoutNanos()));
    }

    long quietNanos() {
        return Math.min(scheduler.now() - lastRead, scheduler.now() - lastWrite);
    }

    boolean isPaused() {
        return parser.isPaused();
    }

    /** Fails its messages, so the caller must first remove it from the peer's set. */
    void close(Fault why) {
        link.guards().countConnections(closed ? 0 : -1);
        closed = true;
        reader.endLending();
        writer.endLending();
        if (zeroCopy != null && zeroCopy.isUnderWay()) {
            // The caller gets its file back now, and what it writes there next must not be sent.
            stream.discardOnClose();
        }
        stream.close();
        parser.abort(why);
        writer.abort(why);
    }
}
