package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.wire.BulkArea;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The pulls and pushes of one call, which fail when it ends. On the loop, unless a method says otherwise. */
final class CallTransfers {
    private final Server server;
    private final ServedCall call;
    private final List<BulkTransfer> started = new ArrayList<>();
    private final AtomicInteger underWay = new AtomicInteger();
    private @Nullable Reason endedBy;

    CallTransfers(Server server, ServedCall call) {
        this.server = server;
        this.call = call;
    }

    /** Moves part of the source or sink. Callable from any thread. */
    CompletableFuture<Void> move(boolean push, long offset, Buffer buffer) {
        BulkTransfer transfer = new BulkTransfer(call, server.lossDetectors, push, offset, buffer);
        underWay.incrementAndGet();
        if (!call.onLoop(() -> start(transfer))) {
            underWay.decrementAndGet();
            transfer.done.completeExceptionally(ended(Reason.SHUT_DOWN));
        }
        return transfer.done;
    }

    /** Moves a large body or reply. */
    void move(boolean push, BulkArea area, ByteBuffer bytes, Consumer<@Nullable Exception> onEnd) {
        Buffer buffer = call.node.buffers().wrap(bytes);
        BulkTransfer transfer = new BulkTransfer(call, server.lossDetectors, push, area.start, buffer);
        transfer.onEnd = onEnd;
        underWay.incrementAndGet();
        start(transfer);
    }

    private void start(BulkTransfer transfer) {
        started.add(transfer);
        call.followIfParked();
        if (endedBy != null) {
            transfer.fail(ended(endedBy));
        } else {
            transfer.start();
        }
    }

    /** Callable from any thread. */
    boolean isUnderWay() {
        return underWay.get() > 0;
    }

    void onChecksum(long offset, long length, int sum) {
        List.copyOf(started).forEach(transfer -> transfer.onChecksum(offset, length, sum));
    }

    void onTransferEnded(BulkTransfer transfer) {
        started.remove(transfer);
        underWay.decrementAndGet();
        forgetIfOver();
    }

    void onCallEnded(Reason why) {
        endedBy = why;
        List.copyOf(started).forEach(transfer -> transfer.fail(ended(why)));
        forgetIfOver();
    }

    private void forgetIfOver() {
        if (endedBy != null && started.isEmpty()) {
            server.leases.forget(call);
        }
    }

    private LnetException ended(Reason reason) {
        return new LnetException(reason, Stage.SEND, call.peer(), "the call has ended (" + reason.code() + ")");
    }
}
