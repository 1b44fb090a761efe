package io.jlnet.internal.selftest.node;

import io.jlnet.internal.selftest.data.Payloads;
import io.jlnet.internal.selftest.data.Sink;
import io.jlnet.internal.selftest.srpc.Callee;
import io.jlnet.internal.selftest.wire.Check;
import io.jlnet.internal.selftest.wire.Frame;
import io.jlnet.internal.selftest.wire.Kind;
import io.jlnet.internal.selftest.wire.Layout;
import io.jlnet.internal.selftest.wire.Service;
import io.jlnet.internal.selftest.wire.Status;
import io.jlnet.internal.selftest.wire.Workload;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The server's side of PING and BRW. Each request describes itself, so it needs no session. */
final class TestHandler implements Callee.Handler, Payloads.Borrower {
    private final Callee callee;
    private final Payloads payloads;
    private int length;
    private Check check = Check.NONE;
    private @Nullable Sink sink;

    TestHandler(Callee callee, Payloads payloads) {
        this.callee = callee;
        this.payloads = payloads;
    }

    @Override
    public void onRequest(Service service) {
        ByteBuffer request = callee.request.bytes;
        if (service == Service.PING && request.getInt(Layout.PING_MAGIC) != Frame.PING_MAGIC) {
            callee.drop();
            return;
        }
        if (!callee.request.hasKnownFeatures()) {
            callee.answer(Status.EPROTO);
            return;
        }
        callee.reply.setFeatures(callee.request.features());
        if (service == Service.PING) {
            callee.reply
                    .bytes
                    .putInt(Layout.PING_REPLY_MAGIC, Frame.PING_MAGIC)
                    .putInt(Layout.PING_REPLY_SEQUENCE, request.getInt(Layout.PING_SEQUENCE));
            callee.answer(Status.OK);
        } else {
            onBulkRequest(request);
        }
    }

    private void onBulkRequest(ByteBuffer request) {
        Kind kind = Kind.withBulkCode(request.getInt(Layout.BRW_OPERATION));
        Check asked = Check.withCode(request.getInt(Layout.BRW_CHECK));
        length = request.getInt(Layout.BRW_LENGTH);
        boolean fits = Workload.isSize(length) && (callee.request.features() != 0 || length % Workload.PAGE == 0);
        if (kind == null || asked == null || !fits) {
            callee.answer(Status.EINVAL);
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
            callee.answer(wrong ? Status.EBADMSG : Status.OK);
        } else {
            callee.drop();
        }
    }
}
