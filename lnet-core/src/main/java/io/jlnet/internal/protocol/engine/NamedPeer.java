package io.jlnet.internal.protocol.engine;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.selection.Ranking;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A NID with a host name. While it is in use and its address does not answer, the name is looked up again. */
final class NamedPeer {

    private static final Logger LOG = LoggerFactory.getLogger(NamedPeer.class);
    private static final long TICK = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long LOOK_UP_INTERVAL = TimeUnit.SECONDS.toNanos(1);
    /** One to notice the silence, and two for a ping to be answered. */
    private static final int SILENT_TICKS = 3;

    private final Engine engine;
    private final Nid named;
    /** Its operations that have no outcome yet, in the order of their starts. */
    private final LinkedQueue<Operation.Entry> operations = new LinkedQueue<>();

    private final Timer watch = new Timer(this::tick);
    private final Timer nextLookUp = new Timer(this::lookUp);

    private Nid current;
    private long signsOfLife;
    private int silentTicks;
    private boolean lookingUp;
    private long lookedUpAt;

    NamedPeer(Engine engine, Nid named) {
        this.engine = engine;
        this.named = named;
        this.current = named.withHostName(null);
        this.lookedUpAt = engine.loop.now() - LOOK_UP_INTERVAL;
    }

    /** Returns whether a failure to connect may mean that the host is elsewhere. */
    static boolean mayHaveMoved(Fault why) {
        Reason reason = why.reason();
        return reason == Reason.NOT_LISTENING
                || reason == Reason.PEER_UNREACHABLE
                || reason == Reason.PEER_REFUSED
                || reason == Reason.NO_ROUTE
                || reason == Reason.TIMED_OUT;
    }

    Nid current() {
        return current;
    }

    boolean isIdle() {
        return operations.isEmpty();
    }

    void add(Operation.Entry operation) {
        operations.add(operation);
        if (!watch.isSet()) {
            sample();
            engine.loop.schedule(watch, TICK);
        }
    }

    private @Nullable Peer peer() {
        PeerInterface remote = engine.peers.find(engine.peers.successorOf(current));
        return remote == null ? null : remote.peer();
    }

    private boolean isConnected() {
        Peer peer = peer();
        return peer != null && peer.isConnected();
    }

    /** Returns whether the peer has given a sign of life since the last sample. */
    private boolean sample() {
        Peer peer = peer();
        long before = signsOfLife;
        signsOfLife = peer == null ? 0 : peer.signsOfLife();
        boolean heard = signsOfLife > before;
        silentTicks = heard ? 0 : silentTicks;
        return heard;
    }

    private void tick() {
        if (engine.closing || engine.interfaces.find(current) != null) {
            return;
        }
        boolean heard = sample();
        silentTicks = heard ? 0 : Math.min(silentTicks + 1, SILENT_TICKS);
        if (silentTicks == SILENT_TICKS) {
            lookUpSoon();
        } else if (silentTicks == 1 && isConnected()) {
            // A live peer may simply have nothing to say.
            engine.observer.onSilence(engine.peers.successorOf(current));
        }
        if (!operations.isEmpty() || (!heard && silentTicks < SILENT_TICKS)) {
            engine.loop.schedule(watch, TICK);
        }
    }

    void lookUpSoon() {
        if (!lookingUp) {
            lookingUp = true;
            engine.loop.schedule(nextLookUp, Math.max(0, lookedUpAt + LOOK_UP_INTERVAL - engine.loop.now()));
        }
    }

    private void lookUp() {
        lookedUpAt = engine.loop.now();
        requireNonNull(engine.locator).resolve(named, this::onAnswer);
    }

    private void onAnswer(List<Nid> answer) {
        lookingUp = false;
        if (engine.closing) {
            return;
        }
        List<Nid> nids = answer.stream().filter(this::isUsable).toList();
        List<Operation> all = list();
        sample();
        boolean dead = silentTicks == SILENT_TICKS || all.stream().anyMatch(Operation::awaitsName);
        int at = nids.indexOf(current);
        // A connected peer that the name still lists may only be pausing, and another address may be another server.
        Nid next = !dead || nids.isEmpty() || (at >= 0 && isConnected()) ? current : nids.get((at + 1) % nids.size());
        Peer left = next.equals(current) ? null : peer();
        boolean moved = !next.equals(current);
        if (moved) {
            engine.guards.log.info(
                    LOG, "Host {} moves on from an address that does not answer, to {}", named.hostName(), next);
            current = next;
            sample();
            silentTicks = 0;
        }
        Fault why = new Fault(Reason.CONNECTION_LOST, "host " + named.hostName() + " has moved to " + next);
        boolean stuck = false;
        for (Operation each : all) {
            if (each.awaitsName()) {
                each.onNameAnswer(at < 0 ? 0 : nids.size());
            } else if (moved) {
                stuck |= !each.moveOn(why);
            }
        }
        if (stuck && left != null) {
            // Only the end of its connection releases a message that has partly left.
            left.paths().filter(Path::isConnected).toList().forEach(path -> engine.paths.giveUp(path, why));
        }
    }

    /** Leaves out an address family that this node cannot reach. */
    private boolean isUsable(Nid nid) {
        return nid.isLarge() == named.isLarge()
                || engine.paths.ranking.pairsBySource()
                || engine.interfaces.live.stream().anyMatch(local -> Ranking.canPair(local.nid, nid));
    }

    private List<Operation> list() {
        List<Operation> all = new ArrayList<>();
        for (Operation.Entry each = operations.peek(); each != null; each = each.next()) {
            all.add(each.operation);
        }
        return all;
    }

    void close() {
        engine.loop.cancel(watch);
        engine.loop.cancel(nextLookUp);
        list().stream().filter(Operation::awaitsName).forEach(each -> each.refuse(Engine.CLOSED));
    }
}
