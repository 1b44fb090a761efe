package io.jlnet.test.reliability;

import io.jlnet.Rpc;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.internal.runtime.memory.PoolSettings;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.internal.O2ibDriverProvider;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import io.jlnet.test.contract.LoopbackNodes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A client and a server on tcp, or on o2ib over the in-memory verbs, whose calls give back a number. */
final class EchoPair implements AutoCloseable {
    static final int INLINE = 0;
    static final int BULK = 1;
    static final int UNANSWERED = 2;

    final FakeFabric fabric = new FakeFabric(DeviceProfile.CONNECTX5);
    final Node server;
    final Node client;
    final RpcClient rpc;

    private final RpcServer serving;

    /** The progress and the executor are the client's. */
    EchoPair(String net, Progress progress, @Nullable Executor executor) throws IOException {
        if (net.equals("tcp")) {
            LoopbackNodes nodes = new LoopbackNodes();
            server = nodes.builder().start();
            var builder = nodes.builder().progress(progress);
            client = (executor == null ? builder : builder.executor(executor)).start();
        } else {
            server = rdmaNode("192.0.2.1@o2ib", Progress.THREAD, null);
            client = rdmaNode("192.0.2.2@o2ib", progress, executor);
        }
        serving = Rpc.serve(
                server,
                Service.named("echo")
                        .withInline(INLINE, (request, reply) -> reply.put(request))
                        .with(BULK, request -> {
                            ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES);
                            try (Buffer sink = server.buffers().wrap(bytes)) {
                                request.pull(0, sink).join();
                            }
                            request.reply(bytes);
                        })
                        .with(UNANSWERED, request -> {}));
        rpc = Rpc.client(client);
    }

    private Node rdmaNode(String text, Progress progress, @Nullable Executor executor) throws IOException {
        Nid nid = Nid.parse(text);
        NodeSettings settings = new NodeSettings(
                new ImaginaryHost(),
                List.of(new O2ibDriverProvider(fabric.host((int) nid.toLong()))),
                DriverSettings.DEFAULTS,
                new PoolSettings(0, false),
                progress,
                Duration.ofSeconds(1),
                executor,
                null);
        return NodeFactory.start(settings, List.of(NetConfig.of(nid)));
    }

    CompletableFuture<ByteBuffer> call(int operation, long number, Duration timeout) {
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES).putLong(0, number);
        Call call =
                rpc.newCall(server.nids().get(0), "echo").operation(operation).timeout(timeout);
        return (operation == BULK ? call.source(client.buffers().wrap(bytes)) : call.body(bytes)).send();
    }

    void requireWorking() {
        for (int operation : new int[] {INLINE, BULK}) {
            if (call(operation, 42, Duration.ofSeconds(20)).join().getLong() != 42) {
                throw new AssertionError("a wrong reply");
            }
        }
    }

    @Override
    public void close() {
        rpc.close(Duration.ZERO);
        serving.close(Duration.ZERO);
        client.close();
        server.close();
    }
}
