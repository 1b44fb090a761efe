package io.jlnet.internal.rpc.client;

import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.CallListener;
import io.jlnet.rpc.Request;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The caller's side of a {@link Call}: the checks before each change and each send. */
final class ReusableCall implements Call {
    private final Client client;
    private volatile CallState current;
    private @Nullable CallFuture latestFuture;
    /** The use of {@link #current} that the latest future stands for; 0 if none. */
    private long futuresUse;

    ReusableCall(Client client, Binding.Key target) {
        this.client = client;
        this.current = new CallState(client, this, target);
    }

    /**
     * A send without bulk holds none of the caller's memory, so once its future is done, a fresh state can replace it.
     */
    private CallState idle() {
        CallState last = current;
        if (latestFuture != null
                && last.uses.isUnderWay(futuresUse)
                && latestFuture.outcome.isDone()
                && !last.bulk.isSet()) {
            last.attempts.cancel(futuresUse);
            futuresUse = 0;
            last = last.copy();
            current = last;
        }
        last.uses.requireIdle();
        return last;
    }

    @Override
    public Call operation(int code) {
        idle().operation = code;
        return this;
    }

    @Override
    public Call body(ByteBuffer bytes) {
        CallState next = idle();
        next.body.set(next.bulk.setBody(bytes) ? OutgoingMessage.NO_BODY : bytes);
        return this;
    }

    @Override
    public Call source(@Nullable Buffer buffer) {
        CallBulk bulk = idle().bulk;
        bulk.set(bulk.source, buffer);
        return this;
    }

    @Override
    public Call sink(@Nullable Buffer buffer) {
        CallBulk bulk = idle().bulk;
        bulk.set(bulk.sink, buffer);
        return this;
    }

    @Override
    public long pushed() {
        return current.bulk.sink.pushed.count();
    }

    @Override
    public Call metadata(String key, @Nullable String value) {
        CallState next = idle();
        next.metadata = next.metadata.with(key, value).prepared();
        return this;
    }

    @Override
    public Call checksums(boolean wanted) {
        idle().bulk.checksums = wanted;
        return this;
    }

    @Override
    public Call timeout(Duration time) {
        CallState next = idle();
        next.timeoutNanos = Timeouts.toNanos(time);
        next.timeout = time;
        return this;
    }

    @Override
    public Call onBehalfOf(@Nullable Request request) {
        idle().parent = request == null ? null : new ParentRequest(request);
        return this;
    }

    @Override
    public boolean send(CallListener listener) {
        return idle().send(listener);
    }

    @Override
    public CompletableFuture<ByteBuffer> send() {
        return sendWithFuture(client.node.executor()).outcome;
    }

    @Override
    public ByteBuffer call() throws LnetException {
        BlockingSend blocking = new BlockingSend(client.node, current.target.server());
        boolean hasBulk = idle().bulk.isSet();
        return blocking.await(sendWithFuture(blocking), this::cancel, hasBulk);
    }

    private CallFuture sendWithFuture(Executor executor) {
        CallState next = idle();
        CallFuture future = new CallFuture(client.node, executor);
        long use = next.uses.next();
        Runnable cancel = () -> next.attempts.cancel(use);
        if (next.send(future)) {
            future.onEarlyEnd(cancel);
        } else {
            future.refuse(CallFailures.queueFull(next));
        }
        latestFuture = future;
        futuresUse = use;
        return future;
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
        CallState last = current;
        last.attempts.cancel(last.uses.latest());
    }
}
