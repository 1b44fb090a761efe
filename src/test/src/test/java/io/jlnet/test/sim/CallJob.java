package io.jlnet.test.sim;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.CallListener;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;

/** A call to a {@link CheckedService}. Its body is its id and then its pattern, which the reply repeats. */
final class CallJob extends Job implements CallListener {
    private final ByteBuffer body;
    private Call call;
    private Payload bulk;

    CallJob(long id, Order order) {
        super(id, order);
        int length = hasBulk() ? 0 : order.length();
        body = ByteBuffer.allocate(Long.BYTES + length)
                .putLong(id)
                .put(Payload.pattern(id, length))
                .flip();
    }

    boolean hasBulk() {
        return order.kind() == Order.Kind.PULL || order.kind() == Order.Kind.PUSH;
    }

    void requireBody(ByteBuffer got) {
        world.require(body.equals(got), Check.BYTES, () -> "a body of " + this + " is wrong");
    }

    @Override
    void send() {
        Call idle = node.idleCalls.remove(reuseKey());
        call = idle != null ? idle : node.client.newCall(order.target(), CheckedService.NAME);
        call.operation(order.kind() == Order.Kind.INLINE_CALL ? CheckedService.INLINE : CheckedService.HANDLED)
                .body(body)
                .checksums(world.dice.oneIn(3))
                .timeout(Duration.ofNanos(order.timeout()));
        bulk = hasBulk() ? node.payloads.lend(this, order.length()) : null;
        if (order.kind() == Order.Kind.PULL) {
            call.source(bulk.fill().buffer);
        } else if (order.kind() == Order.Kind.PUSH) {
            call.sink(bulk.buffer);
        }
        world.require(call.send(this), Check.PROGRESS, () -> this + " is refused");
    }

    private List<Object> reuseKey() {
        return List.of(order.target(), order.kind());
    }

    @Override
    void cancel() {
        if (call != null) {
            call.cancel();
        }
    }

    @Override
    boolean isConfirmed() {
        return true;
    }

    @Override
    public void onReply(Call done, ByteBuffer reply) {
        onOutcome(null);
        requireBody(reply);
        if (order.kind() == Order.Kind.PUSH) {
            bulk.requireFilled(order.length());
        }
    }

    @Override
    public void onFailure(Call done, LnetException why) {
        onOutcome(why);
        world.require(why.reason() != Reason.BAD_CHECKSUM, Check.BYTES, () -> this + " failed with " + why);
    }

    @Override
    public void onRelease(Call done) {
        onReleased();
        call = null;
        node.idleCalls.put(reuseKey(), done);
        if (bulk != null) {
            bulk.release();
        }
    }
}
