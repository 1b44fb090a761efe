package io.jlnet.socket.internal.link;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.protocol.wire.ClientNids;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.handshake.AcceptingLink;
import io.jlnet.socket.internal.handshake.Acceptor;
import io.jlnet.socket.internal.handshake.HandshakeResult;
import io.jlnet.socket.internal.handshake.Identity;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.wire.ConnectionType;
import io.jlnet.socket.internal.wire.Hello;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One tcp interface. */
final class SocketLink implements Link, AcceptingLink {
    private static final Logger LOG = LoggerFactory.getLogger(SocketLink.class);
    private static final long MAX_SWEEP_PERIOD = TimeUnit.SECONDS.toNanos(5);
    /** A write of eight longer messages is already worth its system call. */
    private static final int MAX_BATCHED_PAYLOAD = 1024;

    private final LinkContext link;
    private final @Nullable Acceptor acceptor;
    private final @Nullable String dialOnlyReason;
    private final Runnable onDispose;
    private final Map<Nid, SocketPeer> peers = new HashMap<>();
    /** One timer for all peers, so that a message needs no timer of its own. */
    private final Timer sweep = new Timer(this::sweep);

    private @Nullable SocketPeer latest;
    private @Nullable Fault closed;

    SocketLink(LinkContext link, @Nullable Acceptor acceptor, @Nullable String dialOnlyReason, Runnable onDispose) {
        this.link = link;
        this.acceptor = acceptor;
        this.dialOnlyReason = dialOnlyReason;
        this.onDispose = onDispose;
    }

    @Override
    public void start() {
        if (acceptor != null) {
            acceptor.add(this);
        }
    }

    @Override
    public void send(Outbound message) {
        SocketPeer known = latest;
        // A peer that can send is in the table.
        if (known != null && known.nid.equals(message.peer) && known.set.canSend()) {
            known.send(message);
            return;
        }
        known = peers.get(message.peer);
        latest = known;
        Fault refusal = closed == null && known == null ? link.dialRefusal(message.peer) : closed;
        if (refusal != null) {
            message.failed(refusal, false);
        } else {
            (known != null ? known : peer(message.peer)).send(message);
        }
    }

    @Override
    public boolean batches(int payloadLength) {
        return payloadLength <= MAX_BATCHED_PAYLOAD;
    }

    private SocketPeer peer(Nid nid) {
        SocketPeer peer = peers.get(nid);
        if (peer == null) {
            peer = new SocketPeer(link, nid, this);
            peers.put(nid, peer);
            planSweep();
        }
        return peer;
    }

    /** Saves the responses to what a peer has just sent their look-up. */
    void expectSendsTo(SocketPeer peer) {
        if (latest != peer) {
            latest = peer;
        }
    }

    void retire(SocketPeer peer) {
        peers.remove(peer.nid, peer);
    }

    private void planSweep() {
        if (!sweep.isSet() && !peers.isEmpty()) {
            link.scheduler().schedule(sweep, Math.min(MAX_SWEEP_PERIOD, link.timeoutNanos() / 4));
        }
    }

    private void sweep() {
        planSweep();
        List.copyOf(peers.values()).forEach(SocketPeer::sweep);
    }

    @Override
    public boolean withdraw(Outbound message) {
        SocketPeer peer = peers.get(message.peer);
        return peer != null && peer.withdraw(message);
    }

    @Override
    public void disconnect(Nid nid, Fault why) {
        SocketPeer peer = peers.get(nid);
        if (peer != null) {
            peer.disconnect(why);
            link.sockets().releaseClosed();
        }
    }

    @Override
    public boolean pad(Nid nid, int length) {
        SocketPeer peer = peers.get(nid);
        return peer != null && peer.pad(length);
    }

    @Override
    public @Nullable Fault waitReason(Nid nid) {
        SocketPeer peer = peers.get(nid);
        return peer == null ? null : peer.waitReason();
    }

    @Override
    public boolean knowsPorts(Nid nid) {
        SocketPeer peer = peers.get(nid);
        return peer != null && peer.set.knowsPorts();
    }

    @Override
    public List<Nid> plainNidUsers() {
        return peers.values().stream()
                .filter(SocketPeer::usesPlainNid)
                .map(peer -> peer.nid)
                .sorted()
                .toList();
    }

    @Override
    public Identity identity() {
        return link.dial().self();
    }

    @Override
    public boolean allows(Endpoint from) {
        return link.allowed().test(Nid.of(from.address(), link.nid().net()));
    }

    @Override
    public Nid nameOfDialler(Hello hello, Endpoint from) {
        Nid claimed = hello.source();
        if (!claimed.net().equals(link.nid().net())
                || from.address().equals(claimed.inetAddress())
                || link.host().routesWith(claimed)) {
            return claimed;
        }
        // Behind NAT, two nodes can have one NID. The later one counts as a client, or each would evict the other.
        Nid asClient = ClientNids.of(claimed, hello.sourceIncarnation());
        SocketPeer holder = peers.get(claimed);
        boolean taken = claimed.equals(link.nid()) || (holder != null && holder.isHeldThroughNat(hello));
        return taken || peers.containsKey(asClient) ? asClient : claimed;
    }

    @Override
    public Decision decide(Nid claimed, boolean withPorts, Hello hello, ConnectionType type, Endpoint from) {
        // A hello can claim any NID, so the address that it came from must be allowed too. A client's own address may
        // be a private one behind NAT, and gains it nothing.
        if (!allows(from) || (!withPorts && !link.allowed().test(claimed))) {
            link.guards().deny(describe(claimed, from), "it is not on the allow-list");
            return Decision.FORBID;
        }
        SocketPeer peer = peers.get(claimed);
        if (peer != null && !claimed.isClient() && peer.rejectsSourceAddress(from)) {
            link.guards().deny(describe(claimed, from), "that NID is connected from its own address");
            return Decision.FORBID;
        }
        if (peer != null && !peer.admits(hello, type)) {
            return Decision.REFUSE;
        }
        boolean replaces = peer != null && peer.isOutdatedBy(hello);
        if (!replaces && link.guards().connectionRefusal(claimed) != null) {
            return Decision.FORBID;
        }
        return link.host().admits(claimed) ? Decision.ACCEPT : Decision.FORBID;
    }

    private static String describe(Nid claimed, Endpoint from) {
        return "a connection of " + claimed + " from " + from;
    }

    @Override
    public void adopt(HandshakeResult handshake) {
        try {
            if (link.dial().tos() >= 0) {
                handshake.stream().setTos(link.dial().tos());
            }
        } catch (IOException e) {
            link.guards().log.warn(LOG, "Cannot set the type of service towards {}", handshake.peer(), e);
        }
        peer(handshake.peer()).adopt(handshake);
    }

    @Override
    public void onBadHello() {
        link.host().protocolError();
    }

    @Override
    public @Nullable String dialOnlyReason() {
        return dialOnlyReason;
    }

    @Override
    public boolean carriesOwnTraffic() {
        return false;
    }

    @Override
    public Map<String, Object> tunables() {
        Map<String, Object> tunables = new LinkedHashMap<>();
        tunables.put("conns_per_peer", link.connsPerPeer());
        tunables.put("timeout", TimeUnit.NANOSECONDS.toSeconds(link.timeoutNanos()));
        tunables.put("tos", link.dial().tos());
        tunables.put("io_threads", link.ioThreads());
        return tunables;
    }

    @Override
    public List<Listing> connections() {
        List<Listing> rows = new ArrayList<>();
        for (SocketPeer peer : new TreeMap<>(peers).values()) {
            for (Connection connection : peer.set.all()) {
                rows.add(Listings.of(connection, peer, link.scheduler().now()));
            }
        }
        return rows;
    }

    @Override
    public List<Listing> peers() {
        return new TreeMap<>(peers)
                .values().stream().map(peer -> Listings.of(peer, link)).toList();
    }

    @Override
    public void close(Runnable done) {
        Fault why = new Fault(Reason.SHUT_DOWN, link.nid() + " has been shut down");
        closed = why;
        if (acceptor != null) {
            acceptor.remove(this);
        }
        List.copyOf(peers.values()).forEach(peer -> peer.close(why));
        peers.clear();
        link.scheduler().cancel(sweep);
        link.sockets().releaseClosed();
        link.scheduler().execute(done);
    }

    @Override
    public void dispose() {
        onDispose.run();
    }
}
