package io.jlnet.internal.rpc.client;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.loop.Timeouts;
import io.jlnet.internal.reuse.Uses;
import io.jlnet.internal.rpc.mail.Bytes;
import io.jlnet.internal.rpc.wire.Frame;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.CallListener;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The caller's side of a {@link Call}: its settings, and the checks before each send. */
final class ReusableCall implements Call {
    final Binding.Key target;
    final Bytes body = new Bytes();
    final ExposedBulk bulk;
    final Uses uses = new Uses("the call is under way; wait for its release");
    int operation;
    Duration timeout = Duration.ofSeconds(50);
    long timeoutNanos = timeout.toNanos();

    private final Client client;
    private final Attempts attempts;

    private @Nullable CallFuture latestFuture;

    ReusableCall(Client client, Binding.Key target) {
        this.client = client;
        this.target = target;
        this.attempts = new Attempts(client, this);
        this.bulk = new ExposedBulk(client, target.server(), attempts);
    }

    @Override
    public Call operation(int code) {
        uses.requireIdle();
        operation = code;
        return this;
    }

    @Override
    public Call body(ByteBuffer bytes) {
        uses.requireIdle();
        Frame.checkBody(bytes);
        body.set(bytes);
        return this;
    }

    @Override
    public Call source(Buffer buffer) {
        uses.requireIdle();
        bulk.set(buffer, Frame.HAS_SOURCE);
        return this;
    }

    @Override
    public Call sink(Buffer buffer) {
        uses.requireIdle();
        bulk.set(buffer, Frame.HAS_SINK);
        return this;
    }

    @Override
    public Call checksums(boolean wanted) {
        uses.requireIdle();
        bulk.checksums = wanted;
        return this;
    }

    @Override
    public Call timeout(Duration time) {
        uses.requireIdle();
        timeoutNanos = Timeouts.toNanos(time);
        timeout = time;
        return this;
    }

    @Override
    public boolean send(CallListener listener) {
        requireNonNull(listener);
        uses.begin();
        boolean admitted = false;
        boolean started = false;
        try {
            admitted = client.admission.tryEnter();
            if (admitted) {
                bulk.check();
                attempts.start(listener);
                started = true;
            }
            return started;
        } finally {
            if (!started) {
                if (admitted) {
                    client.admission.leave();
                }
                uses.end();
            }
        }
    }

    @Override
    public CompletableFuture<ByteBuffer> send() {
        CallFuture future = new CallFuture(client.node);
        long use = uses.next();
        if (send(future)) {
            future.onCancel(() -> attempts.cancel(use));
        } else {
            future.refuse(
                    new LnetException(Reason.QUEUE_FULL, Stage.QUEUE, target.server(), "too many calls are under way"));
        }
        latestFuture = future;
        return future.outcome;
    }

    /** Hands the call back to the caller. */
    void release() {
        client.onReleased();
        uses.end();
    }

    @Override
    public CompletableFuture<Void> whenReleased() {
        if (latestFuture == null) {
            throw new IllegalStateException("the call was never sent with a future");
        }
        return latestFuture.released;
    }

    @Override
    public void cancel() {
        attempts.cancel(uses.latest());
    }
}
