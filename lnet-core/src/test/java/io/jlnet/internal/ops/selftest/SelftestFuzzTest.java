package io.jlnet.internal.ops.selftest;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.TestNetwork;
import io.jlnet.fuzz.FuzzTest;
import io.jlnet.fuzz.Inputs;
import io.jlnet.internal.ops.selftest.node.TestNode;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A console's, a client's and a server's messages, at a real test node, which must serve the next console too. */
class SelftestFuzzTest extends FuzzTest {
    // Any other kind of part is a request to that service.
    private static final int REPLY = 100;
    private static final int SERVERS = 101;

    /** Ids with this bit lead to memory that is always open. */
    private static final long OPEN = 1L << 62;

    /** A test may run for ever, so the nodes need not come to rest. */
    private static final int MOST_STEPS = 12;

    SelftestFuzzTest() {
        super(8);
    }

    @Override
    protected List<byte[]> seeds() {
        return Stream.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)
                .flatMap(SelftestFuzzTest::seeds)
                .toList();
    }

    private static Stream<byte[]> seeds(ByteOrder order) {
        UnderConsole say = new UnderConsole() {};
        say.peer = new RawPeer(null, UnderConsole.NODE, order);
        byte[] make = request(UnderConsole.MAKE, say.make(UnderConsole.OURS));
        byte[] servers = Inputs.part(
                SERVERS,
                say.peer.bytes(12).putLong(0, UnderConsole.PEER.toLong()).putInt(8, Node.PID));
        byte[] run = request(UnderConsole.BATCH, say.batch(UnderConsole.RUN));
        byte[] stat = request(UnderConsole.STAT, say.inSession(6, UnderConsole.OURS));
        ByteBuffer write = say.peer
                .message(12)
                .putLong(32, OPEN + 1)
                .putInt(40, 2)
                .putInt(44, 64)
                .putInt(48, 3);
        return Stream.of(
                Inputs.join(
                        make,
                        servers,
                        clientTest(say.test(UnderConsole.PING, 2, 1)),
                        run,
                        Inputs.part(REPLY, say.peer.message(15).putInt(28, 0xbabeface)),
                        stat),
                Inputs.join(
                        make,
                        servers,
                        clientTest(say.bulkTest(2, 2, 1, 3, 4096)),
                        run,
                        Inputs.part(REPLY, say.peer.message(13)),
                        request(UnderConsole.BATCH, say.batch(UnderConsole.STOP)),
                        request(UnderConsole.BRW, write),
                        request(UnderConsole.REMOVE, say.inSession(2, UnderConsole.OURS))));
    }

    private static byte[] clientTest(ByteBuffer test) {
        return request(
                UnderConsole.TEST, test.putLong(32, OPEN + 1).put(76, (byte) 1).putInt(78, 1));
    }

    private static byte[] request(int service, ByteBuffer message) {
        return Inputs.part(service, message.putLong(24, OPEN));
    }

    @Override
    @SuppressWarnings("try")
    protected boolean accepts(byte[] input) throws Exception {
        TestNetwork network = new TestNetwork(1);
        try (Node node = start(network, UnderConsole.NODE);
                RawPeer peer =
                        new RawPeer(start(network, UnderConsole.PEER), UnderConsole.NODE, ByteOrder.LITTLE_ENDIAN);
                TestNode unused = TestNode.start(node)) {
            boolean sentRequests = play(Inputs.parts(input), node, peer.node);

            var made = peer.send(
                    UnderConsole.MAKE,
                    peer.message(0).putLong(32, 1).putLong(40, 1).putInt(48, 1));
            for (int i = 0; i < 100 && !made.isDone(); i++) {
                step(node, peer.node);
            }
            assertThat(made).isCompletedWithValueMatching(reply -> reply.getInt(8) == 1 && reply.getInt(24) == 0);
            assertThat(node.counters().exceptions()).isZero();
            return sentRequests;
        }
    }

    /** Returns whether the node was brought as far as to run a test. */
    private static boolean play(List<Inputs.Part> parts, Node node, Node peer) {
        ByteBuffer servers = ByteBuffer.allocate(4096);
        ByteBuffer latestRequest = ByteBuffer.allocate(160).order(ByteOrder.LITTLE_ENDIAN);
        open(peer, 52, OPEN, MatchOption.GET, servers);
        open(peer, 52, OPEN, MatchOption.PUT, ByteBuffer.allocate(160));
        open(peer, 50, 0, MatchOption.PUT, latestRequest);
        for (Inputs.Part part : parts) {
            if (part.kind() == SERVERS) {
                servers.put(0, part.bytes(), 0, Math.min(part.bytes().length, servers.capacity()));
                continue;
            }
            boolean reply = part.kind() == REPLY;
            var unused = peer.newTransfer()
                    .to(UnderConsole.NODE)
                    .portal(reply ? 52 : part.kind() > 10 ? 50 : 51)
                    .matchBits(reply ? latestRequest.getLong(24) : part.kind())
                    .acknowledged(false)
                    .buffer(peer.buffers().wrap(part.buffer()))
                    .put();
            step(node, peer);
        }
        return latestRequest.getInt(0) != 0;
    }

    private static void open(Node peer, int portal, long bits, MatchOption option, ByteBuffer memory) {
        peer.newMatchEntry()
                .portal(portal)
                .matchBits(bits)
                .ignoreBits(~bits)
                .options(option, MatchOption.REMOTE_OFFSET, MatchOption.TRUNCATE)
                .buffer(peer.buffers().wrap(memory))
                .attach(event -> {});
    }

    private static Node start(TestNetwork network, Nid nid) throws LnetException {
        return network.node(nid.toString())
                .progress(Progress.CALLER)
                .executor(Runnable::run)
                .drainTime(Duration.ZERO)
                .start();
    }

    private static void step(Node node, Node peer) {
        boolean worked = true;
        for (int i = 0; i < MOST_STEPS && worked; i++) {
            worked = peer.loop().poll(Duration.ZERO);
            worked |= node.loop().poll(Duration.ZERO);
        }
    }
}
