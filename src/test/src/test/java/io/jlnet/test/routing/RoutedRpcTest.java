package io.jlnet.test.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.Rpc;
import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.Request;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import io.jlnet.rpc.ServiceException;
import io.jlnet.test.contract.Bytes;
import io.jlnet.test.contract.RoutedNodes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** RPC with checked bulk between a tcp node and an o2ib node, through two routers. */
@ParameterizedClass(name = "client on tcp {0}")
@ValueSource(booleans = {true, false})
class RoutedRpcTest {
    private static final int WRITE = 1;
    private static final int READ = 2;
    private static final int LENGTH = 2 * Node.MTU + 13;

    private final Map<Integer, Buffer> stored = new ConcurrentHashMap<>();
    private final AtomicInteger executions = new AtomicInteger();
    private final RoutedNodes nodes = new RoutedNodes();
    private final List<ManagedNode> routers = List.of(nodes.addRouter(), nodes.addRouter());
    private final Node clientNode;
    private final Node serverNode;
    private final RpcServer server;
    private final RpcClient client;

    RoutedRpcTest(boolean clientOnTcp) throws IOException {
        clientNode = clientOnTcp ? nodes.onTcp : nodes.onRdma;
        serverNode = clientOnTcp ? nodes.onRdma : nodes.onTcp;
        server = Rpc.serve(
                serverNode, Service.named("store").with(WRITE, this::write).with(READ, this::read));
        client = Rpc.client(clientNode);
    }

    @AfterEach
    void stop() {
        client.close();
        server.close();
        nodes.close();
    }

    private void write(Request request) {
        Buffer block = serverNode.buffers().wrap(ByteBuffer.allocate(LENGTH));
        stored.put(request.body().getInt(0), block);
        answerAfter(request, request.pull(0, block));
    }

    private void read(Request request) {
        answerAfter(request, request.push(0, stored.remove(request.body().getInt(0))));
    }

    private void answerAfter(Request request, CompletableFuture<Void> move) {
        executions.incrementAndGet();
        var unused = move.whenComplete((done, failure) -> {
            if (failure == null) {
                request.reply();
            } else {
                request.fail(new ServiceException(1, failure.toString()));
            }
        });
    }

    private Call call(int operation, int key) {
        return client.newCall(serverNode.nids().get(0), "store")
                .operation(operation)
                .body(ByteBuffer.allocate(4).putInt(0, key))
                .checksums(true);
    }

    /** Writes blocks and reads them back, one after another. */
    private CompletableFuture<Void> roundTrips(int key, int count) {
        if (count == 0) {
            return CompletableFuture.completedFuture(null);
        }
        byte[] data = Bytes.pattern(LENGTH, 100 * key + count);
        Buffer back = clientNode.buffers().wrap(ByteBuffer.allocate(LENGTH));
        return call(WRITE, key)
                .source(clientNode.buffers().wrap(ByteBuffer.wrap(data)))
                .send()
                .thenCompose(written -> call(READ, key).sink(back).send())
                .thenRun(() -> Bytes.assertHolds(back, data))
                .thenCompose(checked -> roundTrips(key, count - 1));
    }

    private List<CompletableFuture<Void>> load(int streams, int count) {
        return IntStream.range(0, streams)
                .mapToObj(key -> roundTrips(key, count))
                .toList();
    }

    private static long forwardedBytes(ManagedNode router) {
        return router.inspect(Admin::router).forwarded().bytes();
    }

    @Test
    void bothRoutersCarryBulk() {
        load(2, 2).forEach(CompletableFuture::join);

        assertThat(executions).hasValue(8);
        assertThat(routers)
                .allSatisfy(router -> assertThat(forwardedBytes(router)).isGreaterThan(Node.MTU));
    }

    @Tag("slow")
    @Test
    void aRouterThatClosesUnderLoadCostsNoCall() {
        List<CompletableFuture<Void>> streams = load(8, 16);
        while (forwardedBytes(routers.get(0)) < 8L * LENGTH) {
            assertThat(streams).noneMatch(CompletableFuture::isDone);
        }

        routers.get(0).close();

        streams.forEach(CompletableFuture::join);
        assertThat(executions).hasValue(256);
    }
}
