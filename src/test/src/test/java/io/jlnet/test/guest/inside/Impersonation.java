package io.jlnet.test.guest.inside;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.NodeBuilder;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.protocol.status.PeerStatus;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.protocol.wire.PingInfo;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerInfo;
import io.jlnet.o2ib.internal.jnr.NativeVerbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.Frames;
import io.jlnet.o2ib.script.LivePeer;
import io.jlnet.o2ib.script.PeerConnection;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A node, and two scripted peers on the real verbs, of which one tries to pass for the other. */
final class Impersonation implements AutoCloseable {
    private static final Nid IMPOSTOR = Nid.parse("10.77.0.99@o2ib");
    private static final Nid OTHER_RAIL = Nid.parse("10.77.1.98@o2ib1");
    private static final Nid NOBODYS = Nid.parse("10.77.1.99@o2ib1");
    private static final long DISCOVERY_BITS = Long.MIN_VALUE;

    private final ManagedNode node;
    private final LivePeer peer;
    private final PeerConnection honest;
    private final PeerConnection impostor;

    Impersonation(Nid nid, Nid peersNid) throws LnetException, VerbsException {
        node = (ManagedNode) new NodeBuilder().net(NetConfig.of(nid)).start();
        peer = new LivePeer(NativeVerbs.open(), peersNid, nid).keepingImmediates();
        honest = peer.connect();
        impostor = peer.dial(new Frames(peer.order, IMPOSTOR, 1, nid, 0).request(8, 257));
    }

    /** The impostor knows the request's handle, and answers first: in its own name, and then in the other's. */
    void answer() throws VerbsException {
        CompletableFuture<PeerInfo> ping = node.ping(peer.nid, Duration.ofMinutes(1));
        Header request = honest.expect(Frame.IMMEDIATE).header();

        for (Nid name : List.of(IMPOSTOR, peer.nid)) {
            long dropped = node.counters().dropped();
            send(impostor, answerTo(request, name), listOf(IMPOSTOR));
            peer.until("the drop", () -> ping.isDone() || node.counters().dropped() > dropped);
            assertThat(ping).as("the ping, answered as %s", name).isNotDone();
        }

        send(honest, answerTo(request, peer.nid), listOf(peer.nid, OTHER_RAIL));
        peer.until("the ping's end", ping::isDone);
        assertThat(ping.join().nids()).containsExactly(peer.nid, OTHER_RAIL);
    }

    /** The NID that nobody holds does go to the impostor, which shows that its push was heard. */
    void push() throws VerbsException {
        send(honest, pushFrom(peer.nid), listOf(peer.nid, OTHER_RAIL));
        peer.until("the honest push", () -> nidsOf(peer.nid).contains(OTHER_RAIL));

        send(impostor, pushFrom(IMPOSTOR), listOf(IMPOSTOR, peer.nid, OTHER_RAIL, NOBODYS));
        // The node settles the claim by a ping of the holder, and may push to it before that.
        Header request = honest.expect(Frame.IMMEDIATE).header();
        if (request.type == MessageType.PUT) {
            request = honest.expect(Frame.IMMEDIATE).header();
        }
        long received = node.counters().received();
        send(honest, answerTo(request, peer.nid), listOf(peer.nid, OTHER_RAIL));
        peer.until("the holder's answer", () -> node.counters().received() > received);

        assertThat(nidsOf(peer.nid)).containsExactly(peer.nid, OTHER_RAIL);
        assertThat(nidsOf(IMPOSTOR)).containsExactly(IMPOSTOR, NOBODYS);
    }

    private List<Nid> nidsOf(Nid primary) {
        return node.peers().stream()
                .filter(known -> known.primaryNid().equals(primary))
                .flatMap(known -> known.interfaces().stream())
                .map(PeerStatus.Interface::nid)
                .toList();
    }

    private Header answerTo(Header ping, Nid source) {
        assertThat(ping.type).isEqualTo(MessageType.GET);
        Header reply = header(MessageType.REPLY, source);
        reply.handleNode = ping.handleNode;
        reply.handleObject = ping.handleObject;
        return reply;
    }

    private Header pushFrom(Nid source) {
        Header push = header(MessageType.PUT, source);
        push.matchBits = DISCOVERY_BITS;
        return push;
    }

    private Header header(MessageType type, Nid source) {
        Header header = honest.frames.header(type);
        header.source = source;
        return header;
    }

    private static ByteBuffer listOf(Nid... nids) {
        int features = PingInfo.NI_STATUS | PingInfo.NOT_ROUTING | PingInfo.MULTI_RAIL | PingInfo.DISCOVERY;
        List<PingInfo.Entry> entries =
                Stream.of(nids).map(each -> new PingInfo.Entry(each, true)).toList();
        return new PingInfo(features, Node.PID, 1, entries).encode();
    }

    private static void send(PeerConnection connection, Header header, ByteBuffer payload) throws VerbsException {
        header.payloadLength = payload.remaining();
        connection.send(connection
                .frames
                .carrying(Frame.IMMEDIATE, header)
                .with(bytes -> bytes.put(Frame.AT_PAYLOAD, payload, 0, payload.remaining())));
    }

    @Override
    public void close() {
        node.close();
        peer.close();
    }
}
