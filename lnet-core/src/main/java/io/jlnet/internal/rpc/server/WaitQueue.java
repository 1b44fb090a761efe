package io.jlnet.internal.rpc.server;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Loop;
import io.jlnet.lnet.Nid;
import java.util.HashMap;
import java.util.Map;

/** The calls that wait for a quota slot. Peers are served round-robin, each one's calls in order. On the loop. */
final class WaitQueue {
    private static final long MAX_BYTES = 16 << 20;
    /** Roughly the memory that a call takes besides its body. */
    private static final int CALL_BYTES = 1024;

    private static final int MAX_PER_FLOW = 256;

    /** One session's calls of one operation, which its client holds back together. */
    record Flow(long client, int operation) {}

    enum Verdict {
        RUN,
        WAIT,
        /** Calls of the same flow wait already, and this one must wait at the client. */
        HOLD_BACK,
        OVERLOADED
    }

    private static final class PeerQueue extends Linked<PeerQueue> {
        final LinkedQueue<ServedCall> calls = new LinkedQueue<>();
        long bytes;
    }

    private final Quotas quotas;
    private final Map<Nid, PeerQueue> byPeer = new HashMap<>();
    private final Map<Flow, Integer> byFlow = new HashMap<>();
    private final LinkedQueue<PeerQueue> turns = new LinkedQueue<>();
    private final Alarm nextTurn;
    private boolean turnDue;
    private long bytes;

    WaitQueue(Loop loop, Quotas quotas) {
        this.quotas = quotas;
        this.nextTurn = loop.newAlarm(this::startCalls);
    }

    /** With {@link Verdict#RUN}, the call has taken a quota slot. */
    Verdict admit(Nid peer, Flow flow, int bodyBytes) {
        PeerQueue own = byPeer.get(peer);
        if (own == null && !turnDue && quotas.tryTake(peer)) {
            return Verdict.RUN;
        }
        int ofFlow = byFlow.getOrDefault(flow, 0);
        if (ofFlow == 0) {
            return bytes + CALL_BYTES + bodyBytes <= MAX_BYTES ? Verdict.WAIT : Verdict.OVERLOADED;
        }
        // Half of the queue is for the first call of each flow. Of the rest, a peer may use as much as is still free.
        boolean fits = ofFlow < MAX_PER_FLOW && (own == null ? 0 : own.bytes) < MAX_BYTES / 2 - bytes;
        return fits ? Verdict.WAIT : Verdict.HOLD_BACK;
    }

    /** Gives back what {@link #admit} has just taken, for a call that will not run. */
    void undo(Verdict verdict, Nid peer) {
        if (verdict == Verdict.RUN) {
            quotas.detachFromPeer(peer);
            quotas.release();
        }
    }

    void add(ServedCall call) {
        PeerQueue own = byPeer.computeIfAbsent(call.peer(), added -> new PeerQueue());
        if (own.calls.isEmpty()) {
            turns.add(own);
        }
        own.calls.add(call);
        count(own, call, 1);
    }

    void remove(ServedCall call) {
        PeerQueue own = requireNonNull(byPeer.get(call.peer()));
        own.calls.remove(call);
        count(own, call, -1);
        if (own.calls.isEmpty()) {
            turns.remove(own);
            byPeer.remove(call.peer());
        }
    }

    private void count(PeerQueue own, ServedCall call, int sign) {
        long cost = (long) sign
                * (CALL_BYTES + call.metadata.footprint() + call.body().capacity());
        own.bytes += cost;
        bytes += cost;
        byFlow.merge(call.flow, sign, (count, change) -> count + change == 0 ? null : count + change);
    }

    /** A quota slot may be free. Calls start later, since this method's caller may be about to end some that wait. */
    void onRoom() {
        if (!turnDue && !turns.isEmpty()) {
            turnDue = true;
            nextTurn.set(0);
        }
    }

    private void startCalls() {
        turnDue = false;
        for (int passed = 0; passed < turns.size() && !quotas.isFull(); passed++) {
            PeerQueue next = requireNonNull(turns.poll());
            turns.add(next);
            ServedCall call = requireNonNull(next.calls.peek());
            if (quotas.tryTake(call.peer())) {
                remove(call);
                call.start();
                passed = -1;
            }
        }
    }
}
