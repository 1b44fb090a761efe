package io.jlnet.internal.rpc.server;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.rpc.transport.OutcomeListeners;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Loop;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import io.jlnet.rpc.Handler;
import io.jlnet.rpc.IncomingCall;
import io.jlnet.rpc.InlineHandler;
import io.jlnet.rpc.ServerInterceptor;
import io.jlnet.rpc.ServiceException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One call of a service that has interceptors: what they see of it, and what they have added to it. */
final class InterceptedCall implements IncomingCall {
    private interface Body {
        void run() throws Exception;
    }

    private final Loop loop;
    private final String service;
    private final Nid peer;
    private final int operation;
    private final Map<String, String> metadata;
    private final long arrivedAt;
    private final long nanosLeft;
    private final List<Callable<? extends AutoCloseable>> scopes = new ArrayList<>();
    private final OutcomeListeners outcome = new OutcomeListeners();
    private boolean intercepting = true;

    InterceptedCall(Loop loop, String service, Nid peer, RpcHeader request) {
        this.loop = loop;
        this.service = service;
        this.peer = peer;
        this.operation = request.code;
        this.metadata = request.metadata.asMap();
        this.arrivedAt = loop.nanoTime();
        this.nanosLeft = TimeUnit.MICROSECONDS.toNanos(request.microsLeft);
    }

    /** On the loop. */
    void intercept(List<ServerInterceptor> interceptors) throws ServiceException {
        try {
            for (ServerInterceptor interceptor : interceptors) {
                interceptor.intercept(this);
            }
        } finally {
            intercepting = false;
        }
    }

    @Override
    public Nid peer() {
        return peer;
    }

    @Override
    public String service() {
        return service;
    }

    @Override
    public int operation() {
        return operation;
    }

    @Override
    public Map<String, String> metadata() {
        return metadata;
    }

    @Override
    public void aroundHandler(Callable<? extends AutoCloseable> scope) {
        requireIntercepting();
        scopes.add(requireNonNull(scope));
    }

    @Override
    public void onOutcome(Consumer<@Nullable LnetException> listener) {
        requireIntercepting();
        outcome.add(listener);
    }

    private void requireIntercepting() {
        if (!intercepting) {
            throw new IllegalStateException("the interceptor has already returned");
        }
    }

    Handler wrap(Handler handler) {
        return scopes.isEmpty() ? handler : request -> runInScopes(0, () -> handler.handle(request));
    }

    void runInline(InlineHandler handler, ByteBuffer request, ByteBuffer reply) throws Exception {
        runInScopes(0, () -> handler.handle(request, reply));
    }

    @SuppressWarnings("try") // A scope is only opened and closed.
    private void runInScopes(int first, Body body) throws Exception {
        if (first == scopes.size()) {
            body.run();
            return;
        }
        try (AutoCloseable unused = scopes.get(first).call()) {
            runInScopes(first + 1, body);
        }
    }

    /** On the loop. */
    void onAnswer(ReplyStatus status, int code, ByteBuffer body) {
        if (!outcome.isEmpty()) {
            outcome.tell(failureOf(status, code, body));
        }
    }

    private @Nullable LnetException failureOf(ReplyStatus status, int code, ByteBuffer body) {
        return switch (status) {
            case OK -> null;
            case SERVICE_ERROR -> new ServiceException(code, text(body), peer);
            case REFUSED -> new ServiceException(code, text(body), peer, Stage.REFUSED);
            case TOO_LARGE -> failure(Reason.TOO_LARGE, text(body));
            case NO_MEMORY -> failure(Reason.OUT_OF_MEMORY, "there was no memory for the large reply");
            case BAD_CHECKSUM -> failure(Reason.BAD_CHECKSUM, text(body));
            case SERVER_CLOSED -> failure(Reason.SHUT_DOWN, "the service was closed during the call");
            case UNPARKED ->
                code == RpcHeader.OVERLOADED
                        ? failure(Reason.LIMIT_REACHED, "too many calls are parked")
                        : failure(Reason.CALL_AGAIN, "the service is closing, and has ended the parked call");
            case ABANDONED ->
                loop.nanoTime() - arrivedAt >= nanosLeft
                        ? failure(Reason.TIMED_OUT, "the handler did not answer in time")
                        : failure(Reason.CANCELLED, "the caller has given up, or fallen silent");
            case BUSY ->
                code == RpcHeader.CLOSING
                        ? new LnetException(Reason.CLOSING, Stage.REFUSED, peer, "the service is closing")
                        : new LnetException(Reason.BUSY, Stage.REFUSED, peer, "the call did not get its turn");
            default -> failure(Reason.HANDLER_FAILED, "the handler threw " + text(body));
        };
    }

    private LnetException failure(Reason reason, String detail) {
        return new LnetException(reason, Stage.RESPONSE, peer, detail);
    }

    private static String text(ByteBuffer body) {
        return StandardCharsets.UTF_8.decode(body.duplicate()).toString();
    }
}
