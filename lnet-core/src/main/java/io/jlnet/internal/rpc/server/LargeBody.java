package io.jlnet.internal.rpc.server;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.access.BodyLimit;
import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.rpc.wire.BulkArea;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.jvm.BodyBudgets;
import io.jlnet.internal.runtime.jvm.HeapBudget;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.Handler;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A request's body that is too large for its message: waits for memory, and pulls it before the handler runs. */
final class LargeBody {
    private final ServedCall call;
    private final int length;
    private final Alarm giveUp;
    /** One for the call, one while the body is pulled, and one while the handler runs. At 0 the memory is free. */
    private final AtomicInteger holds = new AtomicInteger(1);

    private HeapBudget.@Nullable Reservation reservation;
    private @Nullable ByteBuffer bytes;
    private boolean arrived;
    private boolean handedOver;
    private boolean heldByCall = true;

    private LargeBody(ServedCall call, int length) {
        this.call = call;
        this.length = length;
        this.giveUp = call.node.loop().newAlarm(() -> call.tryRefuse(RpcHeader.OVERLOADED));
    }

    private static long lengthIn(RpcHeader request) {
        return request.fields.getLong(RpcHeader.BODY_LENGTH, 0);
    }

    /** Returns the answer to a request whose body the server can never take, or null. */
    static @Nullable Answer refusalOf(Server server, RpcHeader request) {
        long length = lengthIn(request);
        long budget = BodyBudgets.of(server.node.buffers()).requests().capacity;
        if (length > server.maxBodyBytes) {
            return Answer.tooLarge(0, BodyLimit.pastLimit("request", length, "service", server.maxBodyBytes));
        }
        return length > budget ? Answer.tooLarge(0, BodyLimit.pastBudget("request", length, "server", budget)) : null;
    }

    static @Nullable LargeBody of(ServedCall call, RpcHeader request) {
        return request.hasLargeBody() ? new LargeBody(call, (int) lengthIn(request)) : null;
    }

    /** Goes on once the body has arrived, unless the call has ended by then. On the loop. */
    void fetch(long patienceNanos, Runnable next) {
        giveUp.set(patienceNanos);
        reservation = BodyBudgets.of(call.node.buffers()).requests().reserve(length);
        var unused = reservation.granted.thenRun(() -> call.onLoop(() -> pull(next)));
    }

    private void pull(Runnable next) {
        giveUp.cancel();
        try {
            bytes = call.isOpen() ? ByteBuffer.allocate(length) : null;
        } catch (OutOfMemoryError e) {
            call.tryRefuse(RpcHeader.OVERLOADED);
        }
        if (bytes == null) {
            return;
        }
        holds.incrementAndGet();
        call.transfers.move(false, BulkArea.BODY, bytes, failure -> {
            if (failure instanceof LnetException known && known.reason() == Reason.BAD_CHECKSUM) {
                call.tryRefuse(Answer.of(failure));
            } else if (failure != null) {
                call.tryRefuse(RpcHeader.HOLD_BACK);
            }
            drop();
            arrived = call.isOpen();
            if (arrived) {
                next.run();
            }
        });
    }

    /** Returns false while no executor has been given the call. */
    boolean hasArrived() {
        return arrived;
    }

    /** Keeps the memory counted while the handler runs, even if the call ends. */
    void handle(Handler handler) throws Exception {
        if (holds.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0) {
            handedOver = true;
            try {
                handler.handle(call);
            } finally {
                drop();
            }
        }
    }

    ByteBuffer bytes() {
        return bytes == null ? OutgoingMessage.NO_BODY : bytes;
    }

    /** The call has ended, or is parked and so counted elsewhere. */
    void letGo() {
        giveUp.cancel();
        if (reservation != null && heldByCall) {
            heldByCall = false;
            drop();
        }
    }

    private void drop() {
        if (holds.decrementAndGet() == 0) {
            if (!handedOver) {
                // The call may stay in the executor's queue for long.
                bytes = null;
            }
            requireNonNull(reservation).release();
        }
    }
}
