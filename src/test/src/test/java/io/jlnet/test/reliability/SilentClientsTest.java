package io.jlnet.test.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.Request;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import io.jlnet.test.contract.LoopbackNodes;
import io.jlnet.test.embed.Jvm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Client processes that are killed or stopped with calls of an hour, whose handlers never return. */
@Tag("slow")
@Timeout(180)
class SilentClientsTest {
    private static final String NAME = "held";
    private static final int HOLD = 0;
    private static final int ANSWER = 1;
    private static final int QUOTA = 128;
    private static final int SINK = 32 << 20;

    private final BlockingQueue<Request> arrived = new LinkedBlockingQueue<>();
    private final CountDownLatch over = new CountDownLatch(1);
    private final List<Request> held = new ArrayList<>();
    private final List<Process> clients = new ArrayList<>();

    /** {@code Caller NID PORT SERVER} fills its quota, and ends with its input. */
    static final class Caller {
        private Caller() {}

        public static void main(String[] args) throws IOException {
            Node node = LoadNode.onTcp(Nid.parse(args[0]), Integer.parseInt(args[1]))
                    .start();
            RpcClient client = Rpc.client(node);
            Buffer sink = node.buffers().wrap(ByteBuffer.allocate(SINK));
            for (int i = 0; i < QUOTA; i++) {
                var unused = client.newCall(Nid.parse(args[2]), NAME)
                        .sink(sink)
                        .timeout(Duration.ofHours(1))
                        .send();
            }
            System.in.readAllBytes();
            Runtime.getRuntime().halt(0);
        }
    }

    @AfterEach
    void end() {
        over.countDown();
        clients.forEach(client -> client.destroyForcibly().onExit().join());
    }

    @Test
    void theirCallsAreCancelledAndNobodyIsLockedOut() throws Exception {
        int port = new LoopbackNodes().port();
        Nid address = LoopbackNodes.freshNid();
        Nid killed = LoopbackNodes.freshNid();
        Service service = Service.named(NAME).with(ANSWER, Request::reply).with(HOLD, request -> {
            arrived.add(request);
            over.await();
        });
        try (Node node = LoadNode.onTcp(address, port).start();
                RpcServer server = Rpc.serve(node, service);
                Buffer data = node.buffers().allocate(SINK)) {
            Process first = startCaller(killed, port, address);
            Process second = startCaller(LoopbackNodes.freshNid(), port, address);
            assertThat(new ProcessBuilder("sh", "-c", "kill -STOP " + second.pid())
                            .start()
                            .waitFor())
                    .isZero();
            CompletableFuture<Void> push = held.get(QUOTA).push(0, data);
            first.destroyForcibly().waitFor();

            callFrom(LoopbackNodes.freshNid(), port, address);
            callFrom(killed, port, address);
            assertThat(push)
                    .failsWithin(Duration.ofSeconds(25))
                    .withThrowableThat()
                    .withCauseInstanceOf(LnetException.class);
            assertThat(held).allMatch(Request::isCancelled);
            server.close(Duration.ZERO);
        }
    }

    private Process startCaller(Nid nid, int port, Nid server) throws Exception {
        Process process = Jvm.start(
                "-XX:TieredStopAtLevel=1", Caller.class.getName(), nid.toString(), "" + port, server.toString());
        clients.add(process);
        for (int i = 0; i < QUOTA; i++) {
            held.add(arrived.poll(1, TimeUnit.MINUTES));
            assertThat(held).doesNotContainNull();
        }
        return process;
    }

    private static void callFrom(Nid nid, int port, Nid server) throws LnetException {
        try (Node node = LoadNode.onTcp(nid, port).start();
                RpcClient client = Rpc.client(node)) {
            assertThat(client.newCall(server, NAME).operation(ANSWER).send()).succeedsWithin(Duration.ofSeconds(20));
        }
    }
}
