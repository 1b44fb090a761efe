package io.jlnet.internal.ops.selftest.srpc;

import io.jlnet.internal.ops.selftest.wire.SrpcLayout;
import io.jlnet.internal.ops.selftest.wire.SrpcMessage;
import io.jlnet.internal.ops.selftest.wire.SrpcService;
import io.jlnet.internal.ops.selftest.wire.SrpcStatus;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.util.function.Consumer;
import java.util.function.Function;

/** Serves one RPC at a time, and allocates nothing. Each request ends with {@link #answer} or {@link #drop}. */
public final class ServerRpc {
    /** Serves the requests of one {@code ServerRpc}, one at a time, so it may keep the current request's state. */
    public interface Handler {
        /** The reply's header is already written, with every supported feature. */
        void onRequest(SrpcService service);

        /** A push or a fetch is over, and its buffer is free. */
        void onBulkEnd(boolean moved);
    }

    public final SrpcMessage request = new SrpcMessage();
    public final SrpcMessage reply = new SrpcMessage();

    private final Srpc srpc;
    private final Consumer<ServerRpc> onIdle;
    private final Handler handler;
    private final Transfer transfer;
    private final Buffer replyBuffer;
    private final Events events = new Events();
    private Step step = Step.REPLY;
    private boolean failed;

    private enum Step {
        PUSH,
        FETCH,
        REPLY
    }

    ServerRpc(Srpc srpc, Function<ServerRpc, Handler> handlers, Consumer<ServerRpc> onIdle) {
        this.srpc = srpc;
        this.onIdle = onIdle;
        transfer = srpc.node
                .newTransfer()
                .portal(SrpcService.REPLY_PORTAL)
                .acknowledged(false)
                .exactLength(true)
                .timeout(srpc.timeout);
        replyBuffer = srpc.bufferOf(reply);
        handler = handlers.apply(this);
    }

    void serve(SrpcService service, MatchEvent event, byte[] inbox) {
        System.arraycopy(inbox, (int) event.offset(), request.bytes.array(), 0, SrpcMessage.SIZE);
        if (!request.recognize(service.requestType)) {
            drop();
            return;
        }
        failed = false;
        transfer.to(event.source(), event.sourcePid()).from(event.target());
        reply.begin(service.replyType, SrpcMessage.BYTE_LENGTHS);
        if (request.hasKnownVersion()) {
            handler.onRequest(service);
        } else {
            answer(SrpcStatus.EPROTO);
        }
    }

    public void push(Buffer source, int length) {
        start(Step.PUSH, SrpcLayout.BULK_ID, source, length);
    }

    public void fetch(Buffer sink, int length) {
        start(Step.FETCH, SrpcLayout.BULK_ID, sink, length);
    }

    public void answer(int status) {
        reply.bytes.putInt(SrpcLayout.STATUS, status);
        start(Step.REPLY, SrpcLayout.REPLY_ID, replyBuffer, SrpcMessage.SIZE);
    }

    /** Ends the request without an answer. */
    public void drop() {
        srpc.dropped++;
        onIdle.accept(this);
    }

    /** Makes the transfer under way fail, and every later one of this request. */
    void abort() {
        failed = true;
        transfer.cancel();
    }

    private void start(Step next, int idAt, Buffer buffer, int length) {
        step = next;
        if (!failed) {
            transfer.matchBits(request.bytes.getLong(idAt)).buffer(buffer, 0, length);
            if (next == Step.FETCH ? transfer.get(events) : transfer.put(events)) {
                return;
            }
        }
        failed = true;
        onStepEnd();
    }

    private void onStepEnd() {
        if (step != Step.REPLY) {
            handler.onBulkEnd(!failed);
        } else if (failed) {
            drop();
        } else {
            onIdle.accept(this);
        }
    }

    private final class Events implements TransferListener {
        @Override
        public void onSuccess(Transfer done, long length) {
            if (step == Step.PUSH) {
                srpc.bytesPushed += length;
            } else if (step == Step.FETCH) {
                srpc.bytesFetched += length;
            }
        }

        @Override
        public void onFailure(Transfer done, LnetException why) {
            if (!failed) {
                srpc.errors++;
                failed = true;
            }
        }

        @Override
        public void onRelease(Transfer done) {
            onStepEnd();
        }
    }
}
