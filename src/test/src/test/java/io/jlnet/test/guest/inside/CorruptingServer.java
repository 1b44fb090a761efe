package io.jlnet.test.guest.inside;

import io.jlnet.internal.ops.selftest.data.Payloads;
import io.jlnet.internal.ops.selftest.srpc.OnLoop;
import io.jlnet.internal.ops.selftest.srpc.RequestDispatcher;
import io.jlnet.internal.ops.selftest.srpc.ServerRpc;
import io.jlnet.internal.ops.selftest.srpc.Srpc;
import io.jlnet.internal.ops.selftest.wire.SrpcService;
import io.jlnet.internal.ops.selftest.wire.SrpcStatus;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Node;
import java.time.Duration;

/** Takes test requests ahead of a test node that starts later, and gets the last byte of each read wrong. */
final class CorruptingServer implements ServerRpc.Handler {
    private final ServerRpc callee;
    private final Buffer data;

    private CorruptingServer(ServerRpc callee, Buffer data) {
        this.callee = callee;
        this.data = data;
    }

    /** Returns what ends it. */
    static Runnable start(Node node) {
        var payloads = new Payloads(node.buffers(), Node.MTU, 0);
        payloads.source.bytes().put(Node.MTU - 1, (byte) 0);
        var reception = new RequestDispatcher(
                new Srpc(node, Duration.ofMinutes(1)),
                SrpcService.TEST_PORTAL,
                8,
                callee -> new CorruptingServer(callee, payloads.source));
        OnLoop.run(node.loop(), reception::open).join();
        return () -> OnLoop.run(node.loop(), reception::close).join();
    }

    @Override
    public void onRequest(SrpcService service) {
        callee.push(data, Node.MTU);
    }

    @Override
    public void onBulkEnd(boolean moved) {
        callee.answer(SrpcStatus.OK);
    }
}
