package io.jlnet.internal.rpc.client;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.rpc.transport.OutcomeListeners;
import io.jlnet.internal.rpc.wire.Metadata;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.CallListener;
import io.jlnet.rpc.ClientInterceptor;
import io.jlnet.rpc.OutgoingCall;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One send of a client that has interceptors. It stands between the call and its listener. */
final class InterceptedSend implements OutgoingCall, CallListener {
    private final CallState call;
    private final int operation;
    private final CallListener listener;
    private final OutcomeListeners outcome = new OutcomeListeners();
    private Metadata metadata;
    private boolean intercepting = true;

    InterceptedSend(CallState call, CallListener listener) {
        this.call = call;
        this.operation = call.operation;
        this.listener = listener;
        this.metadata = call.metadata;
    }

    /** As {@link CallState#send}. */
    boolean send(List<ClientInterceptor> interceptors) {
        boolean sent;
        try {
            try {
                interceptors.forEach(interceptor -> interceptor.intercept(this));
            } finally {
                intercepting = false;
            }
            sent = call.send(this, metadata.prepared());
        } catch (RuntimeException | Error e) {
            LnetException failure = new LnetException(Reason.CANCELLED, Stage.QUEUE, server(), "not sent: " + e);
            outcome.tell(failure);
            throw e;
        }
        if (!sent) {
            outcome.tell(CallFailures.queueFull(call));
        }
        return sent;
    }

    @Override
    public Nid server() {
        return call.target.server();
    }

    @Override
    public String service() {
        return call.target.service();
    }

    @Override
    public int operation() {
        return operation;
    }

    @Override
    public void metadata(String key, String value) {
        requireIntercepting();
        requireNonNull(value);
        if (!call.metadata.asMap().containsKey(key)) {
            metadata = metadata.with(key, value);
        }
    }

    @Override
    public void onOutcome(Consumer<@Nullable LnetException> added) {
        requireIntercepting();
        outcome.add(added);
    }

    private void requireIntercepting() {
        if (!intercepting) {
            throw new IllegalStateException("the interceptor has already returned");
        }
    }

    @Override
    public void onReply(Call done, ByteBuffer body) {
        outcome.tell(null);
        listener.onReply(done, body);
    }

    @Override
    public void onFailure(Call done, LnetException failure) {
        outcome.tell(failure);
        listener.onFailure(done, failure);
    }

    @Override
    public void onRelease(Call done) {
        listener.onRelease(done);
    }
}
