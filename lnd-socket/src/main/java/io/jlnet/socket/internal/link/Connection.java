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

/** One agreed connection: when it reads and writes, and why it ends. */
final class Connection implements Stream.Handler, FrameParser.Owner {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    final HandshakeResult agreement;
    final FrameReader reader;
    final FrameWriter writer;
    final @Nullable ZeroCopySends zeroCopy;
    final long openedAt;

    private final LinkContext link;
    private final Scheduler scheduler;
    private final SocketPeer peer;
    private final Stream stream;
    private final FrameParser parser;
    private final Task flush = new Task(this::flush);
    private final Task resume = new Task(this::resume);
    private final Runnable flushInNextStep = this::flushSoon;
    /** The socket is full, or this connection has had its turn in this step. */
    private boolean flushIsComing;

    private boolean closed;
    private long lastRead;
    /** When bytes last left, or began to wait. */
    private long lastWrite;

    Connection(LinkContext link, SocketPeer peer, HandshakeResult agreement) {
        this.link = link;
        this.scheduler = link.scheduler();
        this.peer = peer;
        this.agreement = agreement;
        this.stream = agreement.stream();
        this.parser = new FrameParser(agreement, link.nid(), link.host(), this);
        this.reader = new FrameReader(stream, link.staging(), parser);
        // Only the other end of a BULK_OUT is sure to have a way for acknowledgements, and one that we always read.
        this.zeroCopy =
                agreement.type() == ConnectionType.BULK_OUT && agreement.hello().version() != Hello.V2
                        ? new ZeroCopySends(peer::nextCookie, scheduler::now)
                        : null;
        this.writer = new FrameWriter(stream, link.staging(), agreement.hasLargeNids(), zeroCopy);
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
        return agreement.type();
    }

    void send(Outbound message) {
        if (message.header.hasLargeNid() && !agreement.hasLargeNids()) {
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
                        + agreement.hello().version()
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
        if (!flushIsComing) {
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

    void flush() {
        if (closed || scheduler.hasFailed()) {
            return;
        }
        flushIsComing = true;
        try {
            long before = writer.bytesWritten();
            boolean full = !writer.write();
            if (writer.bytesWritten() != before) {
                lastWrite = scheduler.now();
            }
            stream.watchWrites(full);
            flushIsComing = full || writer.queuedBytes() > 0;
            if (flushIsComing && !full) {
                scheduler.execute(flushInNextStep);
            }
        } catch (IOException | RuntimeException e) {
            fail(e);
        }
    }

    @Override
    public void onReadable() {
        try {
            long before = reader.bytesRead();
            boolean open = reader.read();
            if (reader.bytesRead() != before) {
                lastRead = scheduler.now();
            }
            if (!open) {
                String where = reader.isInFrame() ? " in the middle of a message" : "";
                peer.onLost(this, new Fault(Reason.CONNECTION_LOST, peer.nid + " closed the connection" + where));
            } else if (parser.isPaused()) {
                stream.watchReads(false);
            }
        } catch (IOException | RuntimeException e) {
            fail(e);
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
        // The wait was ours, not the peer's.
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

    /** Returns how the peer has kept this connection waiting for too long, if it has. */
    @Nullable
    Fault stall() {
        long now = scheduler.now();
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

    /** Ends its messages, so it must be out of its peer's set by now. */
    void close(Fault why) {
        link.guards().countConnections(closed ? 0 : -1);
        closed = true;
        if (zeroCopy != null && zeroCopy.isUnderWay()) {
            // The file is the caller's again, and what it writes there next must not leave.
            stream.discardOnClose();
        }
        stream.close();
        parser.abort(why);
        writer.abort(why);
    }
}
