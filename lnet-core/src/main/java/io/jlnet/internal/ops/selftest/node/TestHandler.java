package io.jlnet.internal.ops.selftest.node;

import io.jlnet.internal.ops.selftest.data.Payloads;
import io.jlnet.internal.ops.selftest.data.Sink;
import io.jlnet.internal.ops.selftest.srpc.ServerRpc;
import io.jlnet.internal.ops.selftest.wire.Check;
import io.jlnet.internal.ops.selftest.wire.Kind;
import io.jlnet.internal.ops.selftest.wire.SrpcLayout;
import io.jlnet.internal.ops.selftest.wire.SrpcMessage;
import io.jlnet.internal.ops.selftest.wire.SrpcService;
import io.jlnet.internal.ops.selftest.wire.SrpcStatus;
import io.jlnet.internal.ops.selftest.wire.Workload;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The server's side of PING and BRW. Each request describes itself, so it needs no session. */
final class TestHandler implements ServerRpc.Handler, Payloads.Borrower {
    private final ServerRpc rpc;
    private final Payloads payloads;
    private int length;
    private Check check = Check.NONE;
    private @Nullable Sink sink;

    TestHandler(ServerRpc rpc, Payloads payloads) {
        this.rpc = rpc;
        this.payloads = payloads;
    }

    @Override
    public void onRequest(SrpcService service) {
        ByteBuffer request = rpc.request.bytes;
        if (service == SrpcService.PING && request.getInt(SrpcLayout.PING_MAGIC) != SrpcMessage.PING_MAGIC) {
            rpc.drop();
            return;
        }
        if (!rpc.request.hasKnownFeatures()) {
            rpc.answer(SrpcStatus.EPROTO);
            return;
        }
        rpc.reply.setFeatures(rpc.request.features());
        if (service == SrpcService.PING) {
            rpc.reply
                    .bytes
                    .putInt(SrpcLayout.PING_REPLY_MAGIC, SrpcMessage.PING_MAGIC)
                    .putInt(SrpcLayout.PING_REPLY_SEQUENCE, request.getInt(SrpcLayout.PING_SEQUENCE));
            rpc.answer(SrpcStatus.OK);
        } else {
            onBulkRequest(request);
        }
    }

    private void onBulkRequest(ByteBuffer request) {
        Kind kind = Kind.withBulkCode(request.getInt(SrpcLayout.BRW_OPERATION));
        Check asked = Check.withCode(request.getInt(SrpcLayout.BRW_CHECK));
        length = request.getInt(SrpcLayout.BRW_LENGTH);
        boolean fits = Workload.isSize(length) && (rpc.request.features() != 0 || length % Workload.PAGE == 0);
        if (kind == null || asked == null || !fits) {
            rpc.answer(SrpcStatus.EINVAL);
        } else if (kind == Kind.READ) {
            rpc.push(payloads.source, length);
        } else if (asked == Check.NONE) {
            rpc.fetch(payloads.uncheckedSink, length);
        } else {
            check = asked;
            payloads.borrow(this);
        }
    }

    @Override
    public int sinkBytes() {
        return length;
    }

    @Override
    public void onSink(Sink lent) {
        sink = lent;
        lent.poison(length, check);
        rpc.fetch(lent.buffer, length);
    }

    @Override
    public void onBulkEnd(boolean moved) {
        Sink used = sink;
        boolean wrong = moved && used != null && used.firstWrong(length, check, rpc.request.bytes.order()) >= 0;
        if (used != null) {
            sink = null;
            payloads.giveBack(used);
        }
        if (moved) {
            rpc.answer(wrong ? SrpcStatus.EBADMSG : SrpcStatus.OK);
        } else {
            rpc.drop();
        }
    }
}
