package io.jlnet.internal.rpc.client;

import io.jlnet.internal.access.BodyLimit;
import io.jlnet.internal.rpc.wire.BulkArea;
import io.jlnet.internal.runtime.jvm.BodyBudgets;
import io.jlnet.internal.runtime.jvm.HeapBudget;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A large reply that the server has offered: waits for memory, exposes it, and accepts. On the loop. */
final class IncomingReply {
    final ExposedBulk room;

    private final Client client;
    private final CallState call;
    private final long length;
    private HeapBudget.@Nullable Reservation reservation;
    private @Nullable ByteBuffer bytes;

    IncomingReply(Client client, CallState call, long length) {
        this.client = client;
        this.call = call;
        this.length = length;
        this.room = new ExposedBulk(client, call, true);
    }

    void start() {
        HeapBudget budget = BodyBudgets.of(client.node.buffers()).repliesIn();
        int limit = client.settings.maxBodyBytes();
        if (length > limit) {
            call.attempts.abort(Reason.TOO_LARGE, BodyLimit.pastLimit("reply", length, "client", limit));
        } else if (length > budget.capacity) {
            call.attempts.abort(Reason.TOO_LARGE, BodyLimit.pastBudget("reply", length, "client", budget.capacity));
        } else {
            call.attempts.sender.lastTrouble = "its reply of " + length + " bytes waited for memory at the client";
            reservation = budget.reserve(length);
            // Later, since memory comes free in the midst of another call's release.
            var unused = reservation.granted.thenRun(
                    () -> client.loop.newAlarm(this::accept).set(0));
        }
    }

    private void accept() {
        if (reservation == null || !call.attempts.isOpen() || call.attempts.isEnding()) {
            return;
        }
        try {
            bytes = ByteBuffer.allocate((int) length);
            room.set(client.node.buffers().wrap(bytes));
            room.expose(BulkArea.REPLY);
        } catch (OutOfMemoryError e) {
            call.attempts.abort(Reason.OUT_OF_MEMORY, "the heap has no room for a reply of " + length + " bytes");
            return;
        } catch (IllegalStateException e) {
            call.attempts.abort(
                    e instanceof ClosedException ? Reason.SHUT_DOWN : Reason.OUT_OF_MEMORY,
                    String.valueOf(e.getMessage()));
            return;
        }
        call.attempts.sender.lastTrouble = "its reply of " + length + " bytes was still arriving";
        call.attempts.sender.sendAccept();
    }

    void acceptAgain() {
        if (room.isExposed()) {
            call.attempts.sender.sendAccept();
        }
    }

    @Nullable
    ByteBuffer whole() {
        return room.pushed.count() == length ? bytes : null;
    }

    void release() {
        HeapBudget.Reservation held = reservation;
        reservation = null;
        if (held != null) {
            held.release();
        }
    }
}
