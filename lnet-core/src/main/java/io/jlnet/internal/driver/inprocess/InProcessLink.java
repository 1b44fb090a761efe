package io.jlnet.internal.driver.inprocess;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.DriverContext;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.driver.PortRequest;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One interface on a {@link Fabric}. A message is copied when it is sent, as a socket would. */
final class InProcessLink implements Link {
    private static final Fault CLOSED = new Fault(Reason.CONNECTION_LOST, "the node left the test network");

    /** The NID that peers know it by. */
    final Nid nid;

    /** The interface's NID. It differs where a client stands in for its address's plain NID. */
    private final Nid own;

    private final Fabric fabric;
    private final LinkHost host;
    private final Scheduler scheduler;
    private final Predicate<Nid> allowed;
    private final Map<Nid, InProcessLink> connected = new LinkedHashMap<>();
    private final IdentityHashMap<Inbound, ByteBuffer> held = new IdentityHashMap<>();
    private volatile long incarnation;
    private volatile boolean closed;

    InProcessLink(Fabric fabric, Nid nid, LinkHost host, DriverContext context) {
        this(fabric, nid, nid, host, context);
    }

    InProcessLink(Fabric fabric, Nid nid, Nid own, LinkHost host, DriverContext context) {
        this.own = own;
        this.fabric = fabric;
        this.nid = nid;
        this.host = host;
        this.scheduler = context.scheduler();
        this.allowed = context.settings().allowed();
    }

    @Override
    public void start() {
        incarnation = fabric.nextIncarnation();
        fabric.join(nid, this);
    }

    @Override
    public void send(Outbound message) {
        InProcessLink peer = fabric.find(message.peer);
        Fault refusal = refusal(message.peer, peer);
        if (refusal != null) {
            message.failed(refusal, false);
            return;
        }
        if (peer != null && !fabric.loses(nid, peer.nid)) {
            Header header = new Header();
            header.copyFrom(message.header);
            header.source = asOnTheWire(header.source, nid);
            header.destination = asOnTheWire(header.destination, peer.own);
            ByteBuffer payload = ByteBuffer.allocate(header.payloadLength);
            try {
                message.memory.copyTo(message.offset, payload, 0, header.payloadLength);
            } catch (RuntimeException e) {
                message.failed(Fault.ofMemory(e), false);
                return;
            }
            connect(peer);
            int resets = fabric.resets(nid, peer.nid);
            peer.post(() -> {
                if (resets == fabric.resets(nid, peer.nid)) {
                    peer.receive(this, header, payload);
                }
            });
        }
        message.sent();
    }

    /** A header has no room for a port, which only the connection's own ends get back. */
    private static Nid asOnTheWire(Nid named, Nid end) {
        return named.withoutPort().equals(end.withoutPort()) ? end : named.withoutPort();
    }

    boolean hasJoined() {
        return fabric.find(nid) == this;
    }

    List<Nid> connectedPeers() {
        return List.copyOf(connected.keySet());
    }

    boolean isConnectedTo(Nid peer) {
        return connected.containsKey(peer);
    }

    private @Nullable Fault refusal(Nid target, @Nullable InProcessLink peer) {
        if (!allowed.test(target)) {
            return Fault.notAllowed(target);
        }
        if (fabric.isCut(nid, target)) {
            return null;
        }
        Fault undialable = peer != null && isConnectedTo(target) ? null : PortRequest.dialRefusal(target);
        if (undialable != null) {
            return undialable;
        }
        if (peer == null) {
            return new Fault(Reason.NOT_LISTENING, "no node on the test network has " + target);
        }
        return peer.allowed.test(nid) ? null : new Fault(Reason.PEER_REFUSED, target + " does not allow this node");
    }

    /** From another node's loop. */
    private void post(Runnable arrival) {
        long delay = fabric.delayNanos();
        scheduler.execute(delay == 0 ? arrival : () -> scheduler.schedule(new Timer(arrival), delay));
    }

    private void connect(InProcessLink peer) {
        InProcessLink before = connected.get(peer.nid);
        if (before != peer && !peer.closed) {
            if (before != null) {
                lose(before, CLOSED);
            }
            connected.put(peer.nid, peer);
            host.peerUp(peer.nid, peer.incarnation);
        }
    }

    private void lose(InProcessLink peer, Fault why) {
        if (!closed && connected.remove(peer.nid, peer)) {
            host.peerDown(peer.nid, why);
        }
    }

    @Override
    public void disconnect(Nid target, Fault why) {
        InProcessLink peer = connected.get(target);
        if (peer != null) {
            fabric.reset(nid, target);
            peer.post(() -> peer.reset(this, new Fault(Reason.CONNECTION_LOST, nid + " reset the connection")));
            reset(peer, why);
        }
    }

    private void reset(InProcessLink peer, Fault why) {
        for (Inbound message : List.copyOf(held.keySet())) {
            if (message.sender.equals(peer.nid) && held.remove(message) != null) {
                message.finish(why);
            }
        }
        lose(peer, why);
    }

    private void receive(InProcessLink from, Header header, ByteBuffer payload) {
        if (closed) {
            from.post(() -> from.lose(this, CLOSED));
            return;
        }
        connect(from);
        Inbound message = host.inboundsFrom(from.nid).next();
        message.header.copyFrom(header);
        held.put(message, payload);
        Inbound.Verdict verdict = message.submit(this::deliver);
        if (verdict != Inbound.Verdict.LATER) {
            deliver(message, verdict);
        }
    }

    private void deliver(Inbound message, Inbound.Verdict verdict) {
        ByteBuffer payload = requireNonNull(held.remove(message));
        message.finish(verdict == Inbound.Verdict.ACCEPT ? message.store(0, payload, 0, message.length) : null);
    }

    @Override
    public boolean withdraw(Outbound message) {
        return false;
    }

    @Override
    public @Nullable Fault waitReason(Nid peer) {
        return fabric.isCut(nid, peer) ? new Fault(Reason.PEER_UNREACHABLE, "the test network is partitioned") : null;
    }

    @Override
    public boolean carriesOwnTraffic() {
        return false;
    }

    @Override
    public List<Listing> connections() {
        return connected.keySet().stream()
                .map(peer -> new Listing(peer.toString(), Map.of("peer", peer.toString()), Map.of()))
                .toList();
    }

    @Override
    public List<Listing> peers() {
        return connections();
    }

    @Override
    public void close(Runnable done) {
        closed = true;
        fabric.leave(nid, this);
        List.copyOf(held.keySet()).forEach(message -> message.finish(CLOSED));
        held.clear();
        connected.values().forEach(peer -> peer.post(() -> peer.lose(this, CLOSED)));
        done.run();
    }

    @Override
    public void dispose() {
        fabric.unbind(nid);
    }
}
