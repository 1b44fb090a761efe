package io.jlnet.test.ports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.Service;
import io.jlnet.test.guest.Eventually;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Several nodes on one address, on either driver. */
abstract class SharedAddressContract {

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int WHO = 0;
    private static final int ECHO_BULK = 1;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    /** The port at which a plain NID listens. */
    abstract int usualPort();

    abstract Node startPlain() throws LnetException;

    abstract Node startServer(int port) throws LnetException;

    abstract Node startClient() throws LnetException;

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    private <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    private Nid serve(Node node) {
        keep(node);
        Nid self = node.nids().get(0);
        keep(Rpc.serve(
                node,
                Service.named("test")
                        .with(WHO, request -> request.reply(StandardCharsets.UTF_8.encode(self + " " + request.peer())))
                        .with(ECHO_BULK, request -> {
                            ByteBuffer bytes = ByteBuffer.allocate((int) request.bulkLength());
                            try (Buffer sink = node.buffers().wrap(bytes)) {
                                request.pull(0, sink).join();
                            }
                            request.reply(ByteBuffer.allocate(Integer.BYTES).putInt(0, bytes.hashCode()));
                        })));
        return self;
    }

    private static String who(RpcClient rpc, Nid server) {
        return StandardCharsets.UTF_8
                .decode(rpc.newCall(server, "test")
                        .operation(WHO)
                        .timeout(PATIENCE)
                        .send()
                        .join())
                .toString();
    }

    private static LnetException failureOf(CompletableFuture<?> future) {
        return (LnetException) catchThrowable(future::join).getCause();
    }

    @Test
    void everyNodeOnTheAddressReachesEveryServerUnderItsOwnNid() throws Exception {
        List<Node> servers = List.of(startServer(0), startPlain(), startServer(0));
        List<Nid> names = servers.stream().map(this::serve).toList();
        assertThat(names).doesNotHaveDuplicates().extracting(Nid::withoutPort).containsOnly(names.get(1));

        for (Node caller : List.of(keep(startClient()), keep(startClient()), servers.get(0), servers.get(1))) {
            RpcClient rpc = keep(Rpc.client(caller));
            for (Nid server : names) {
                assertThat(who(rpc, Nid.parse(server.toString())))
                        .isEqualTo(server + " " + caller.nids().get(0));
                assertThat(caller.ping(server, PATIENCE).join().nids()).containsExactly(server);
            }
        }
    }

    @Test
    void eachClientsBulkIsItsOwn() throws Exception {
        Nid server = serve(startServer(0));
        for (int seed = 0; seed < 3; seed++) {
            Node client = keep(startClient());
            byte[] bytes = new byte[3 << 20];
            new Random(seed).nextBytes(bytes);
            try (Buffer source = client.buffers().wrap(ByteBuffer.wrap(bytes))) {
                ByteBuffer reply = keep(Rpc.client(client))
                        .newCall(server, "test")
                        .operation(ECHO_BULK)
                        .source(source)
                        .timeout(PATIENCE)
                        .send()
                        .join();
                assertThat(reply.getInt()).isEqualTo(ByteBuffer.wrap(bytes).hashCode());
            }
        }
    }

    @Test
    void aServerReachesAClientUntilItLeavesAndTheOthersStay() throws Exception {
        Node server = keep(startServer(0));
        Node leaving = keep(startClient());
        Node staying = keep(startClient());
        Nid left = leaving.nids().get(0);
        leaving.ping(server.nids().get(0), PATIENCE).join();
        staying.ping(server.nids().get(0), PATIENCE).join();
        assertThat(server.ping(left, PATIENCE).join().nids()).containsExactly(left);

        leaving.close();

        // The first may be sent before the server has seen the connection end.
        Eventually.holds(() -> assertThat(
                        failureOf(server.ping(left, PATIENCE)).diagnosis().cause())
                .isEqualTo("client-gone"));
        assertThat(server.ping(staying.nids().get(0), PATIENCE).join().nids()).isEqualTo(staying.nids());
    }

    @Test
    void twoNamesForOneServerBothGetTheirAnswers() throws Exception {
        Nid plain = serve(startPlain());
        RpcClient rpc = keep(Rpc.client(keep(startClient())));

        for (int round = 0; round < 4; round++) {
            assertThat(who(rpc, plain)).startsWith(plain + " ");
            assertThat(who(rpc, plain.withPort(usualPort()))).startsWith(plain + " ");
        }
    }

    @Test
    void aPortThatIsTakenIsRefusedAndItsServerStays() throws Exception {
        Nid server = serve(startServer(0));

        assertThat(((LnetException) catchThrowable(() -> startServer(server.port()))).reason())
                .isEqualTo(Reason.PORT_IN_USE);
        assertThat(who(keep(Rpc.client(keep(startClient()))), server)).startsWith(server + " ");
    }

    @Test
    void aServerThatRestartsOnItsPortIsTheSamePeer() throws Exception {
        Node first = keep(startServer(0));
        Nid server = first.nids().get(0);
        Node client = keep(startClient());
        client.ping(server, PATIENCE).join();
        first.close();

        serve(startServer(server.port()));

        assertThat(who(keep(Rpc.client(client)), server)).startsWith(server + " ");
    }
}
