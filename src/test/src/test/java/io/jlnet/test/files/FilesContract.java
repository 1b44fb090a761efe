package io.jlnet.test.files;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerListener;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import io.jlnet.rpc.ServiceException;
import io.jlnet.test.contract.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Files as sources and sinks on every driver, and what happens when they are cut short. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class FilesContract {
    private static final int PULL = 0;
    private static final int PUSH = 1;
    private static final int ECHO = 2;
    private static final int SMALL = 12 << 10;
    private static final int LARGE = Node.MTU + 40_001;

    /** Odd, so that nothing is aligned. */
    private static final int START = 37;

    enum Kind {
        REGISTERED_MAPPING,
        WRAPPED_MAPPING,
        REGION
    }

    private final AtomicInteger connectionsLost = new AtomicInteger();
    private Node serverNode;
    private Node clientNode;
    private RpcServer server;
    private RpcClient client;
    private FileChannel file;

    /** What the server pulls into and pushes from. */
    private volatile Buffer store;

    /** Whether each of the server's pulls and pushes has succeeded. */
    private final BlockingQueue<Boolean> moves = new LinkedBlockingQueue<>();

    abstract List<Node> startTwoNodes() throws IOException;

    /** Returns how many calls make the JVM compile the path. */
    int callsToWarmUp() {
        return 0;
    }

    @BeforeAll
    void start() throws IOException {
        List<Node> nodes = startTwoNodes();
        serverNode = nodes.get(0);
        clientNode = nodes.get(1);
        server = Rpc.serve(
                serverNode,
                Service.named("files")
                        .with(PULL, request -> {
                            await(request.pull(0, store));
                            request.reply();
                        })
                        .with(PUSH, request -> {
                            await(request.push(0, store));
                            request.reply();
                        })
                        .withInline(ECHO, (request, reply) -> reply.put(request)));
        client = Rpc.client(clientNode);
        clientNode.addPeerListener(new PeerListener() {
            @Override
            public void onDown(Nid nid, LnetException why) {
                connectionsLost.incrementAndGet();
            }
        });
    }

    private void await(CompletableFuture<Void> started) throws ServiceException {
        Throwable failure = started.handle((done, thrown) -> thrown).join();
        moves.add(failure == null);
        if (failure != null) {
            throw new ServiceException(
                    1, failure instanceof LnetException known ? known.reason().code() : "?");
        }
    }

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        file = FileChannel.open(folder.resolve("file"), CREATE_NEW, READ, WRITE);
        connectionsLost.set(0);
        moves.clear();
    }

    @AfterEach
    void closeTheFile() throws IOException {
        file.close();
        assertThat(clientNode.counters().exceptions() + serverNode.counters().exceptions())
                .isZero();
    }

    @AfterAll
    void stop() {
        client.close();
        server.close();
        clientNode.close();
        serverNode.close();
    }

    static Stream<Arguments> uses() {
        return Stream.of(Kind.values())
                .flatMap(kind -> IntStream.of(100, SMALL, LARGE)
                        .boxed()
                        .flatMap(size -> Stream.of(false, true).map(sums -> Arguments.of(kind, size, sums))));
    }

    @ParameterizedTest
    @MethodSource("uses")
    void aSourceMovesUntilItsFileIsCutShortAndThenFailsAlone(Kind kind, int size, boolean checksums) throws Exception {
        byte[] data = Bytes.pattern(size, size);
        byte[] pulled = new byte[size];
        store = serverNode.buffers().wrap(ByteBuffer.wrap(pulled));
        try (Buffer source = holding(clientNode, kind, data)) {
            Call call = call(PULL).checksums(checksums).source(source);
            for (int i = 0; i <= (size == SMALL ? callsToWarmUp() : 0); i++) {
                call.send().join();
            }
            assertThat(pulled).isEqualTo(data);

            Arrays.fill(pulled, (byte) 0);
            file.truncate(0);

            moves.clear();
            assertFailsAlone(call);
            assertThat(moves.poll(1, TimeUnit.MINUTES)).isFalse();
            assertThat(pulled).isEqualTo(new byte[size]);
        }
    }

    @ParameterizedTest
    @MethodSource("uses")
    void aSinkIsFilledUntilItsFileIsLostAndThenFailsAlone(Kind kind, int size, boolean checksums) throws Exception {
        byte[] data = Bytes.pattern(size, size);
        store = serverNode.buffers().wrap(ByteBuffer.wrap(data));
        try (Buffer sink = holding(clientNode, kind, new byte[size])) {
            Call call = call(PUSH).checksums(checksums).sink(sink);
            for (int i = 0; i <= (size == SMALL ? callsToWarmUp() : 0); i++) {
                call.send().join();
            }
            assertThat(contents(size)).isEqualTo(data);
            assertThat(file.size()).isEqualTo(START + size);

            // A region would extend the file again.
            if (kind == Kind.REGION) {
                file.close();
            } else {
                file.truncate(0);
            }

            moves.clear();
            assertFailsAlone(call);
            assertThat(moves.poll(1, TimeUnit.MINUTES)).isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aHandlerMovesItsOwnFileAndHearsWhenItIsGone(Kind kind) throws Exception {
        byte[] data = Bytes.pattern(LARGE, 5);
        Buffer back = clientNode.buffers().wrap(ByteBuffer.allocate(LARGE));
        try (Buffer own = holding(serverNode, kind, new byte[LARGE])) {
            store = own;
            call(PULL)
                    .source(clientNode.buffers().wrap(ByteBuffer.wrap(data)))
                    .send()
                    .join();
            call(PUSH).sink(back).send().join();
            Bytes.assertHolds(back, data);

            file.truncate(Node.MTU / 2);

            assertThatThrownBy(call(PUSH).sink(back).send()::join).hasMessageContaining("bad-buffer");
            assertThat(connectionsLost).hasValue(0);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSourceThatIsCutShortInMidTransferGivesNoWrongByte(Kind kind) throws Exception {
        int head = 2 * Node.MTU;
        byte[] data = Bytes.pattern(12 * Node.MTU, 7);
        byte[] pulled = new byte[data.length];
        store = serverNode.buffers().wrap(ByteBuffer.wrap(pulled));
        try (Buffer source = holding(clientNode, kind, data)) {
            Call call = call(PULL).source(source);
            long before = serverNode.counters().receivedBytes();
            var outcome = call.send();
            while (!outcome.isDone() && serverNode.counters().receivedBytes() - before < head) {
                LockSupport.parkNanos(100_000);
            }
            file.truncate(0);

            if (outcome.handle((reply, failure) -> failure).join() instanceof LnetException failure) {
                assertThat(failure.reason()).isEqualTo(Reason.BAD_BUFFER);
                // The last bytes may have been in the socket already.
                boolean whole = moves.poll(1, TimeUnit.MINUTES);
                assertThat(IntStream.range(0, data.length)
                                .filter(at -> pulled[at] != data[at] && (whole || pulled[at] != 0)))
                        .isEmpty();
            } else {
                assertThat(pulled).isEqualTo(data);
            }
            call.whenReleased().join();
            ByteBuffer body = ByteBuffer.wrap(data, 0, 100);
            assertThat(call(ECHO).body(body).send().join()).isEqualTo(body);
        }
    }

    @Test
    void piecesOfFilesAndMemoryGoAsOneBuffer() throws Exception {
        byte[] data = Bytes.pattern(300_000, 9);
        Buffer region = holding(clientNode, Kind.REGION, data);
        Buffer mapping = clientNode.buffers().wrap(file.map(MapMode.READ_ONLY, START, data.length));
        List<Buffer> kinds = List.of(region, mapping, clientNode.buffers().wrap(ByteBuffer.wrap(data)));
        List<Buffer> pieces = new ArrayList<>();
        for (int at = 0, length = 1; at < data.length; at += length, length = length * 3 + 1) {
            pieces.add(kinds.get(pieces.size() % 3).slice(at, Math.min(length, data.length - at)));
        }
        store = serverNode.buffers().wrap(ByteBuffer.allocate(data.length));

        call(PULL)
                .checksums(true)
                .source(clientNode.buffers().gather(pieces))
                .send()
                .join();

        Bytes.assertHolds(store, data);
    }

    @Test
    void aBodyFromAFileThatWasCutShortIsRefused() throws Exception {
        ByteBuffer body = file.map(MapMode.READ_WRITE, 0, SMALL).put(0, Bytes.pattern(SMALL, 3));
        Call call = call(ECHO);
        assertThat(call.body(body).send().join()).isEqualTo(body);

        file.truncate(0);

        assertThatThrownBy(() -> call.body(body)).isInstanceOf(UncheckedIOException.class);
    }

    /** Other calls go on around it, on the same connections. */
    private void assertFailsAlone(Call call) {
        ByteBuffer body = ByteBuffer.wrap(Bytes.pattern(SMALL, 1));
        var before = call(ECHO).body(body).send();
        var failing = call.send();
        var after = call(ECHO).body(body).send();

        assertThatThrownBy(failing::join)
                .cause()
                .isInstanceOfSatisfying(
                        LnetException.class, e -> assertThat(e.reason()).isEqualTo(Reason.BAD_BUFFER));
        call.whenReleased().join();
        assertThat(List.of(before.join(), after.join())).containsOnly(body);
        assertThat(connectionsLost).hasValue(0);
    }

    private Buffer holding(Node node, Kind kind, byte[] data) throws IOException {
        file.write(ByteBuffer.wrap(data), START);
        return switch (kind) {
            case REGISTERED_MAPPING -> node.buffers().register(file.map(MapMode.READ_WRITE, START, data.length));
            case WRAPPED_MAPPING -> node.buffers().wrap(file.map(MapMode.READ_WRITE, START, data.length));
            case REGION -> node.buffers().file(file, START, data.length);
        };
    }

    private byte[] contents(int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        file.read(bytes, START);
        return bytes.array();
    }

    private Call call(int operation) {
        return client.newCall(serverNode.nids().get(0), "files")
                .operation(operation)
                .timeout(Duration.ofMinutes(1));
    }
}
