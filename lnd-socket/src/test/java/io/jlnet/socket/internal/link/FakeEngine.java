package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.InboundSource;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Stands in for the engine above one link, and records all that the link tells it. */
final class FakeEngine implements LinkHost {
    final Nid nid;
    final List<Received> received = new ArrayList<>();
    final List<String> events = new ArrayList<>();
    Link link;
    Fault lastDown;
    int protocolErrors;
    boolean full;
    boolean routes;
    Fault plainNidHolder;
    int claims;
    int awaited;
    Function<Received, Inbound.Verdict> judge = message -> Inbound.Verdict.ACCEPT;
    IntFunction<Memory> sinks = size -> Memory.wrap(ByteBuffer.allocateDirect(size));

    FakeEngine(Nid nid) {
        this.nid = nid;
    }

    final class Received extends Inbound {
        Resumer resumer;
        boolean finished;
        Fault failure;

        @Override
        public Verdict submit(Resumer resumeWith) {
            resumer = resumeWith;
            offset = 3;
            length = header.payloadLength;
            memory = sinks.apply(3 + length);
            return judge.apply(this);
        }

        @Override
        public void finish(Fault why) {
            assertThat(finished).as("finished before").isFalse();
            finished = true;
            failure = why;
        }

        byte[] payload() {
            ByteBuffer bytes = ByteBuffer.allocate(header.payloadLength);
            memory.copyTo(offset, bytes, 0, bytes.capacity());
            return bytes.array();
        }
    }

    static final class Sent extends Outbound {
        Runnable onEnd = () -> {};
        boolean ended;
        Fault failure;
        boolean mayHaveArrived;

        @Override
        public void sent() {
            assertThat(ended || isQueued()).as("ended before, or still queued").isFalse();
            ended = true;
            onEnd.run();
        }

        @Override
        public void fetched(int count) {
            throw new AssertionError("tcp cannot fetch");
        }

        @Override
        public void failed(Fault why, boolean perhapsArrived) {
            failure = why;
            mayHaveArrived = perhapsArrived;
            sent();
        }

        boolean succeeded() {
            return ended && failure == null;
        }
    }

    Sent put(Nid peer, int length) {
        return put(peer, Memory.wrap(ByteBuffer.allocateDirect(length).put(0, Bytes.pattern(length))), 0);
    }

    Sent put(Nid peer, Memory payload, long matchBits) {
        Header header = Bytes.putHeader(nid, peer, (int) payload.length());
        header.matchBits = matchBits;
        return send(peer, header, payload);
    }

    Sent forward(Nid nextHop, Nid from, Nid to, int length) {
        return send(nextHop, Bytes.putHeader(from, to, length), Memory.wrap(ByteBuffer.wrap(Bytes.pattern(length))));
    }

    private Sent send(Nid peer, Header header, Memory payload) {
        Sent message = new Sent();
        message.header.copyFrom(header);
        message.peer = peer;
        message.memory = payload;
        message.length = message.header.payloadLength;
        link.send(message);
        return message;
    }

    /** Returns lctl's letter for each connection. */
    String types() {
        return link.connections().stream()
                .map(row -> row.line().split(" +", -1)[1].substring(0, 1))
                .collect(Collectors.joining());
    }

    @Override
    public InboundSource inboundsFrom(Nid sender) {
        return () -> {
            Received message = new Received();
            message.sender = sender;
            received.add(message);
            return message;
        };
    }

    @Override
    public int awaitedResponses() {
        return awaited;
    }

    @Override
    public boolean routesWith(Nid peer) {
        return routes;
    }

    @Override
    public void claimPlainNid(Consumer<Fault> done) {
        claims++;
        done.accept(plainNidHolder);
    }

    @Override
    public boolean admits(Nid peer) {
        return !full;
    }

    @Override
    public void peerUp(Nid peer, long incarnation) {
        events.add("up " + incarnation);
    }

    @Override
    public void peerDown(Nid peer, Fault why) {
        events.add("down " + why.reason());
        lastDown = why;
    }

    /** The driver's own timeout, or 0. */
    long timeoutNanos;

    @Override
    public long timeoutNanos(long byDefault) {
        return timeoutNanos == 0 ? byDefault : timeoutNanos;
    }

    @Override
    public void protocolError() {
        protocolErrors++;
    }

    @Override
    public void setUp(boolean up) {
        throw new AssertionError("tcp has no port state");
    }
}
