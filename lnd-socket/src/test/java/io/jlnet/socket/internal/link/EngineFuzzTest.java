package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.fuzz.FuzzTest;
import io.jlnet.fuzz.Inputs;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.node.admin.EngineAdmin;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.engine.LocalInterface;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.protocol.wire.PingInfo;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.internal.runtime.memory.NodeBuffers;
import io.jlnet.internal.runtime.memory.PoolSettings;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.wire.FrameHeader;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * A connected peer's frames, pushes and ping replies, at a real engine that routes. Nothing is written outside a match
 * entry's buffer, whatever the engine has learnt can be used, and closing ends everything.
 */
class EngineFuzzTest extends FuzzTest {
    // Any other kind of part is sent as it is.
    private static final int PUSH = 1;
    private static final int PING_REPLY = 2;
    private static final int OVER_IPV6 = 3;

    private static final Nid US = LinkFixture.US;
    private static final Nid PEER = LinkFixture.PEER;
    private static final Nid US6 = Nid.parse("2001:db8::2@tcp1");
    private static final Nid PEER6 = Nid.parse("2001:db8::3@tcp1");
    private static final int PORTAL = 9;
    private static final int ROOM = 256;

    EngineFuzzTest() {
        super(12);
    }

    @Override
    protected List<byte[]> seeds() {
        Header put = Bytes.putHeader(PEER, US, 16);
        put.portal = PORTAL;
        put.offset = ROOM - 16;
        Header get = Bytes.putHeader(PEER, US, 0);
        get.type = MessageType.GET;
        get.portal = PORTAL;
        get.length = 32;
        ByteBuffer info = new PingInfo(
                        PingInfo.NI_STATUS | PingInfo.MULTI_RAIL | PingInfo.DISCOVERY,
                        Node.PID,
                        1,
                        Stream.of("10.0.0.3@tcp", "10.0.0.4@tcp", "2001:db8::3@tcp1")
                                .map(nid -> new PingInfo.Entry(Nid.parse(nid), true))
                                .toList())
                .encode();
        byte[] stored = Inputs.part(0, Bytes.message(Bytes.LITTLE, 0, put));
        return List.of(
                Bytes.join(stored, Inputs.part(PING_REPLY, info), Inputs.part(0, Bytes.message(Bytes.LITTLE, 0, get))),
                Bytes.join(
                        Inputs.part(PUSH, info),
                        stored,
                        Inputs.part(OVER_IPV6, Bytes.hello(Bytes.LITTLE, 4, PEER6, US6, 7, LinkFixture.ANY)),
                        Inputs.part(
                                OVER_IPV6,
                                Bytes.withWord(
                                        Bytes.largePut(PEER6, US6, 8), FrameHeader.headersSize(true) - 8, PORTAL)),
                        Inputs.part(0, Bytes.put(PEER, Nid.parse("10.0.1.3@tcp2"), 8, 0))));
    }

    @Override
    protected boolean accepts(byte[] input) throws Exception {
        LinkFixture link = new LinkFixture() {};
        FakeNetwork network = link.network;
        Engine engine = new Engine(
                network.loop,
                new NodeBuffers(PoolSettings.DEFAULTS, network.loop, Runnable::run),
                Runnable::run,
                Instant.EPOCH);
        SocketDriver driver = link.driver();
        List<LocalInterface> locals = new ArrayList<>();
        for (Nid nid : List.of(US, US6, Nid.parse("10.0.1.2@tcp2"))) {
            LinkSettings settings = new LinkSettings(NetConfig.of(nid), nid, "eth0", 0, Instant.ofEpochSecond(1));
            LocalInterface local = engine.newInterface(settings);
            Link opened = driver.open(settings, local);
            network.loop.execute(() -> engine.add(local, opened));
            locals.add(local);
        }
        network.loop.execute(() -> new EngineAdmin(engine, Duration.ofSeconds(5)).set(Setting.ROUTING, 1));
        byte[] memory = new byte[3 * ROOM];
        engine.newMatchEntry(1)
                .portal(PORTAL)
                .options(MatchOption.PUT, MatchOption.GET, MatchOption.REMOTE_OFFSET, MatchOption.TRUNCATE)
                .buffer(Memory.wrap(ByteBuffer.wrap(memory).slice(ROOM, ROOM)))
                .attach(event -> {});
        network.settle();

        FakeStream stream = link.call(PEER, 1023, LinkFixture.greeting(PEER, 3, 7, LinkFixture.ANY));
        stream.take();
        FakeStream stream6 = network.connect(Endpoint.of(PEER6, 1023), Endpoint.of(US6, link.port));
        stream6.send(Bytes.request(Bytes.LITTLE, 2, US6));
        for (Inputs.Part part : Inputs.parts(input)) {
            FakeStream carrier = part.kind() == OVER_IPV6 ? stream6 : stream;
            carrier.send(
                    switch (part.kind()) {
                        case PUSH -> message(pushHeader(), part.bytes());
                        case PING_REPLY -> message(replyToLastGet(stream.take()), part.bytes());
                        default -> part.bytes();
                    });
            network.settle();
        }
        boolean learnt = !stream.ended
                && engine.peers.peers().stream()
                        .anyMatch(peer -> peer.interfaces().size() == 3);
        useAndClose(engine, locals, network);

        assertThat(Arrays.copyOfRange(memory, 0, ROOM)).containsOnly(0);
        assertThat(Arrays.copyOfRange(memory, 2 * ROOM, 3 * ROOM)).containsOnly(0);
        assertThat(engine.transfers.active() + engine.entries.active()).isZero();
        assertThat(engine.statistics.router().pools().values()).allMatch(pool -> pool.available() == pool.max());
        return learnt;
    }

    private static void useAndClose(Engine engine, List<LocalInterface> locals, FakeNetwork network) {
        for (var peer : engine.peers.peers()) {
            for (PeerInterface remote : peer.interfaces()) {
                for (LocalInterface local : locals) {
                    var unused = engine.newTransfer(1)
                            .from(local.nid())
                            .to(remote.nid)
                            .portal(PORTAL)
                            .timeout(Duration.ofSeconds(1))
                            .put();
                }
            }
        }
        network.advanceMillis(3000);
        network.loop.execute(() -> {
            engine.close();
            locals.forEach(local -> engine.remove(local, () -> {}));
        });
        network.advanceMillis(3000);
    }

    private static Header pushHeader() {
        Header header = Bytes.putHeader(PEER, US, 0);
        header.matchBits = Long.MIN_VALUE;
        return header;
    }

    private static Header replyToLastGet(byte[] received) {
        Header reply = Bytes.putHeader(PEER, US, 0);
        reply.type = MessageType.REPLY;
        ByteBuffer frames = ByteBuffer.wrap(received).order(Bytes.LITTLE);
        Header header = new Header();
        for (int at = 0; at < received.length; at += FrameHeader.SIZE) {
            if (frames.getInt(at) == FrameHeader.MESSAGE) {
                assertThat(header.decode(frames, at + FrameHeader.SIZE, US, PEER))
                        .isTrue();
                at += Header.SIZE + header.payloadLength;
                reply.handleNode = header.type == MessageType.GET ? header.handleNode : reply.handleNode;
                reply.handleObject = header.type == MessageType.GET ? header.handleObject : reply.handleObject;
            }
        }
        return reply;
    }

    private static byte[] message(Header header, byte[] payload) {
        header.payloadLength = payload.length;
        return Bytes.join(
                Arrays.copyOf(Bytes.message(Bytes.LITTLE, 0, header), FrameHeader.headersSize(false)), payload);
    }
}
