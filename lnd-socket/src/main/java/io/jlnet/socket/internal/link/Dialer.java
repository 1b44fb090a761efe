package io.jlnet.socket.internal.link;

import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.internal.runtime.loop.Task;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.handshake.Dial;
import io.jlnet.socket.internal.handshake.HandshakeResult;
import io.jlnet.socket.internal.wire.ConnectionType;
import io.jlnet.socket.internal.wire.Hello;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to dial one peer, and for which connection. Dials go one at a time, and start only at the end of a step
 * or from a timer, so that no outcome reaches the engine from inside its own call.
 */
final class Dialer implements Dial.Listener {
    static final int MOST_REDIALS = 20;

    private static final int MOST_REFUSALS_OF_A_TYPE = 3;
    /** How long we leave the set to a peer that is dialling it. */
    private static final long PEER_IS_DIALLING = TimeUnit.MILLISECONDS.toNanos(500);
    /** Connections that lasted this long were good, so their loss starts a new round of redials. */
    private static final long STABLE = TimeUnit.SECONDS.toNanos(10);

    private final LinkContext link;
    private final Scheduler scheduler;
    private final SocketPeer peer;
    private final ConnectionSet set;
    private final Task step = new Task(this::step);
    private final Runnable giveUp = this::giveUp;
    private final Timer pause = new Timer(this::stepSoon);
    private final Backoff refusals = new Backoff(20, 1000);
    private final Backoff redials = new Backoff(50, 5000);
    private final Set<ConnectionType> declined = EnumSet.noneOf(ConnectionType.class);
    private @Nullable Dial dial;
    private ConnectionType type = ConnectionType.CONTROL;
    private int version;
    /** Whether we mean to complete the set. A peer that dials us decides on the set by itself. */
    private boolean active;

    private boolean redialling;
    private long refusedSince;

    Dialer(LinkContext link, SocketPeer peer, ConnectionSet set) {
        this.link = link;
        this.scheduler = link.scheduler();
        this.peer = peer;
        this.set = set;
        this.version = Hello.usualFor(link.nid());
    }

    /** A message waits for a connection. Only a peer's refusal makes it wait for the next dial. */
    void demand() {
        active = true;
        if (refusals.count() == 0) {
            scheduler.cancel(pause);
        }
        stepSoon();
    }

    void stepSoon() {
        scheduler.atEndOfStep(step);
    }

    private void step() {
        if (dial != null) {
            dial.hurry();
        } else if (active && !pause.isSet() && !peer.isEnding()) {
            dialNext();
        }
        link.slots().offer();
        if (!active && dial == null) {
            peer.retireIfIdle();
        }
    }

    private void dialNext() {
        ConnectionType missing = set.missing(link.connsPerPeer(), declined);
        if (missing == null || (set.isEmpty() && !peer.hasWaiting() && !redialling)) {
            stop();
            peer.endHold();
            return;
        }
        Fault bar = link.barToDialling(peer.nid);
        bar = bar != null ? bar : link.guards().connectionRefusal(peer.nid);
        if (bar != null) {
            stop();
            peer.endHold();
            peer.failWaiting(bar);
        } else if (link.slots().tryTake(step, giveUp)) {
            link.guards().countConnections(1);
            type = missing;
            int agreed =
                    set.isEmpty() ? version : set.all().get(0).agreement.hello().version();
            dial = new Dial(scheduler, link.sockets(), link.dial(), peer.nid, type, agreed, this);
            dial.start();
        }
    }

    @Override
    public void onAgreed(HandshakeResult agreement) {
        endDial();
        peer.adopt(agreement);
        refusals.reset();
        redialling = false;
        active = true;
        scheduler.cancel(pause);
    }

    @Override
    public void onRefused(int theirVersion) {
        endDial();
        if (refusals.count() == 0) {
            refusedSince = scheduler.now();
        }
        long delay = refusals.next(scheduler.random());
        boolean downgrade = set.isEmpty() && theirVersion != version && refusals.count() == 1;
        version = theirVersion;
        boolean dispensable = refusals.count() >= MOST_REFUSALS_OF_A_TYPE && !set.isPartial();
        if (set.canSend() && (set.count(type) > 0 || dispensable)) {
            // The peer has as many as it wants: conns_per_peer is not negotiated.
            declined.add(type);
            refusals.reset();
        } else if (scheduler.now() - refusedSince >= link.timeoutNanos()) {
            onFailed(refused());
        } else if (!downgrade) {
            scheduler.schedule(pause, delay);
        }
    }

    private Fault refused() {
        return Fault.of(PeerCause.REJECTED_RACE.broken(
                peer.nid + " keeps telling us to try again",
                "it has refused " + refusals.count() + " hellos: it may be dialling us in vain, or still hold"
                        + " connections from " + link.nid(),
                "check that the peer can dial " + link.nid() + ", and that no second host has that NID"));
    }

    @Override
    public void onFailed(Fault why) {
        boolean awaited = !redialling || peer.hasWaiting();
        stop();
        if (redialling) {
            redialLater();
        }
        if (why.reason() == Reason.PROTOCOL_ERROR) {
            link.host().protocolError();
        }
        peer.endHold();
        peer.failWaiting(why);
        if (set.isEmpty() && awaited) {
            link.host().peerDown(peer.nid, why);
        }
    }

    /** Returns whether the peer must give way to a dial of ours. One that has not yet said hello gives way itself. */
    boolean winsRace() {
        return dial != null && dial.hasSentHello() && link.nid().compareTo(peer.nid) > 0;
    }

    void onAccepted() {
        if (dial != null && !dial.hasSentHello()) {
            endDial();
        }
        if (active) {
            scheduler.schedule(pause, Backoff.jitter(PEER_IS_DIALLING, scheduler.random()));
        }
    }

    /** The connections are gone, after being up for so long. */
    void onSetLost(long ageNanos) {
        stop();
        declined.clear();
        version = Hello.usualFor(link.nid());
        if (ageNanos >= STABLE) {
            redials.reset();
        }
        // No peer can reach a link without a listener until it has dialled.
        if (link.dialOnly()) {
            redialLater();
        }
        if (peer.hasWaiting()) {
            demand();
        }
    }

    private void redialLater() {
        redialling = redials.count() < MOST_REDIALS;
        if (redialling) {
            active = true;
            scheduler.schedule(pause, redials.next(scheduler.random()));
        }
    }

    /** Stops and forgets all that past dials have taught, and returns whether it was dialling or about to. */
    boolean abandon() {
        boolean wasActive = active;
        stop();
        declined.clear();
        version = Hello.usualFor(link.nid());
        redialling = false;
        redials.reset();
        return wasActive;
    }

    void stop() {
        endDial();
        active = false;
        refusals.reset();
        scheduler.cancel(pause);
    }

    private void endDial() {
        if (dial != null) {
            dial.cancel();
            dial = null;
            link.guards().countConnections(-1);
            link.slots().release(giveUp);
        }
        stepSoon();
    }

    /** Returns why there is no connection yet. */
    Fault waitReason() {
        if (refusals.count() > 0) {
            return refused();
        }
        return dial != null ? dial.waitReason() : new Fault(Reason.TIMED_OUT, "waiting to dial " + peer.nid);
    }

    private void giveUp() {
        onFailed(waitReason());
    }
}
