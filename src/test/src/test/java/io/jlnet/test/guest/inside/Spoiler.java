package io.jlnet.test.guest.inside;

import io.jlnet.internal.selftest.data.Payloads;
import io.jlnet.internal.selftest.srpc.Callee;
import io.jlnet.internal.selftest.srpc.OnLoop;
import io.jlnet.internal.selftest.srpc.Reception;
import io.jlnet.internal.selftest.srpc.Srpc;
import io.jlnet.internal.selftest.wire.Service;
import io.jlnet.internal.selftest.wire.Status;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Node;
import java.time.Duration;

/** Takes test requests ahead of a test node that starts later, and gets the last byte of each read wrong. */
final class Spoiler implements Callee.Handler {
    private final Callee callee;
    private final Buffer data;

    private Spoiler(Callee callee, Buffer data) {
        this.callee = callee;
        this.data = data;
    }

    /** Returns what ends it. */
    static Runnable start(Node node) {
        var payloads = new Payloads(node.buffers(), Node.MTU, 0);
        payloads.source.bytes().put(Node.MTU - 1, (byte) 0);
        var reception = new Reception(
                new Srpc(node, Duration.ofMinutes(1)),
                Service.TEST_PORTAL,
                8,
                callee -> new Spoiler(callee, payloads.source));
        OnLoop.run(node.loop(), reception::open).join();
        return () -> OnLoop.run(node.loop(), reception::close).join();
    }

    @Override
    public void onRequest(Service service) {
        callee.push(data, Node.MTU);
    }

    @Override
    public void onBulkEnd(boolean moved) {
        callee.answer(Status.OK);
    }
}
