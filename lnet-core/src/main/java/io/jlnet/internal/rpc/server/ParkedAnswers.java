package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.transport.BestEffortSender;
import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Loop;
import io.jlnet.lnet.Nid;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Tells a client to stop resending a parked call, and in return holds the answer, outside the reply cache, and repeats
 * it until the client acknowledges it. On the loop.
 */
final class ParkedAnswers {
    private static final long MAX_BYTES = 256 << 20;
    /** Roughly the memory that an answer takes besides its body. */
    private static final int ANSWER_BYTES = 1024;
    /** An answer that is younger may still be on its way. */
    private static final long RESEND_AFTER = TimeUnit.MILLISECONDS.toNanos(500);

    private static final long TICK = TimeUnit.SECONDS.toNanos(1);
    private static final int SILENT_TICKS = 10;

    private static final class Held extends Linked<Held> {
        final Execution execution;
        final Answer answer;
        long sentAt;

        Held(Execution execution, Answer answer) {
            this.execution = execution;
            this.answer = answer;
        }

        long cost() {
            return ANSWER_BYTES + (long) answer.body().capacity();
        }
    }

    /** One session's answers. */
    private static final class Outbox {
        final LinkedQueue<Held> unsent = new LinkedQueue<>();
        final LinkedQueue<Held> sent = new LinkedQueue<>();
        final Nid peer;
        int silentTicks;

        Outbox(Nid peer) {
            this.peer = peer;
        }

        @Nullable
        Held any() {
            return sent.isEmpty() ? unsent.peek() : sent.peek();
        }
    }

    private final Loop loop;
    private final ExecutionHistory history;
    private final BestEffortSender bestEffort;
    private final Alarm alarm;
    private final RpcHeader header = new RpcHeader();
    private final Map<Execution, Held> held = new HashMap<>();
    private final Map<ClientSession, Outbox> outboxes = new LinkedHashMap<>();
    private final Map<Nid, Integer> outboxesByPeer = new HashMap<>();
    private long bytes;
    private boolean closing;

    ParkedAnswers(Loop loop, ExecutionHistory history, BestEffortSender bestEffort) {
        this.loop = loop;
        this.history = history;
        this.bestEffort = bestEffort;
        this.alarm = loop.newAlarm(this::onTick);
    }

    /** Returns whether the session's peer, which can make any number of sessions, must first fetch its answers. */
    boolean isBehind(ClientSession session) {
        return bytes > MAX_BYTES && (outboxes.containsKey(session) || outboxesByPeer.containsKey(session.path.peer));
    }

    /** A client of revision 0 goes on resending, so its answer is cached like any other. */
    void onParked(Execution execution) {
        if (execution.session().revision > 0) {
            execution.parked = true;
            onCopy(execution);
        }
    }

    /** Answers a copy of a parked call. */
    void onCopy(Execution execution) {
        Held answer = held.get(execution);
        if (answer != null) {
            send(answer);
        } else {
            ClientSession session = execution.session();
            header.reset(RpcHeader.PARKED, session.client, session.incarnation, execution.id).code = session.parkEpoch;
            execution.path.send(bestEffort, header, OutgoingMessage.NO_BODY);
        }
    }

    void hold(Execution execution, Answer answer) {
        if (outboxes.isEmpty()) {
            alarm.set(TICK);
        }
        Held added = new Held(execution, answer);
        execution.call = null;
        held.put(execution, added);
        bytes += added.cost();
        Outbox outbox = outboxes.computeIfAbsent(execution.session(), this::newOutbox);
        outbox.unsent.add(added);
        flush(execution.session(), outbox);
    }

    private Outbox newOutbox(ClientSession session) {
        outboxesByPeer.merge(session.path.peer, 1, Integer::sum);
        return new Outbox(session.path.peer);
    }

    private void removeOutbox(ClientSession session, Outbox outbox) {
        outboxes.remove(session);
        outboxesByPeer.computeIfPresent(outbox.peer, (peer, count) -> count == 1 ? null : count - 1);
    }

    void onKeepalive(ClientSession session) {
        Outbox outbox = outboxes.get(session);
        if (outbox != null) {
            outbox.silentTicks = 0;
            resend(session, outbox, RESEND_AFTER);
        }
    }

    /** The client has ended the call. */
    void onAcknowledged(Execution execution) {
        ClientSession session = execution.session();
        Held answer = held.get(execution);
        Outbox outbox = outboxes.get(session);
        if (answer == null || outbox == null) {
            return;
        }
        remove(answer);
        history.finishParked(execution);
        outbox.silentTicks = 0;
        flush(session, outbox);
        if (outbox.any() == null) {
            removeOutbox(session, outbox);
        }
    }

    /** Repeats every answer now, since there may be no later chance. */
    void close() {
        if (!closing) {
            closing = true;
            outboxes.forEach((session, outbox) -> resend(session, outbox, 0));
        }
    }

    private void resend(ClientSession session, Outbox outbox, long minAge) {
        for (Held first; (first = outbox.sent.peek()) != null && loop.nanoTime() - first.sentAt >= minAge; ) {
            outbox.sent.remove(first);
            outbox.unsent.add(first);
        }
        flush(session, outbox);
    }

    /** Stops at a backlog, past which answers would be dropped. Each acknowledgement lets more go. */
    private void flush(ClientSession session, Outbox outbox) {
        for (Held next;
                (closing || !bestEffort.isBacklogged(session.path.peer)) && (next = outbox.unsent.poll()) != null; ) {
            next.sentAt = loop.nanoTime();
            outbox.sent.add(next);
            send(next);
        }
    }

    private void send(Held answer) {
        Execution execution = answer.execution;
        ClientSession session = execution.session();
        header.reset(RpcHeader.REPLY, session.client, session.incarnation, execution.id);
        header.status = answer.answer.status();
        header.code = answer.answer.code();
        header.fields.put(RpcHeader.ACKNOWLEDGE, OutgoingMessage.NO_BODY);
        execution.path.follow(session.path);
        execution.path.send(bestEffort, header, answer.answer.body());
    }

    private void remove(Held answer) {
        LinkedQueue.unlink(answer);
        held.remove(answer.execution);
        bytes -= answer.cost();
    }

    /** Leaves a silent client's answers to the reply cache. If it comes back, the new epoch makes it ask for them. */
    private void onTick() {
        for (Map.Entry<ClientSession, Outbox> each : List.copyOf(outboxes.entrySet())) {
            if (++each.getValue().silentTicks > SILENT_TICKS) {
                each.getKey().parkEpoch++;
                for (Held next; (next = each.getValue().any()) != null; ) {
                    remove(next);
                    history.finish(next.execution, next.answer.status(), next.answer.code(), next.answer.body());
                }
                removeOutbox(each.getKey(), each.getValue());
            }
        }
        if (!outboxes.isEmpty()) {
            alarm.set(TICK);
        }
    }
}
