package io.jlnet.internal.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.TestNetwork;
import io.jlnet.fuzz.FuzzTest;
import io.jlnet.fuzz.Inputs;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.stream.Chunk;
import io.jlnet.stream.Stream;
import io.jlnet.stream.StreamOptions;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A peer's frames, at a real endpoint that has a stream with it. Nothing throws, and no buffer leaks. */
class EndpointFuzzTest extends FuzzTest {
    /** The endpoint's first id, which the seeds' frames name. */
    private static final long ID = 3;

    EndpointFuzzTest() {
        super(20);
    }

    private static byte[] part(int kind, long offset, int length) {
        return Inputs.part(1, FrameFuzzTest.frame(kind, offset, length));
    }

    @Override
    protected List<byte[]> seeds() {
        return List.of(
                Inputs.join(
                        part(Frame.DATA, 4, 4), part(Frame.FIN, 8, 1), part(Frame.DATA, 0, 4), part(Frame.CLOSE, 0, 0)),
                Inputs.join(
                        part(Frame.DATA, 0, 4),
                        part(Frame.OFFER, 4, 100_000),
                        part(Frame.PROBE, 0, 0),
                        part(Frame.RESET, 0, 0)));
    }

    @Override
    protected boolean accepts(byte[] input) throws Exception {
        TestNetwork network = new TestNetwork(1);
        try (Node node = start(network, "10.0.0.1@tcp");
                Node peer = start(network, "10.0.0.2@tcp")) {
            try (Stream stream = accept(node, peer)) {
                stream.write(ByteBuffer.allocate(40_000));
                stream.flush();
                for (Inputs.Part part : Inputs.parts(input)) {
                    send(peer, node, part.bytes());
                }
                assertThat(node.counters().exceptions()).isZero();
                try (Chunk chunk = stream.read()) {
                    return chunk != null;
                } catch (LnetException e) {
                    return false;
                }
            }
        }
    }

    /** Each takes a block of 4 KiB, from the heap if the budget has none. */
    @Test
    void earlyBytesAreKeptForNoMoreSegmentsThanAPeerMaySend() throws Exception {
        TestNetwork network = new TestNetwork(1);
        try (Node node = start(network, "10.0.0.1@tcp");
                Node peer = start(network, "10.0.0.2@tcp");
                Stream stream = accept(node, peer)) {
            for (int offset = 1; offset <= 200; offset++) {
                send(peer, node, FrameFuzzTest.frame(Frame.DATA, offset, 1));
            }
            send(peer, node, FrameFuzzTest.frame(Frame.DATA, 0, 1));
            try (Chunk chunk = stream.read()) {
                assertThat(chunk.bytes().remaining()).isBetween(Frame.MAX_SEGMENTS, Frame.MAX_SEGMENTS + 2);
            }
        }
    }

    private static Stream accept(Node node, Node peer) throws LnetException {
        long[] last = {ID - 2};
        CompletableFuture<Stream> accepted = Endpoint.start(
                        node, StreamOptions.defaults(), () -> last[0] += 2, () -> {})
                .listen(1)
                .accept();
        Frame open = new Frame().start(Frame.OPEN, 0, 5);
        open.ports(1, 2);
        send(peer, node, FrameFuzzTest.bytesOf(open));
        send(peer, node, FrameFuzzTest.frame(Frame.PROBE, 0, 0));
        return accepted.join();
    }

    private static Node start(TestNetwork network, String nid) throws LnetException {
        return network.node(nid)
                .progress(Progress.CALLER)
                .executor(Runnable::run)
                .drainTime(Duration.ofMillis(1))
                .start();
    }

    private static void send(Node from, Node to, byte[] bytes) {
        var unused = from.newTransfer()
                .to(to.nids().get(0))
                .portal(Frame.PORTAL)
                .matchBits(Frame.MATCH_BITS)
                .acknowledged(false)
                .buffer(from.buffers().wrap(ByteBuffer.wrap(bytes, 0, Math.min(bytes.length, Node.MTU))))
                .put();
        boolean busy = true;
        for (int turn = 0; busy && turn < 1000; turn++) {
            busy = from.loop().poll(Duration.ZERO);
            busy |= to.loop().poll(Duration.ZERO);
        }
    }
}
