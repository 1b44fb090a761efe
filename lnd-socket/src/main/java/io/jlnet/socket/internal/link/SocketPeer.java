package io.jlnet.socket.internal.link;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.handshake.HandshakeResult;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.wire.ConnectionType;
import io.jlnet.socket.internal.wire.FrameHeader;
import io.jlnet.socket.internal.wire.Hello;
import io.jlnet.socket.internal.wire.WireException;
import java.net.InetAddress;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One NID that a link is connected to or dialling. If one connection fails all are closed, as in the kernel.
 *
 * <p>In version 4, a kernel fails an assertion if its last connection closes while a frame waits for one of another
 * type. So we give it nothing to answer while we dial the set, and close a partial set before its keepalive is due.
 */
final class SocketPeer {
    /** The limit of a kernel's counter, and so the largest {@code conns_per_peer} of its module. */
    static final int MAX_OF_A_TYPE = 255;

    /** After so many bytes on one connection, further ones are worth their descriptors. */
    static final int MUCH_BULK = 32 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(SocketPeer.class);
    private static final int MAX_QUEUED_ACKS = 1 << 16;
    /** Fills a jumbo frame. */
    private static final int MAX_PADDING = 9216;

    private static final long KEEPALIVE = TimeUnit.SECONDS.toNanos(30);
    /** After one connection has ended, how long the others may still deliver what the peer sent before. */
    private static final long DRAIN_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    /** How long messages wait for the rest of a version 4 set. */
    private static final long MAX_HOLD = TimeUnit.SECONDS.toNanos(1);
    /** Even with the sweep period added, this is well below {@link #KEEPALIVE}. */
    private static final long MAX_PARTIAL = TimeUnit.SECONDS.toNanos(10);

    final Nid nid;
    final ConnectionSet set = new ConnectionSet();

    private final LinkContext link;
    private final SocketLink owner;
    private final Dialer dialer;
    private final LinkedQueue<Outbound> waiting = new LinkedQueue<>();
    private final Timer ending = new Timer(this::finishEnding);
    private final Timer hold = new Timer(this::sendWaiting);
    private @Nullable Fault lastFault;
    private long since;
    private long lastCookie = FrameHeader.KEEPALIVE;
    private boolean inBulk;

    SocketPeer(LinkContext link, Nid nid, SocketLink owner) {
        this.link = link;
        this.nid = nid;
        this.owner = owner;
        this.dialer = new Dialer(link, this, set);
        this.since = link.scheduler().now();
    }

    void send(Outbound message) {
        Connection connection = hold.isSet()
                ? null
                : set.forPayload(message.header.payloadLength, link.scheduler().now());
        if (connection != null) {
            connection.send(message);
        } else {
            message.linkDeadline = link.scheduler().now() + link.timeoutNanos();
            waiting.add(message);
            if (!hold.isSet()) {
                dialer.requestConnection();
            }
        }
    }

    /** Sends the messages held for the rest of the set, since the dialler has finished or failed. */
    void endHold() {
        if (hold.isSet()) {
            link.scheduler().cancel(hold);
            sendWaiting();
        }
    }

    private void sendWaiting() {
        for (Outbound message; !hold.isSet() && set.canSend() && (message = waiting.poll()) != null; ) {
            send(message);
        }
    }

    void beforeRead() {
        owner.expectSendsTo(this);
    }

    /** An I/O thread has moved a payload. The side that has dialled the set decides on its size. */
    void onBulk(Connection connection) {
        if (!inBulk
                && connection.reader.bytesRead() + connection.writer.bytesWritten() >= MUCH_BULK
                && set.canSend()
                && set.all().get(0).handshake.dialled()) {
            inBulk = true;
            if (link.connsPerPeer(true) > link.connsPerPeer(false)) {
                dialer.requestConnection();
            }
        }
    }

    boolean isInBulk() {
        return inBulk;
    }

    boolean withdraw(Outbound message) {
        for (Connection connection : set.all()) {
            if (connection.writer.withdraw(message)) {
                return true;
            }
        }
        return waiting.remove(message);
    }

    void acknowledge(long cookie, Connection arrivedOn) throws WireException {
        Connection connection = Objects.requireNonNullElse(set.forAck(), arrivedOn);
        if (connection.writer.queuedNoops() >= MAX_QUEUED_ACKS) {
            throw new WireException("zero-copy requests without reading their acknowledgements");
        }
        connection.sendNoop(cookie);
    }

    long nextCookie() {
        return ++lastCookie;
    }

    /** Acknowledgements may come on any connection, even after the one that carried the message has closed. */
    void onAcknowledged(long first, long last) throws WireException {
        if (first <= FrameHeader.KEEPALIVE || last > lastCookie) {
            throw new WireException("a zero-copy acknowledgement that we did not ask for");
        }
        for (Connection connection : set.all()) {
            connection.writer.onAcknowledged(first, last);
        }
    }

    /** See {@link io.jlnet.internal.driver.Link#pad}. The filler is keepalives, which version 2 lacks. */
    boolean pad(int length) {
        Connection control = set.forControl();
        if (control == null || control.handshake.hello().version() == Hello.V2) {
            return false;
        }
        int wanted = Math.min(MAX_PADDING, length + FrameHeader.MAX_HEADERS_SIZE);
        for (Connection each : set.allForControl()) {
            while (each.writer.queuedNoops() * FrameHeader.SIZE < wanted) {
                each.sendNoop(FrameHeader.KEEPALIVE);
            }
        }
        return true;
    }

    /** Returns whether a connection that the peer has dialled is to be accepted. */
    boolean admits(Hello hello, ConnectionType type) {
        return !dialer.winsRace() && (isOutdatedBy(hello) || set.count(type) < MAX_OF_A_TYPE);
    }

    boolean isOutdatedBy(Hello hello) {
        return outdatedBy(hello) != null;
    }

    /** Returns whether another process than the hello's is connected under this NID, from behind NAT. */
    boolean isHeldThroughNat(Hello hello) {
        return set.canSend()
                && set.all().get(0).handshake.hello().sourceIncarnation() != hello.sourceIncarnation()
                && !set.all().get(0).handshake.stream().remote().address().equals(nid.inetAddress());
    }

    /** Returns whether the peer is connected from its NID's own address, and the caller has another address. */
    boolean rejectsSourceAddress(Endpoint caller) {
        InetAddress own = nid.inetAddress();
        return !isEnding()
                && !caller.address().equals(own)
                && set.all().stream()
                        .anyMatch(each ->
                                each.handshake.stream().remote().address().equals(own));
    }

    /** Returns why a new connection with this hello must replace the present ones, or null. */
    private @Nullable Fault outdatedBy(Hello hello) {
        if (set.isEmpty()) {
            return null;
        }
        Hello known = set.all().get(0).handshake.hello();
        if (known.sourceIncarnation() != hello.sourceIncarnation() || known.sourcePid() != hello.sourcePid()) {
            return new Fault(Reason.PEER_RESTARTED, nid + " has restarted");
        }
        if (known.version() != hello.version()) {
            return new Fault(Reason.CONNECTION_LOST, nid + " has changed to protocol version " + hello.version());
        }
        return isEnding() ? lastFault : null;
    }

    void adopt(HandshakeResult handshake) {
        Fault outdated = outdatedBy(handshake.hello());
        if (outdated != null) {
            dropConnections(outdated);
        }
        boolean first = set.isEmpty();
        Connection connection = new Connection(link, this, handshake);
        set.add(connection);
        connection.start();
        if (!handshake.dialled()) {
            dialer.onAccepted();
        } else if (first && set.isPartial()) {
            link.scheduler().schedule(hold, MAX_HOLD);
        }
        sendWaiting();
        if (first) {
            since = link.scheduler().now();
            link.host().peerUp(nid, handshake.hello().sourceIncarnation());
        }
    }

    /** One connection has failed or was closed by the peer. */
    void onLost(Connection connection, Fault why) {
        // A kernel that finds it has dialled one too many closes just that one, straight after the hello.
        boolean surplus = !connection.handshake.dialled()
                && connection.reader.bytesRead() == 0
                && set.count(connection.type()) > 1;
        if (!surplus && !isEnding()) {
            lastFault = why;
            set.seal();
            dialer.stop();
            link.scheduler().schedule(ending, DRAIN_NANOS);
        }
        if (set.all().size() == 1) {
            finishEnding();
        } else {
            set.remove(connection);
            connection.close(why);
        }
    }

    boolean isEnding() {
        return ending.isSet();
    }

    private void finishEnding() {
        dropConnections(requireNonNull(lastFault));
    }

    void dropConnections(Fault why) {
        link.guards().log.debug(LOG, "{} lost its connections to {}: {}", link.nid(), nid, why.detail());
        boolean held = hold.isSet();
        List<Connection> dropped = detach(why);
        dialer.onSetLost(ageNanos());
        since = link.scheduler().now();
        if (held) {
            // Fail the held messages, or we would redial without a pause a peer that closes each set at once.
            failWaiting(why, dropped);
        } else {
            dropped.forEach(connection -> connection.close(why));
        }
        link.host().peerDown(nid, why);
    }

    /**
     * Disconnects the peer. Unsent socket data is discarded, so that it cannot arrive after a resend on another rail.
     */
    void disconnect(Fault why) {
        List<Connection> dropped = detach(why);
        boolean dialling = dialer.abandon();
        since = link.scheduler().now();
        dropped.forEach(connection -> connection.handshake.stream().discardOnClose());
        failWaiting(why, dropped);
        if (dialling || !dropped.isEmpty()) {
            link.host().peerDown(nid, why);
        }
    }

    /** Empties the set. Call it before failing any message, since the engine may then send more. */
    private List<Connection> detach(Fault why) {
        List<Connection> all = set.all();
        set.clear();
        inBulk = false;
        lastFault = why;
        link.scheduler().cancel(ending);
        link.scheduler().cancel(hold);
        return all;
    }

    /** Fails the messages that wait now. Any that the engine sends in response get a new dial. */
    void failWaiting(Fault why) {
        failWaiting(why, List.of());
    }

    private void failWaiting(Fault why, List<Connection> dropped) {
        lastFault = why;
        LinkedQueue<Outbound> failed = new LinkedQueue<>();
        for (Outbound message; (message = waiting.poll()) != null; ) {
            failed.add(message);
        }
        dropped.forEach(connection -> connection.close(why));
        for (Outbound message; (message = failed.poll()) != null; ) {
            message.failed(why, false);
        }
    }

    /** Applies the time-outs, and sends keepalives to an idle peer. */
    void sweep() {
        long now = link.scheduler().now();
        for (Outbound message; (message = waiting.peek()) != null && now - message.linkDeadline >= 0; ) {
            waiting.remove(message);
            message.failed(dialer.waitReason(), false);
        }
        if (set.isPartial() && !isEnding() && ageNanos() >= MAX_PARTIAL) {
            dropConnections(new Fault(
                    Reason.CONNECTION_LOST,
                    "protocol version 4 needs a connection of each of three types, and some to " + nid
                            + " could not be made; check max_connections and the firewalls on both sides"));
            return;
        }
        boolean quiet = true;
        for (Connection connection : set.all()) {
            Fault stall = connection.stall();
            if (stall != null) {
                link.guards().stalled(stall.detail());
                dropConnections(stall);
                return;
            }
            connection.reader.trim();
            quiet &= connection.quietNanos() >= KEEPALIVE;
        }
        // TCP's own keepalive finds a dead host sooner than a write does, but only on a socket with nothing in flight.
        Connection carrier = quiet && set.all().size() > 1 ? set.forAck() : null;
        if (carrier != null && carrier.handshake.hello().version() != Hello.V2) {
            carrier.sendNoop(FrameHeader.KEEPALIVE);
        }
    }

    void retireIfIdle() {
        if (set.isEmpty() && waiting.isEmpty()) {
            owner.retire(this);
        }
    }

    /** Closes with the link. What the sockets accept without blocking is still sent. */
    void close(Fault why) {
        set.all().forEach(Connection::flushLast);
        List<Connection> dropped = detach(why);
        dialer.stop();
        failWaiting(why, dropped);
        if (!dropped.isEmpty()) {
            link.host().peerDown(nid, why);
        }
    }

    @Nullable
    Fault waitReason() {
        return set.canSend() ? null : isEnding() ? lastFault : dialer.waitReason();
    }

    boolean usesPlainNid() {
        return dialer.usesPlainNid();
    }

    boolean hasWaiting() {
        return !waiting.isEmpty();
    }

    int waitingCount() {
        return waiting.size();
    }

    @Nullable
    Fault lastFault() {
        return lastFault;
    }

    /** Returns the time since it became connected, or since it became disconnected. */
    long ageNanos() {
        return link.scheduler().now() - since;
    }
}
