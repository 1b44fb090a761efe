package io.jlnet.internal.rpc.server;

import io.jlnet.internal.access.BodyLimit;
import io.jlnet.internal.rpc.transport.BodyCopy;
import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.rpc.wire.BulkArea;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.jvm.BodyBudgets;
import io.jlnet.internal.runtime.jvm.HeapBudget;
import io.jlnet.lnet.Alarm;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;

/**
 * A reply that is too large for a message: offers it until the client has room, pushes it, and then ends the call. The
 * call stays open meanwhile, so its deadline and lease free the memory, and no copy of the request runs again.
 */
final class LargeReply {
    private static final long OFFER_INTERVAL = TimeUnit.MILLISECONDS.toNanos(500);

    private final Server server;
    private final ServedCall call;
    private final HeapBudget.Reservation reservation;
    private final Alarm nextOffer;
    private ByteBuffer bytes;
    private boolean accepted;

    private LargeReply(Server server, ServedCall call, HeapBudget.Reservation reservation, ByteBuffer bytes) {
        this.server = server;
        this.call = call;
        this.reservation = reservation;
        this.bytes = bytes;
        this.nextOffer = call.node.loop().newAlarm(this::offer);
    }

    /** Copies a reply on the handler's thread, and returns what the loop is to do with it. */
    static Runnable prepare(Server server, ServedCall call, ByteBuffer reply) {
        int length = reply.remaining();
        if (call.session.revision == 0) {
            String why = "away a reply of " + length + " bytes: above 16 KiB, the caller needs a newer jlnet";
            return () -> call.end(new Answer(ReplyStatus.HANDLER_FAILED, 0, Answer.text(why)), true);
        }
        if (length > server.maxBodyBytes) {
            String why = BodyLimit.pastLimit("reply", length, "service", server.maxBodyBytes);
            return () -> call.end(Answer.tooLarge(RpcHeader.OF_REPLY, why), true);
        }
        HeapBudget.Reservation reservation =
                BodyBudgets.of(call.node.buffers()).repliesOut().reserve(length);
        boolean copied = false;
        try {
            if (await(call, reservation)) {
                ByteBuffer copy = BodyCopy.tryCopyOf(reply);
                if (copy != null) {
                    copied = true;
                    return () -> new LargeReply(server, call, reservation, copy).start();
                }
            }
            return () -> call.end(Answer.of(ReplyStatus.NO_MEMORY, 0), true);
        } catch (RuntimeException e) {
            // The request counts as answered already, so nothing else would end it before its deadline.
            Answer failure = server.answerTo(e);
            return () -> call.end(failure, true);
        } finally {
            if (!copied) {
                reservation.release();
            }
        }
    }

    /** The loop frees the memory, so it cannot wait for it. */
    private static boolean await(ServedCall call, HeapBudget.Reservation reservation) {
        if (reservation.granted.isDone() || call.node.loop().isCurrent()) {
            return reservation.granted.getNow(false) && !call.isCancelled();
        }
        Runnable stop = () -> reservation.granted.complete(false);
        try {
            return call.cancellation().add(stop)
                    && reservation
                            .granted
                            .completeOnTimeout(false, call.timeLeft().toNanos(), TimeUnit.NANOSECONDS)
                            .join();
        } finally {
            call.cancellation().remove(stop);
        }
    }

    private void start() {
        if (call.isOpen()) {
            call.largeReply = this;
            offer();
        } else {
            reservation.release();
        }
    }

    private void offer() {
        server.sendOffer(call, bytes.remaining());
        nextOffer.set(OFFER_INTERVAL);
    }

    void onAccept() {
        if (accepted) {
            return;
        }
        accepted = true;
        nextOffer.cancel();
        call.transfers.move(true, BulkArea.REPLY, bytes, failure -> {
            free();
            call.end(
                    failure == null
                            ? Answer.of(ReplyStatus.OK, 0)
                            : Answer.of(ReplyStatus.ABANDONED, RpcHeader.CLIENT_SILENT),
                    true);
        });
    }

    void onCallEnded() {
        nextOffer.cancel();
        if (!accepted) {
            free();
        }
    }

    private void free() {
        // The handler may keep its request.
        bytes = OutgoingMessage.NO_BODY;
        reservation.release();
    }
}
