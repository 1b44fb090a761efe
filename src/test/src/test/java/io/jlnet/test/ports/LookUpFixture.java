package io.jlnet.test.ports;

import static org.assertj.core.api.Assertions.catchThrowable;

import io.jlnet.NodeBuilder;
import io.jlnet.Rpc;
import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.Service;
import io.jlnet.socket.internal.SocketDriverProvider;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;

/** Servers on loopback, and a client that names no interface. */
abstract class LookUpFixture {

    static final Duration PATIENCE = Duration.ofSeconds(30);
    static final int PULL = 1;

    final LookUpHost host = new LookUpHost();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    Node start(DriverProvider... more) {
        List<DriverProvider> providers = new ArrayList<>(List.of(more));
        providers.add(new SocketDriverProvider());
        ManagedNode node = keep(NodeFactory.start(new NodeSettings(host, providers, DriverSettings.DEFAULTS)));
        node.startAutomaticNets(config -> config);
        return node;
    }

    Node server(Nid nid) throws LnetException {
        return serve(keep(new NodeBuilder().net(NetConfig.of(nid)).start()));
    }

    /** Its service answers with its own NID, or with the hash of the bulk. */
    Node serve(Node node) {
        String self = node.nids().get(0).toString();
        keep(Rpc.serve(
                node,
                Service.named("test")
                        .with(0, request -> request.reply(StandardCharsets.UTF_8.encode(self)))
                        .with(PULL, request -> {
                            ByteBuffer bytes = ByteBuffer.allocate((int) request.bulkLength());
                            try (Buffer sink = node.buffers().wrap(bytes)) {
                                request.pull(0, sink).join();
                            }
                            request.reply(ByteBuffer.allocate(Integer.BYTES).putInt(0, bytes.hashCode()));
                        })));
        return node;
    }

    static CompletableFuture<Nid> who(RpcClient rpc, Nid server) {
        return rpc.newCall(server, "test")
                .operation(0)
                .timeout(PATIENCE)
                .send()
                .thenApply(
                        reply -> Nid.parse(StandardCharsets.UTF_8.decode(reply).toString()));
    }

    static LnetException failureOf(CompletableFuture<?> future) {
        return (LnetException) catchThrowable(future::join).getCause();
    }
}
