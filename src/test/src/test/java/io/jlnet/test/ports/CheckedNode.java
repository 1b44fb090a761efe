package io.jlnet.test.ports;

import io.jlnet.NodeBuilder;
import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerListener;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.Request;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** A node that serves and makes calls whose bulk is checked in both directions. */
final class CheckedNode implements AutoCloseable {
    private static final int WRITE = 0;
    private static final int READ = 1;
    private static final int LENGTH = 70_000;

    final Node node;

    /** How often a peer went down or restarted. */
    final AtomicInteger losses = new AtomicInteger();

    private final String name;
    private final RpcServer server;
    private final RpcClient client;

    CheckedNode(String name, NodeBuilder builder) throws LnetException {
        this.name = name;
        node = builder.start();
        node.addPeerListener(new PeerListener() {
            @Override
            public void onDown(Nid nid, LnetException why) {
                losses.incrementAndGet();
            }

            @Override
            public void onRestart(Nid nid) {
                losses.incrementAndGet();
            }
        });
        server = Rpc.serve(node, Service.named("check").with(WRITE, this::write).with(READ, this::read));
        client = Rpc.client(node);
    }

    private void write(Request request) {
        ByteBuffer bytes = ByteBuffer.allocate(LENGTH);
        long seed = request.body().getLong();
        request.pull(0, node.buffers().wrap(bytes)).join();
        check(bytes, seed);
        answer(request);
    }

    private void read(Request request) {
        request.push(0, node.buffers().wrap(pattern(request.body().getLong()))).join();
        answer(request);
    }

    private void answer(Request request) {
        request.reply(StandardCharsets.UTF_8.encode(name + " " + request.peer()));
    }

    /** Writes and reads, and returns the server's name and its NID for this node. */
    String exchange(Nid target) {
        long seed = ThreadLocalRandom.current().nextLong();
        call(target, WRITE, seed)
                .source(node.buffers().wrap(pattern(seed)))
                .send()
                .join();
        ByteBuffer bytes = ByteBuffer.allocate(LENGTH);
        Buffer sink = node.buffers().wrap(bytes);
        ByteBuffer reply = call(target, READ, ~seed).sink(sink).send().join();
        check(bytes, ~seed);
        return StandardCharsets.UTF_8.decode(reply).toString();
    }

    private Call call(Nid target, int operation, long seed) {
        return client.newCall(target, "check")
                .operation(operation)
                .body(ByteBuffer.allocate(Long.BYTES).putLong(0, seed))
                .timeout(Duration.ofSeconds(40));
    }

    private static ByteBuffer pattern(long seed) {
        byte[] bytes = new byte[LENGTH];
        new SplittableRandom(seed).nextBytes(bytes);
        return ByteBuffer.wrap(bytes);
    }

    private static void check(ByteBuffer bytes, long seed) {
        if (!bytes.clear().equals(pattern(seed))) {
            throw new IllegalStateException("the bulk is wrong");
        }
    }

    @Override
    public void close() {
        client.close();
        server.close();
        node.close();
    }
}
