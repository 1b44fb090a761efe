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
    private final ServerRpc callee;
    private final Payloads payloads;
    private int length;
    private Check check = Check.NONE;
    private @Nullable Sink sink;

    TestHandler(ServerRpc callee, Payloads payloads) {
        this.callee = callee;
        this.payloads = payloads;
    }

    @Override
    public void onRequest(SrpcService service) {
        ByteBuffer request = callee.request.bytes;
        if (service == SrpcService.PING && request.getInt(SrpcLayout.PING_MAGIC) != SrpcMessage.PING_MAGIC) {
            callee.drop();
            return;
        }
        if (!callee.request.hasKnownFeatures()) {
            callee.answer(SrpcStatus.EPROTO);
            return;
        }
        callee.reply.setFeatures(callee.request.features());
        if (service == SrpcService.PING) {
            callee.reply
                    .bytes
                    .putInt(SrpcLayout.PING_REPLY_MAGIC, SrpcMessage.PING_MAGIC)
                    .putInt(SrpcLayout.PING_REPLY_SEQUENCE, request.getInt(SrpcLayout.PING_SEQUENCE));
            callee.answer(SrpcStatus.OK);
        } else {
            onBulkRequest(request);
        }
    }

    private void onBulkRequest(ByteBuffer request) {
        Kind kind = Kind.withBulkCode(request.getInt(SrpcLayout.BRW_OPERATION));
        Check asked = Check.withCode(request.getInt(SrpcLayout.BRW_CHECK));
        length = request.getInt(SrpcLayout.BRW_LENGTH);
        boolean fits = Workload.isSize(length) && (callee.request.features() != 0 || length % Workload.PAGE == 0);
        if (kind == null || asked == null || !fits) {
            callee.answer(SrpcStatus.EINVAL);
        } else if (kind == Kind.READ) {
            callee.push(payloads.source, length);
        } else if (asked == Check.NONE) {
            callee.fetch(payloads.uncheckedSink, length);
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
        callee.fetch(lent.buffer, length);
    }

    @Override
    public void onBulkEnd(boolean moved) {
        Sink used = sink;
        boolean wrong = moved && used != null && used.firstWrong(length, check, callee.request.bytes.order()) >= 0;
        if (used != null) {
            sink = null;
            payloads.giveBack(used);
        }
        if (moved) {
            callee.answer(wrong ? SrpcStatus.EBADMSG : SrpcStatus.OK);
        } else {
            callee.drop();
        }
    }
}
