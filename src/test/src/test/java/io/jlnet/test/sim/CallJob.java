package io.jlnet.test.sim;

import io.jlnet.Rpc;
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

    CallJob(long id, JobSpec spec) {
        super(id, spec);
        int length = hasBulk() ? 0 : spec.length();
        body = ByteBuffer.allocate(Long.BYTES + length)
                .putLong(id)
                .put(Payload.pattern(id, length))
                .flip();
    }

    boolean hasBulk() {
        return spec.kind() == JobSpec.Kind.PULL || spec.kind() == JobSpec.Kind.PUSH;
    }

    /** Every third call has metadata. Some of those that may fail ask an interceptor to refuse them. */
    String tag() {
        return id % 3 != 0 ? null : id % 30 == 0 && !spec.plain() ? CheckedService.REFUSE : "job " + id;
    }

    void requireBody(ByteBuffer got) {
        context.require(body.equals(got), Check.BYTES, () -> "a body of " + this + " is wrong");
    }

    @Override
    void send() {
        Call idle = node.idleCalls.remove(reuseKey());
        call = idle != null ? idle : node.client.newCall(spec.target(), CheckedService.NAME);
        call.operation(spec.kind() == JobSpec.Kind.INLINE_CALL ? CheckedService.INLINE : CheckedService.HANDLED)
                .metadata(CheckedService.TAG, tag())
                .body(body)
                .checksums(context.random.oneIn(3))
                .timeout(Duration.ofNanos(spec.timeout()));
        bulk = hasBulk() ? node.payloads.lend(this, spec.length()) : null;
        if (spec.kind() == JobSpec.Kind.PULL) {
            call.source(bulk.fill().buffer);
        } else if (spec.kind() == JobSpec.Kind.PUSH) {
            call.sink(bulk.buffer);
        }
        context.require(call.send(this), Check.PROGRESS, () -> this + " is refused");
    }

    private List<Object> reuseKey() {
        return List.of(spec.target(), spec.kind());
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
        if (spec.kind() == JobSpec.Kind.INLINE_CALL && body.remaining() > Rpc.MAX_BODY) {
            context.require(body.slice(0, Long.BYTES).equals(reply), Check.BYTES, () -> this + " has a wrong reply");
        } else {
            requireBody(reply);
        }
        if (spec.kind() == JobSpec.Kind.PUSH) {
            bulk.requireFilled(spec.length());
            context.require(done.pushed() == spec.length(), Check.BYTES, () -> this + " counts " + done.pushed());
        }
    }

    @Override
    public void onFailure(Call done, LnetException why) {
        onOutcome(why);
        context.require(why.reason() != Reason.BAD_CHECKSUM, Check.BYTES, () -> this + " failed with " + why);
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
