package io.jlnet.internal.rpc.client;

import io.jlnet.internal.rpc.wire.Goaway;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.collections.LongMap;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What a client knows of one service on one node. On the loop. */
final class Binding {
    /** Two host names of one address may come to lead to different servers. */
    record Key(Nid server, String service, @Nullable String hostName) {
        Key(Nid server, String service) {
            this(server, service, server.hostName());
        }
    }

    /** Bodies of this size or more can fill a link, and are costly to send twice. */
    private static final int LARGE_BODY = 1024;

    private static final long PERIOD = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long NONE = Long.MAX_VALUE;

    final Key key;
    final long serviceBits;
    /** The client id that this service knows us by. Two NIDs may be one server, so each binding has its own. */
    final long client;
    /** The calls that are sent and have no outcome yet, in the order of their ids. */
    final LinkedQueue<Attempts> open = new LinkedQueue<>();
    /** By operation. */
    final LongMap<OperationQueue> queues = new LongMap<>();
    /** The server's incarnation as last reported; 0 before the first reply, and after the server has closed. */
    long incarnation;

    /** The revision of the protocol that this incarnation has. */
    int revision;

    long lastSentAt;
    /** The highest id that a call has had. */
    long lastId;
    /** Made when the server first parks a call. */
    @Nullable
    ParkedCalls parked;
    /** The count of calls that the server has executed and answered. */
    long answers;

    private long closedIncarnation;
    private long periodStart;
    /** The lowest id of a large call that was answered in this period, and in the one before. */
    private long lowestNow = NONE;

    private long lowestBefore = NONE;

    Binding(Key key, long client, long now) {
        this.key = key;
        this.serviceBits = RpcHeader.serviceBits(key.service());
        this.client = client;
        this.periodStart = now;
    }

    long watermark() {
        Attempts first = open.peek();
        return first == null ? lastId + 1 : first.id;
    }

    void learn(long named, int itsRevision) {
        if (named != closedIncarnation) {
            revision = itsRevision;
            incarnation = named;
        }
    }

    void forget(long gone) {
        if (incarnation == gone) {
            incarnation = 0;
        }
    }

    void onAnswer(long id, int bodyBytes, long now) {
        answers++;
        if (bodyBytes >= LARGE_BODY) {
            advancePeriod(now);
            lowestNow = Math.min(lowestNow, id);
        }
    }

    /** Returns whether earlier large calls are still being answered, in which case this one is probably just queued. */
    boolean isAnsweringBefore(long id, long now) {
        advancePeriod(now);
        return Math.min(lowestNow, lowestBefore) < id;
    }

    private void advancePeriod(long now) {
        if (now - periodStart >= PERIOD) {
            lowestBefore = now - periodStart < 2 * PERIOD ? lowestNow : NONE;
            lowestNow = NONE;
            periodStart = now;
        }
    }

    void onGoaway(long closed, Goaway goaway) {
        closedIncarnation = closed;
        if (incarnation == closed) {
            incarnation = 0;
        }
        // A copy, since listeners send new calls.
        List<Attempts> calls = new ArrayList<>();
        for (Attempts call = open.peek(); call != null; call = call.next()) {
            calls.add(call);
        }
        calls.forEach(call -> call.replies.onGoaway(closed, goaway));
        if (parked != null) {
            parked.calls().forEach(call -> call.replies.onGoawayWhileParked(closed));
        }
    }

    List<Attempts> waiting() {
        List<Attempts> calls = new ArrayList<>();
        for (OperationQueue queue : queues.values()) {
            for (SendWindow.Slot slot = queue.waiting.peek(); slot != null; slot = slot.next()) {
                calls.add(slot.call);
            }
        }
        return calls;
    }
}
