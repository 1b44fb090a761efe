package io.jlnet.test.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.NodeBuilder;
import io.jlnet.Streams;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.lnet.Reason;
import io.jlnet.stream.Stream;
import io.jlnet.stream.StreamEndpoint;
import io.jlnet.stream.StreamListener;
import io.jlnet.stream.StreamOptions;
import io.jlnet.stream.StreamServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Streams through the public API, over loopback sockets, from a client that names no interface. */
@Timeout(120)
class StreamTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Node server = new NodeBuilder()
            .net(NetConfig.of(Nid.parse("127.0.0.1@tcp")))
            .port(0)
            .detectLeaks()
            .start();
    private final Node client = new NodeBuilder().detectLeaks().start();
    private final Nid address = server.nids().get(0);

    private record Ends(Stream near, Stream far) {}

    StreamTest() throws LnetException {}

    @AfterEach
    void closeWithStreamsOpenAndNoLeak() {
        try (server) {
            client.close();
        }
    }

    private Ends open(Node from, Nid to) throws LnetException {
        try (StreamServer port = Streams.of(server).listen(0)) {
            return new Ends(
                    Streams.of(from).connect(to, port.port(), PATIENCE).join(),
                    port.accept().join());
        }
    }

    private static ByteBuffer readAll(Stream stream, int most) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(most + 1);
        while (stream.channel().read(bytes) >= 0) {
            assertThat(bytes.hasRemaining()).isTrue();
        }
        return bytes.flip();
    }

    private static LnetException failureOf(CompletableFuture<?> future) {
        return (LnetException) future.handle((value, failure) -> failure).join();
    }

    @Test
    void bytesOfAllSizesArriveByHostNameAndTheAnswerFollowsAHalfClose() throws Exception {
        Ends ends = open(client, address.withHostName("localhost"));
        assertThat(ends.far.peerPort()).isEqualTo(ends.near.localPort());
        assertThat(ends.far.local()).isEqualTo(address);
        byte[] bytes = new byte[(1 << 24) - 1];
        new Random(1).nextBytes(bytes);
        FutureTask<Void> writer = new FutureTask<>(() -> {
            for (int size = 1; size < bytes.length; size *= 2) {
                ends.near.channel().write(ByteBuffer.wrap(bytes, size - 1, size));
            }
            ends.near.shutdownOutput();
            return null;
        });
        new Thread(writer).start();
        assertThat(readAll(ends.far, bytes.length).mismatch(ByteBuffer.wrap(bytes)))
                .isEqualTo(-1);
        writer.get();
        assertThatThrownBy(() -> ends.near.write(ByteBuffer.allocate(1))).hasMessageContaining("shut down");

        ends.far.channel().write(ByteBuffer.wrap(bytes, 0, 100_000));
        ends.far.close();
        assertThat(readAll(ends.near, 100_000).mismatch(ByteBuffer.wrap(bytes, 0, 100_000)))
                .isEqualTo(-1);
        ends.far.whenEnded().join();
        ends.near.whenEnded().join();
    }

    @Test
    void aNodeThatItsCallerDrivesHasBlockingStreamsToo() throws Exception {
        try (Node driven = new NodeBuilder().progress(Progress.CALLER).start();
                StreamServer port = Streams.of(server).listen(0)) {
            var unused = port.accept().thenAccept(far -> {
                try (far) {
                    far.channel().write(ByteBuffer.allocate(200_000));
                } catch (IOException e) {
                    far.reset();
                }
            });
            try (Stream near =
                    Streams.of(driven).connect(address, port.port(), PATIENCE).join()) {
                assertThat(readAll(near, 200_000).remaining()).isEqualTo(200_000);
            }
        }
    }

    @Test
    void aNodeReachesItself() throws Exception {
        Ends ends = open(server, address);
        ends.near.channel().write(ByteBuffer.allocate(200_000));
        ends.near.close();
        assertThat(readAll(ends.far, 200_000).remaining()).isEqualTo(200_000);
    }

    @ParameterizedTest
    @EnumSource(names = {"THREAD", "CALLER"})
    @SuppressWarnings("try") // The port must outlive the node.
    void aNodeDeliversWhatWasClosedBeforeItCloses(Progress progress) throws Exception {
        Stream far;
        byte[] bytes = new byte[2 << 20];
        new Random(2).nextBytes(bytes);
        try (Node brief = new NodeBuilder()
                        .progress(progress)
                        .drainTime(PATIENCE)
                        .detectLeaks()
                        .start();
                StreamServer port = Streams.of(server).listen(0)) {
            Stream near =
                    Streams.of(brief).connect(address, port.port(), PATIENCE).join();
            near.channel().write(ByteBuffer.wrap(bytes));
            near.close();
            brief.close();
            near.whenEnded().join();
            far = port.accept().join();
        }
        assertThat(readAll(far, bytes.length).mismatch(ByteBuffer.wrap(bytes))).isEqualTo(-1);
    }

    @Test
    void aPeerThatDoesNotReadHoldsUpTheNodesCloseOnlyForTheDrainTime() throws Exception {
        Stream near;
        try (Node brief =
                new NodeBuilder().drainTime(Duration.ofMillis(20)).detectLeaks().start()) {
            near = open(brief, address).near;
            assertThat(near.write(ByteBuffer.allocate(6 << 20))).isEqualTo(6 << 20);
            near.close();
        }
        assertThat(failureOf(near.whenEnded()).reason()).isEqualTo(Reason.SHUT_DOWN);
    }

    @Test
    void aLateListenerHearsOfTheRoomThatCameBeforeIt() throws Exception {
        Streams.start(client, StreamOptions.defaults().withSendBytes(0));
        Ends ends = open(client, address);
        ByteBuffer bytes = ByteBuffer.allocate(16 << 20);
        assertThat(ends.near.write(bytes)).isLessThan(bytes.capacity());
        ends.near.shutdownOutput();
        readAll(ends.far, bytes.position());
        ends.far.close();
        ends.near.whenEnded().join();
        CompletableFuture<Stream> writable = new CompletableFuture<>();
        ends.near.setListener(new StreamListener() {
            @Override
            public void onReadable(Stream stream) {}

            @Override
            public void onWritable(Stream stream) {
                writable.complete(stream);
            }
        });
        assertThat(writable).succeedsWithin(PATIENCE);
    }

    @Test
    void aResetIsNoEnd() throws Exception {
        Ends ends = open(client, address);
        ends.near.reset();
        assertThatThrownBy(() -> readAll(ends.far, 1))
                .isInstanceOf(LnetException.class)
                .hasMessageContaining("reset");
        assertThat(failureOf(ends.far.whenEnded()).reason()).isEqualTo(Reason.CONNECTION_LOST);
    }

    @Test
    void afterThePeersCloseItsBytesCanBeReadAndWritesFail() throws Exception {
        Ends ends = open(client, address);
        ends.near.write(ByteBuffer.allocate(5));
        ends.near.close();
        ends.far.whenEnded().join();
        assertThatThrownBy(() -> ends.far.write(ByteBuffer.allocate(1))).hasMessageContaining("the peer has closed it");
        assertThat(readAll(ends.far, 5).remaining()).isEqualTo(5);
    }

    @Test
    void theCloseOfTheNodeOrTheStreamOrAnInterruptEndsAWait() throws Exception {
        Stream interrupted = open(client, address).near;
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> readAll(interrupted, 1)).isInstanceOf(ClosedByInterruptException.class);
        assertThat(Thread.interrupted()).isTrue();

        Stream closed = open(client, address).near;
        new Thread(closed::close).start();
        assertThatThrownBy(() -> readAll(closed, 1)).isInstanceOf(IOException.class);

        Ends ends = open(client, address);
        ends.near.write(ByteBuffer.allocate(20 << 20));
        new Thread(client::close).start();
        assertThatThrownBy(() -> readAll(ends.near, 1)).hasMessageContaining("node is closed");
    }

    @Test
    void aConnectSaysWhyItFails() throws Exception {
        StreamEndpoint streams = Streams.of(client);
        LnetException absent = failureOf(streams.connect(address, 1, PATIENCE));
        assertThat(absent).hasMessageContaining("has not started streams");
        assertThat(absent.reason()).isEqualTo(Reason.NOT_LISTENING);

        Streams.of(server);
        assertThat(failureOf(streams.connect(address, 1, PATIENCE))).hasMessageContaining("none on that port");
        server.close();
        assertThat(failureOf(streams.connect(address, 1, PATIENCE)).reason()).isEqualTo(Reason.NOT_LISTENING);
    }

    @Test
    void aPortHasOneListenerAndACancelledAcceptLosesNothing() throws Exception {
        StreamEndpoint streams = Streams.of(server);
        assertThatThrownBy(() -> Streams.start(server, StreamOptions.defaults()))
                .hasMessageContaining("already");
        assertThatThrownBy(() -> streams.listen(65_536)).hasMessageContaining("0 to 65535");
        StreamServer port = streams.listen(80);
        assertThatThrownBy(() -> streams.listen(80)).hasMessageContaining("in use");
        port.accept().cancel(false);
        Streams.of(client).connect(address, 80, PATIENCE).join();
        assertThat(port.accept().join().localPort()).isEqualTo(80);
        CompletableFuture<Stream> waiting = port.accept();
        port.close();
        assertThat(failureOf(waiting).reason()).isEqualTo(Reason.SHUT_DOWN);
        streams.listen(80).close();
    }
}
