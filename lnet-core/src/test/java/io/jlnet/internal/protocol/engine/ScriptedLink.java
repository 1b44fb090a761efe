package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.Inbound.Verdict;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.runtime.loop.Poller;
import io.jlnet.internal.runtime.memory.Registrar;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** An in-memory link that a test can stop at each stage of a message. Headers cross it in their wire form. */
final class ScriptedLink implements Link, Poller {
    record Frame(Nid sender, ByteBuffer header, ByteBuffer payload) {}

    final LocalInterface host;
    final Nid nid;

    /** Nothing of these has left. */
    final ArrayDeque<Outbound> waiting = new ArrayDeque<>();

    /** These have left, but the link has not said so. */
    final ArrayDeque<Outbound> leaving = new ArrayDeque<>();

    final ArrayDeque<Frame> incoming = new ArrayDeque<>();
    final List<Header> sent = new ArrayList<>();
    final List<Verdict> verdicts = new ArrayList<>();
    final Set<Nid> connected = new LinkedHashSet<>();

    /** These wait, with nothing of them sent, for a severed rail. */
    final List<Outbound> stuck = new ArrayList<>();

    int disconnects;
    int throwsLeft;
    boolean confirmsProds;
    private long prods;
    boolean holdSends;
    boolean batches;
    boolean holdCompletions;
    boolean holdIncoming;
    boolean holdPayloads;
    boolean sendAtOnce;
    Fault failAtOnce;
    Fault obstacle;
    String dialOnly;
    Runnable afterResume = () -> {};

    private final Fabric fabric;
    final long incarnation;
    private final Map<Inbound, Frame> unfinished = new LinkedHashMap<>();
    private final ArrayDeque<Inbound> accepted = new ArrayDeque<>();
    private final ArrayDeque<Runnable> news = new ArrayDeque<>();

    ScriptedLink(Fabric fabric, LocalInterface host) {
        this.fabric = fabric;
        this.host = host;
        this.nid = host.nid;
        this.incarnation = ++fabric.incarnations;
    }

    @Override
    public boolean batches(int payloadLength) {
        return batches && payloadLength <= 1024;
    }

    @Override
    public void start() {
        fabric.links.put(nid, this);
    }

    @Override
    public void send(Outbound message) {
        if (throwsLeft > 0) {
            throwsLeft--;
            throw new IllegalStateException("expected by the test");
        } else if (failAtOnce != null) {
            message.failed(failAtOnce, false);
        } else if (sendAtOnce && waiting.isEmpty()) {
            transmit(message);
        } else {
            waiting.add(message);
        }
    }

    @Override
    public int poll() {
        int work = 0;
        for (; !news.isEmpty(); work++) {
            news.remove().run();
        }
        if (!stuck.isEmpty()) {
            stuck.removeIf(message -> !isSevered(message.peer) && waiting.add(message));
        }
        for (; !holdSends && !waiting.isEmpty(); work++) {
            transmit(waiting.remove());
        }
        for (; !holdCompletions && !leaving.isEmpty(); work++) {
            leaving.remove().sent();
        }
        for (; !holdIncoming && !incoming.isEmpty(); work++) {
            receive(incoming.remove());
        }
        for (; !holdPayloads && !accepted.isEmpty(); work++) {
            Inbound arrival = accepted.remove();
            arrival.memory.copyFrom(arrival.offset, unfinished.remove(arrival).payload, 0, arrival.length);
            arrival.finish(null);
        }
        return work;
    }

    @Override
    public long progress(Nid peer) {
        return prods;
    }

    @Override
    public void probe(Nid peer) {
        prods += confirmsProds && !isSevered(peer) ? 1 : 0;
    }

    private boolean isSevered(Nid peer) {
        return fabric.severed.contains(nid) || fabric.severed.contains(peer);
    }

    @Override
    public void disconnect(Nid peer, Fault why) {
        disconnects++;
        for (Collection<Outbound> queue : List.of(stuck, waiting, leaving)) {
            for (Outbound message : List.copyOf(queue)) {
                if (message.peer.equals(peer) && queue.remove(message)) {
                    message.failed(why, queue == leaving);
                }
            }
        }
        ScriptedLink other = fabric.links.get(peer);
        if (other != null && !isSevered(peer)) {
            other.cut(nid, Fabric.LOST);
        }
        cut(peer, why);
    }

    void transmit(Outbound message) {
        if (isSevered(message.peer)) {
            stuck.add(message);
            return;
        }
        ScriptedLink other = fabric.links.get(message.peer);
        if (other == null) {
            Nid peer = message.peer;
            message.failed(Fabric.REFUSED, false);
            host.peerDown(peer, Fabric.REFUSED);
            return;
        }
        if (!connected.contains(other.nid) || !other.connected.contains(nid)) {
            connected.add(other.nid);
            other.connected.add(nid);
            other.news.add(() -> other.host.peerUp(nid, incarnation));
            news.add(() -> host.peerUp(other.nid, other.incarnation));
        }
        ByteBuffer payload = ByteBuffer.allocate(message.header.payloadLength);
        message.memory.copyTo(message.offset, payload, 0, payload.capacity());
        other.inject(nid, message.header, payload);
        sent.add(new Header());
        sent.get(sent.size() - 1).copyFrom(message.header);
        if (holdCompletions) {
            leaving.add(message);
        } else {
            message.sent();
        }
    }

    void inject(Nid sender, Header header, ByteBuffer payload) {
        ByteBuffer wire = ByteBuffer.allocate(Header.SIZE).order(ByteOrder.LITTLE_ENDIAN);
        header.payloadLength = payload.capacity();
        header.encode(wire, 0);
        incoming.add(new Frame(sender, wire, payload));
    }

    /** Brings a message as if from the wire, and returns the verdict on it. */
    Verdict offer(Nid sender, Header header, int length) {
        int index = verdicts.size();
        inject(sender, header, ByteBuffer.allocate(length));
        fabric.settle();
        return verdicts.get(index);
    }

    void receive(Frame frame) {
        Inbound arrival = host.inboundsFrom(frame.sender).next();
        assertThat(arrival.header.decode(frame.header, 0, frame.sender, nid)).isTrue();
        unfinished.put(arrival, frame);
        heed(arrival, arrival.submit((resumed, verdict) -> {
            heed(resumed, verdict);
            afterResume.run();
        }));
    }

    private void heed(Inbound arrival, Verdict verdict) {
        verdicts.add(verdict);
        if (verdict == Verdict.ACCEPT) {
            accepted.add(arrival);
        } else if (verdict != Verdict.LATER) {
            unfinished.remove(arrival);
            arrival.finish(null);
        }
    }

    /** Ends the connection at this end. What has left stays to be completed, as on a queue pair that drains. */
    void cut(Nid peer, Fault why) {
        boolean wasConnected = connected.remove(peer);
        incoming.removeIf(frame -> frame.sender.equals(peer));
        finishIncoming(peer::equals, why);
        if (wasConnected) {
            news.add(() -> host.peerDown(peer, why));
        }
    }

    private void finishIncoming(Predicate<Nid> from, Fault why) {
        for (Inbound arrival : List.copyOf(unfinished.keySet())) {
            if (from.test(arrival.sender)) {
                unfinished.remove(arrival);
                accepted.remove(arrival);
                arrival.finish(why);
            }
        }
    }

    @Override
    public void close(Runnable done) {
        fabric.links.remove(nid, this);
        incoming.clear();
        news.clear();
        finishIncoming(any -> true, host.closedBy);
        waiting.addAll(stuck);
        stuck.clear();
        while (!waiting.isEmpty()) {
            waiting.remove().failed(host.closedBy, false);
        }
        while (!leaving.isEmpty()) {
            leaving.remove().failed(host.closedBy, true);
        }
        done.run();
    }

    @Override
    public boolean withdraw(Outbound message) {
        return waiting.remove(message) || stuck.remove(message);
    }

    @Override
    public Fault waitReason(Nid peer) {
        return obstacle;
    }

    @Override
    public Registrar registrar() {
        return null;
    }

    @Override
    public String dialOnlyReason() {
        return dialOnly;
    }

    @Override
    public boolean carriesOwnTraffic() {
        return false;
    }

    @Override
    public Map<String, Object> tunables() {
        return Map.of();
    }

    @Override
    public List<Listing> connections() {
        return List.of();
    }

    @Override
    public List<Listing> peers() {
        return List.of();
    }

    @Override
    public void dispose() {}

    @Override
    public boolean arm() {
        return true;
    }

    @Override
    public void await(long timeoutNanos) {}

    @Override
    public void wake() {}

    @Override
    public boolean canBeWatched() {
        return true;
    }
}
