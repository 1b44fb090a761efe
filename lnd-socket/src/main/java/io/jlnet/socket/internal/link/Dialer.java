package io.jlnet.socket.internal.link;

import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.driver.Backoff;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.PortRequest;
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
    static final int MAX_REDIALS = 20;

    private static final int MAX_REFUSALS_OF_A_TYPE = 3;

    /** Low source ports are taken from 1023 down. */
    private static final int SCARCE_BELOW_PORT = 960;
    /** How long we hold back our own dials after accepting one from the peer. */
    private static final long PEER_IS_DIALLING = TimeUnit.MILLISECONDS.toNanos(500);
    /** Losing connections that have lasted this long resets the redial back-off. */
    private static final long STABLE = TimeUnit.SECONDS.toNanos(10);

    private final LinkContext link;
    private final Scheduler scheduler;
    private final SocketPeer peer;
    private final ConnectionSet set;
    private final Task step = Task.of(this::step);
    private final Runnable giveUp = this::giveUp;
    private final Timer pause = new Timer(this::stepSoon);
    private final Backoff refusals = new Backoff(20, 1000, Backoff::jitterBelow);
    private final Backoff redials = new Backoff(50, 5000, Backoff::jitterBelow);
    private final Set<ConnectionType> declined = EnumSet.noneOf(ConnectionType.class);
    private @Nullable Dial dial;
    private ConnectionType type = ConnectionType.CONTROL;
    private int version;
    /** Whether we are to dial the rest of the set. A peer that dials us decides on the set by itself. */
    private boolean active;

    /** Whether the peer has rejected our client id, and is to be dialled as the address's plain NID. */
    private boolean asPlainNid;

    private boolean claiming;
    private boolean claimed;
    /** Set while we wait for another client to finish with the plain NID. */
    private @Nullable Fault awaitedTurn;

    private boolean redialling;
    private long refusedSince;

    Dialer(LinkContext link, SocketPeer peer, ConnectionSet set) {
        this.link = link;
        this.scheduler = link.scheduler();
        this.peer = peer;
        this.set = set;
        this.version = Hello.usualFor(link.nid());
    }

    /** Asks for a connection for a waiting message. Cancels the redial delay, unless the peer has refused a dial. */
    void requestConnection() {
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
            dial.restartIfUnanswered();
        } else if (active && !pause.isSet() && !peer.isEnding()) {
            dialNext();
        }
        link.slots().offer();
        if (!active && dial == null) {
            peer.retireIfIdle();
        }
    }

    private void dialNext() {
        ConnectionType missing = set.missing(link.connsPerPeer(peer.isInBulk()), declined);
        if (missing == null || (set.isEmpty() && !peer.hasWaiting() && !redialling)) {
            stop();
            peer.endHold();
            return;
        }
        Fault refusal = link.dialRefusal(peer.nid);
        refusal = refusal != null ? refusal : link.guards().connectionRefusal(peer.nid);
        if (refusal != null) {
            stop();
            peer.endHold();
            peer.failWaiting(refusal);
        } else if (dialsAsPlainNid() && !claimed) {
            claimPlainNid();
        } else if (link.slots().tryTake(step, giveUp)) {
            claimed = false;
            link.guards().countConnections(1);
            type = missing;
            int agreed =
                    set.isEmpty() ? version : set.all().get(0).handshake.hello().version();
            PortRequest ports = PortRequest.isNeeded(link.nid(), peer.nid) && !dialsAsPlainNid()
                    ? PortRequest.of(link.nid(), peer.nid, link.host().secret())
                    : null;
            dial = new Dial(scheduler, link.sockets(), link.dial(), peer.nid, type, agreed, ports, this);
            dial.start();
        }
    }

    private boolean dialsAsPlainNid() {
        return PortRequest.mayFallBack(link.nid(), peer.nid)
                && (set.isEmpty() ? asPlainNid || link.host().routesWith(peer.nid) : !set.knowsPorts());
    }

    private void claimPlainNid() {
        if (!claiming) {
            claiming = true;
            link.host().claimPlainNid(this::onClaimed);
        }
    }

    private void onClaimed(@Nullable Fault holder) {
        claiming = false;
        claimed = active && holder == null;
        awaitedTurn = null;
        if (active && holder != null) {
            Fault why = PortRequest.plainNidTaken(link.nid(), peer.nid, holder.detail());
            if (holder.reason() == Reason.BUSY && peer.hasWaiting()) {
                awaitedTurn = why;
                scheduler.schedule(pause, PortRequest.TURN_NANOS);
            } else {
                onFailed(why);
            }
        }
        stepSoon();
    }

    boolean usesPlainNid() {
        return dialsAsPlainNid() && (claiming || claimed || dial != null || !set.isEmpty());
    }

    @Override
    public void onPortsRejected() {
        if (PortRequest.mayFallBack(link.nid(), peer.nid) && set.isEmpty()) {
            asPlainNid = true;
            endDial();
        } else {
            onFailed(PortRequest.unsupported(link.nid(), peer.nid));
        }
    }

    /**
     * A service address may lead each connection to another server. The first one's is kept. Servers on one host, or in
     * containers, can have the same address, and then only their incarnations differ.
     */
    private boolean reachedOtherServer(HandshakeResult handshake) {
        if (peer.nid.isPlain() || !set.canSend()) {
            return false;
        }
        Hello first = set.all().get(0).handshake.hello();
        return !handshake.hello().source().equals(first.source())
                || handshake.hello().sourceIncarnation() != first.sourceIncarnation();
    }

    /** Each client on an address needs low ports of its own, so once many are taken it makes do with one. */
    private boolean lowPortsAreScarce(HandshakeResult handshake) {
        return link.nid().isClient()
                && handshake.withPorts()
                && handshake.stream().local().port() < SCARCE_BELOW_PORT;
    }

    @Override
    public void onCompleted(HandshakeResult handshake) {
        endDial();
        if (reachedOtherServer(handshake)) {
            handshake.stream().close();
            declined.add(type);
            return;
        }
        peer.adopt(handshake);
        if (lowPortsAreScarce(handshake)) {
            declined.addAll(EnumSet.allOf(ConnectionType.class));
        }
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
        boolean optional = refusals.count() >= MAX_REFUSALS_OF_A_TYPE && !set.isPartial();
        if (set.canSend() && (set.count(type) > 0 || optional)) {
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
                "it has refused " + refusals.count()
                        + " hellos: its own dial to us may be failing, or it may still hold" + " connections from "
                        + link.nid(),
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

    /** Returns whether our dial wins a connection race. One that has not yet sent its hello always loses. */
    boolean winsRace() {
        return dial != null && dial.hasSentHello() && link.nid().compareTo(peer.nid) > 0;
    }

    void onAccepted() {
        if (dial != null && !dial.hasSentHello()) {
            endDial();
        }
        if (active) {
            scheduler.schedule(pause, Backoff.jitterBelow(PEER_IS_DIALLING, scheduler.random()));
        }
    }

    /** All connections were lost, after being up for {@code ageNanos}. */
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
            requestConnection();
        }
    }

    private void redialLater() {
        redialling = redials.count() < MAX_REDIALS;
        if (redialling) {
            active = true;
            scheduler.schedule(pause, redials.next(scheduler.random()));
        }
    }

    /** Stops, resets the version, declined types and back-off, and returns whether it was dialling or about to. */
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
        asPlainNid = false;
        claimed = false;
        awaitedTurn = null;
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
        if (awaitedTurn != null) {
            return awaitedTurn;
        }
        if (refusals.count() > 0) {
            return refused();
        }
        return dial != null ? dial.waitReason() : new Fault(Reason.TIMED_OUT, "waiting to dial " + peer.nid);
    }

    private void giveUp() {
        onFailed(waitReason());
    }
}
