package io.jlnet.internal.rpc.server;

import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerListener;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Ends the calls of clients that have fallen silent: a live one sends something at least every 2.5 s while it has a
 * call open. Time is counted in ticks, so a pause of this process is held against no client. On the loop.
 */
final class Leases implements PeerListener {
    private static final long TICK = TimeUnit.SECONDS.toNanos(1);
    /** Outlasts a long garbage collection. */
    private static final int SILENT_TICKS = 10;
    /** Outlasts a live client's next resend, with a failover before it. */
    private static final int DISCONNECTED_TICKS = 4;

    private static final int MOST_LOSSES = 1 << 16;

    private record Loss(long number, long tick) {}

    private final Node node;
    private final Alarm alarm;
    /** The calls that are open, or have ended with bulk still in a driver's hands. */
    private final Set<ServedCall> watched = new LinkedHashSet<>();
    /** When each NID last lost its connections or restarted, oldest first. */
    private final Map<Nid, Loss> losses = new LinkedHashMap<>();

    /** The tick in which each peer's bulk last moved, if that was this one or the one before. */
    private final Map<Nid, Long> bulkAtTick = new HashMap<>();

    private long lossCount;
    private long tick;
    private boolean ticking;

    Leases(Node node) {
        this.node = node;
        this.alarm = node.loop().newAlarm(this::onTick);
    }

    void renew(ClientSession session) {
        session.heardAtTick = tick;
        session.heardAfterLoss = lossCount;
    }

    void onBulk(ClientSession session) {
        renew(session);
        bulkAtTick.put(session.path.peer, tick);
    }

    /** Returns whether the client's connection has ended since it was last heard. */
    boolean isDisconnected(ClientSession session) {
        return lossOf(session) != null;
    }

    private @Nullable Loss lossOf(ClientSession session) {
        Loss loss = losses.get(session.path.peer);
        return loss != null && loss.number > session.heardAfterLoss ? loss : null;
    }

    void watch(ServedCall call) {
        watched.add(call);
        if (!ticking) {
            ticking = true;
            alarm.set(TICK);
        }
    }

    void forget(ServedCall call) {
        watched.remove(call);
    }

    @Override
    public void onDown(Nid nid, LnetException why) {
        noteLoss(nid);
    }

    /** It proves no more than a lost connection does, since the client may only have added its net again. */
    @Override
    public void onRestart(Nid nid) {
        noteLoss(nid);
    }

    private void noteLoss(Nid nid) {
        losses.remove(nid);
        losses.put(nid, new Loss(++lossCount, tick));
        if (losses.size() > MOST_LOSSES) {
            losses.remove(losses.keySet().iterator().next());
        }
    }

    private void onTick() {
        tick++;
        ticking = !watched.isEmpty();
        if (ticking) {
            alarm.set(TICK);
        }
        excuseSessionsBehindBulk();
        List<ServedCall> expired =
                watched.stream().filter(call -> hasExpired(call.session)).toList();
        Set<Nid> stalled = new LinkedHashSet<>();
        for (ServedCall call : expired) {
            if (call.isOpen()) {
                call.onClientGone();
            } else if (watched.remove(call)) {
                stalled.add(call.path.peer);
            }
        }
        // A message that has partly left holds its buffer until the peer reads on, or the connection ends.
        stalled.forEach(peer -> node.topology().disconnect(peer));
    }

    /** A peer's requests to any service may be queued behind its bulk, as they always are from jlnet 0.1.0. */
    private void excuseSessionsBehindBulk() {
        bulkAtTick.values().removeIf(last -> !ticking || tick - last > 1);
        Set<Nid> busy = NameClaim.leasesOn(node)
                .flatMap(leases -> leases.bulkAtTick.keySet().stream())
                .collect(Collectors.toSet());
        watched.stream()
                .filter(call -> call.isOpen() && busy.contains(call.path.peer))
                .forEach(call -> call.session.heardAtTick = tick);
    }

    private boolean hasExpired(ClientSession session) {
        Loss loss = lossOf(session);
        return tick - session.heardAtTick > SILENT_TICKS || (loss != null && tick - loss.tick > DISCONNECTED_TICKS);
    }
}
