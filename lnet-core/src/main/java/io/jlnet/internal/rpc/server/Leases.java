package io.jlnet.internal.rpc.server;

import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.collections.LinkedQueue;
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
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Ends the calls of clients that have fallen silent: a live one sends something at least every 2.5 s while it has a
 * call open. Time is counted in ticks, so a pause of this process expires no lease. On the loop.
 */
final class Leases implements PeerListener {
    private static final long TICK = TimeUnit.SECONDS.toNanos(1);
    /** Longer than a long garbage collection. */
    private static final int SILENT_TICKS = 10;
    /** Longer than a failover plus a live client's next resend. */
    private static final int DISCONNECTED_TICKS = 4;

    private static final int MAX_DISCONNECTS = 1 << 16;

    /** A client that stays away for one to two of these is forgotten. Until then it can fetch a reply that it missed. */
    private static final long SWEEP = TimeUnit.MINUTES.toNanos(5);

    private record Disconnect(long number, long tick) {}

    /** A call's place among the watched ones. The call itself may be in the {@link WaitQueue}. */
    static final class Entry extends Linked<Entry> {
        private final ServedCall call;

        Entry(ServedCall call) {
            this.call = call;
        }
    }

    private final Node node;
    private final Alarm alarm;
    private final Alarm sweep;
    private final Consumer<Predicate<ClientSession>> forgetSessions;
    /** The calls that are open, or have ended while a driver still holds their bulk. */
    private final LinkedQueue<Entry> watched = new LinkedQueue<>();
    /** When each NID last lost its connections or restarted, oldest first. */
    private final Map<Nid, Disconnect> disconnects = new LinkedHashMap<>();

    /** The tick in which each peer's bulk last moved, if that was this one or the one before. */
    private final Map<Nid, Long> bulkAtTick = new HashMap<>();

    private long disconnectCount;
    private long tick;
    private boolean ticking;

    /** The last disconnect that the next sweep takes, or 0 if none is planned. */
    private long sweepUpTo;

    Leases(Node node, Consumer<Predicate<ClientSession>> forgetSessions) {
        this.forgetSessions = forgetSessions;
        this.sweep = node.loop().newAlarm(this::forgetDepartedClients);
        this.node = node;
        this.alarm = node.loop().newAlarm(this::onTick);
    }

    void renew(ClientSession session) {
        session.heardAtTick = tick;
        session.heardAfterDisconnect = disconnectCount;
    }

    void onBulk(ClientSession session) {
        renew(session);
        bulkAtTick.put(session.path.peer, tick);
    }

    /** Returns whether the client's connection has ended since it was last heard. */
    boolean isDisconnected(ClientSession session) {
        return disconnectOf(session) != null;
    }

    private @Nullable Disconnect disconnectOf(ClientSession session) {
        Disconnect disconnect = disconnects.get(session.path.peer);
        return disconnect != null && disconnect.number > session.heardAfterDisconnect ? disconnect : null;
    }

    void watch(ServedCall call) {
        watched.add(call.watch);
        if (!ticking) {
            ticking = true;
            alarm.set(TICK);
        }
    }

    void forget(ServedCall call) {
        watched.remove(call.watch);
    }

    /** Returns a copy, oldest first. */
    List<ServedCall> openCalls() {
        return calls().filter(ServedCall::isOpen).toList();
    }

    private Stream<ServedCall> calls() {
        return Stream.iterate(watched.peek(), Objects::nonNull, Entry::next).map(entry -> entry.call);
    }

    @Override
    public void onDown(Nid nid, LnetException why) {
        noteDisconnect(nid);
    }

    /** A restart is treated only as a lost connection, since the client may just have added its net again. */
    @Override
    public void onRestart(Nid nid) {
        noteDisconnect(nid);
    }

    private void noteDisconnect(Nid nid) {
        disconnects.remove(nid);
        disconnects.put(nid, new Disconnect(++disconnectCount, tick));
        if (disconnects.size() > MAX_DISCONNECTS) {
            disconnects.remove(disconnects.keySet().iterator().next());
        }
        if (nid.isClient() && sweepUpTo == 0) {
            planSweep();
        }
    }

    private void planSweep() {
        sweepUpTo = disconnectCount;
        sweep.set(SWEEP);
    }

    /** A client that restarts has a new NID, so its records would otherwise stay until the limits push them out. */
    private void forgetDepartedClients() {
        forgetSessions.accept(session -> {
            Disconnect disconnect = disconnectOf(session);
            return session.path.peer.isClient() && disconnect != null && disconnect.number <= sweepUpTo;
        });
        disconnects.entrySet().removeIf(each -> each.getKey().isClient() && each.getValue().number <= sweepUpTo);
        sweepUpTo = 0;
        if (disconnects.keySet().stream().anyMatch(Nid::isClient)) {
            planSweep();
        }
    }

    void close() {
        sweep.cancel();
    }

    private void onTick() {
        tick++;
        ticking = !watched.isEmpty();
        if (ticking) {
            alarm.set(TICK);
        }
        renewSessionsBehindBulk();
        List<ServedCall> expired =
                calls().filter(call -> hasExpired(call.session)).toList();
        Set<Nid> stalled = new LinkedHashSet<>();
        for (ServedCall call : expired) {
            if (call.isOpen()) {
                call.onClientGone();
            } else if (watched.remove(call.watch)) {
                stalled.add(call.path.peer);
            }
        }
        // A partly sent message holds its buffer until the peer reads on or the connection ends.
        stalled.forEach(peer -> node.topology().disconnect(peer));
    }

    /** A peer's requests to any service may be queued behind its bulk, as they always are from jlnet 0.1.0. */
    private void renewSessionsBehindBulk() {
        bulkAtTick.values().removeIf(last -> !ticking || tick - last > 1);
        Set<Nid> busy = NameClaim.leasesOn(node)
                .flatMap(leases -> leases.bulkAtTick.keySet().stream())
                .collect(Collectors.toSet());
        calls().filter(call -> call.isOpen() && busy.contains(call.path.peer))
                .forEach(call -> call.session.heardAtTick = tick);
    }

    private boolean hasExpired(ClientSession session) {
        Disconnect disconnect = disconnectOf(session);
        return tick - session.heardAtTick > SILENT_TICKS
                || (disconnect != null && tick - disconnect.tick > DISCONNECTED_TICKS);
    }
}
