package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.Nid;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Bounds a server's parked calls. Once it is full, the peer that has the most gives way to the others. On the loop. */
final class Parking {
    private static final long MAX_BYTES = 64 << 20;
    /** Roughly the memory that a call takes besides its body. */
    private static final int CALL_BYTES = 1024;

    private static final class Share {
        /** Oldest first. */
        final Set<ServedCall> calls = new LinkedHashSet<>();

        long bytes;
    }

    private final ParkedAnswers answers;
    private final Map<Nid, Share> byPeer = new HashMap<>();
    private long bytes;
    private boolean closing;

    Parking(ParkedAnswers answers) {
        this.answers = answers;
    }

    /** Parks an open call, or else ends it. */
    void park(ServedCall call, Execution execution) {
        if (closing) {
            end(call, RpcHeader.CLOSING);
        } else if (answers.isBehind(call.session) || !makeRoom(call)) {
            end(call, RpcHeader.OVERLOADED);
        } else if (call.isOpen()) {
            Share own = byPeer.computeIfAbsent(call.peer(), added -> new Share());
            own.calls.add(call);
            own.bytes += costOf(call);
            bytes += costOf(call);
            execution.counted.setParked(true);
            answers.onParked(execution);
        }
    }

    private boolean makeRoom(ServedCall call) {
        while (bytes + costOf(call) > MAX_BYTES) {
            Share own = byPeer.get(call.peer());
            long wanted = (own == null ? 0 : own.bytes) + costOf(call);
            Share largest = byPeer.isEmpty()
                    ? null
                    : Collections.max(byPeer.values(), Comparator.comparingLong(share -> share.bytes));
            if (largest == null || largest.bytes <= wanted) {
                return false;
            }
            ServedCall oldest = largest.calls.iterator().next();
            end(
                    largest.calls.stream()
                            .filter(each -> !each.isAnswering())
                            .findFirst()
                            .orElse(oldest),
                    RpcHeader.OVERLOADED);
        }
        return true;
    }

    /** Takes any call that has ended. */
    void remove(ServedCall call) {
        Share own = byPeer.get(call.peer());
        if (own != null && own.calls.remove(call)) {
            own.bytes -= costOf(call);
            bytes -= costOf(call);
            if (own.calls.isEmpty()) {
                byPeer.remove(call.peer());
            }
        }
    }

    /** Ends the parked calls, and any that park later. One that is being answered drains like any other. */
    void close() {
        closing = true;
        answers.close();
        byPeer.values().stream()
                .flatMap(share -> share.calls.stream())
                .filter(call -> !call.isAnswering())
                .toList()
                .forEach(call -> end(call, RpcHeader.CLOSING));
    }

    private static long costOf(ServedCall call) {
        return CALL_BYTES + call.metadata.footprint() + (long) call.body().capacity();
    }

    private static void end(ServedCall call, int why) {
        if (call.session.revision > 0) {
            call.cancel(Answer.of(ReplyStatus.UNPARKED, why));
        } else if (why == RpcHeader.CLOSING) {
            call.cancel(Answer.of(ReplyStatus.SERVER_CLOSED, 0));
        } else {
            String text = "an error: too many calls are parked";
            call.cancel(new Answer(ReplyStatus.HANDLER_FAILED, 0, Answer.text(text)));
        }
    }
}
