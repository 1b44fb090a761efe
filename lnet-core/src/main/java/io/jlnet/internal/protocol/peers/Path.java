package io.jlnet.internal.protocol.peers;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.protocol.credits.PeerCredits;
import io.jlnet.internal.protocol.policy.Rank;
import io.jlnet.internal.protocol.status.PathStatus;
import io.jlnet.internal.protocol.status.Traffic;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A local interface paired with a peer's. Health belongs to the pair, since either end may work with others. */
public final class Path {
    public static final int MAX_HEALTH = PathStatus.MAX_HEALTH;
    /** From this length on, a payload may take another connection than pings do, and needs longer packets. */
    public static final int LONG = 900;

    /** How usable a path is, the best first. Being connected counts more than health, since a dial may hang. */
    public enum Grade {
        HEALTHY,
        RECOVERING,
        UNTRIED,
        SET_LOW,
        FAILED,
        DOWN_AT_PEER,
        DOWN_HERE
    }

    /** However often it has failed, this many answered pings in a row restore a path's full health. */
    private static final int MAX_RECOVERY_PINGS = 10;
    /** Failures this close together count as one: the engine gives up, and then the driver reports the disconnect. */
    private static final long SAME_FAILURE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    /** A path that fails again this soon is dead or flapping, and drops to the lowest health. */
    private static final long FLAP_NANOS = TimeUnit.MINUTES.toNanos(1);

    public final LocalEnd local;
    public final PeerInterface remote;

    /** The remote end's. Every message uses this and the counts below, which saves it a chain of loads. */
    public final PeerCredits<Outbound> peerCredits;

    private final Traffic sentByLocal;
    private final Traffic sentToRemote;
    private final Traffic receivedByLocal;
    private final Traffic receivedFromRemote;

    public final LinkedQueue<PendingResponse> pendingResponses = new LinkedQueue<>();

    /** Its rank among its peer's paths, from 0. Paths of one tier share the traffic. */
    public int tier;

    /** Its rank under the rules, and the version of the rules that it was computed for. */
    public @Nullable Rank rank;

    public int rankedFor;
    /** The weight of the messages that are on it now, and of all since the tiers were set. */
    public long load;

    public long carried;
    /** The counts of its current messages that could take another path, and of those that bypassed the queues. */
    public int movable;

    public int urgent;
    /** The count of deferred incoming messages, which may be blocking all later ones on their connection. */
    public int held;

    /** Whether the health monitor has been told of the deferred messages. */
    public boolean holdNoted;
    /** The count of its messages that have a peer credit and wait for an interface credit. */
    public int waitingForInterface;
    /** The count of long messages in flight, in either direction. */
    public int longUnderWay;
    /** The length of the longest message since the health monitor last cleared this. */
    public int longest;
    /** As {@link #longest}, for the messages that the link has transferred completely. */
    public int longestMoved;
    /** Whether a dial has hung, and none has succeeded since. */
    public boolean dialHung;
    /** The count of application messages sent or received. */
    public long uses;
    /** Whether the health monitor has been told of a use. It clears this to be told of the next. */
    public boolean used;
    /** The count of the peer's signs of life on it. */
    public long signsOfLife;

    /** The recovery pings since it last had full health, and the time of the next. Only for display. */
    public long recoveryPings;

    public boolean pingPlanned;
    public long pingAt;

    boolean connected;
    boolean forgotten;

    /** Whether its health was lowered by a command or a fault rule, and the link has reported no failure since. */
    boolean recoveryAsked;

    private boolean setLow;
    private boolean hasWorked;
    private int health;
    private long failedAt;
    private @Nullable Fault lastFault;

    Path(LocalEnd local, PeerInterface remote) {
        this.local = local;
        this.remote = remote;
        this.peerCredits = remote.credits;
        this.sentByLocal = local.statistics.sent();
        this.sentToRemote = remote.statistics.sent();
        this.receivedByLocal = local.statistics.received();
        this.receivedFromRemote = remote.statistics.received();
        this.health = local.health;
        this.setLow = health < MAX_HEALTH;
        this.recoveryAsked = setLow;
    }

    public Peer peer() {
        return remote.peer;
    }

    /** Returns whether the peer table no longer leads to it. */
    public boolean isForgotten() {
        return forgotten;
    }

    public void countSent(MessageType type, int payloadBytes) {
        Traffic.count(sentByLocal, sentToRemote, type, payloadBytes);
    }

    public void countReceived(MessageType type, int payloadBytes) {
        Traffic.count(receivedByLocal, receivedFromRemote, type, payloadBytes);
    }

    public void countDropped(MessageType type, int payloadBytes) {
        Traffic.count(local.statistics.dropped(), remote.statistics.dropped(), type, payloadBytes);
    }

    public Grade grade() {
        if (!local.isUp()) {
            return Grade.DOWN_HERE;
        }
        if (remote.reportedDown) {
            return Grade.DOWN_AT_PEER;
        }
        if (setLow && (connected || recoveryAsked)) {
            return Grade.SET_LOW;
        }
        if (connected) {
            return health == MAX_HEALTH ? Grade.HEALTHY : Grade.RECOVERING;
        }
        return health == MAX_HEALTH ? Grade.UNTRIED : Grade.FAILED;
    }

    /** Returns whether it has full health and neither end is down. */
    public boolean isHealthy() {
        return health == MAX_HEALTH && local.isUp() && !remote.reportedDown;
    }

    public boolean isDown() {
        return !local.isUp() || remote.reportedDown;
    }

    /** {@code sign} is 1 when a long message starts, and -1 when it ends. */
    public void countLong(int length, int sign) {
        longUnderWay += sign;
        longest = Math.max(longest, length);
    }

    public void noteMoved(int length) {
        if (length > longestMoved) {
            longestMoved = length;
        }
    }

    /** Returns false for a path to a client that has not connected it. */
    public boolean isDialable() {
        return connected || !remote.nid.isClient();
    }

    public boolean isConnected() {
        return connected;
    }

    public boolean hasWorked() {
        return hasWorked;
    }

    public int health() {
        return health;
    }

    public long failedAt() {
        return failedAt;
    }

    void connect() {
        connected = true;
        hasWorked = true;
        dialHung = false;
        signsOfLife++;
        peer().changed();
    }

    public void fail(Fault why, long now, int sensitivity) {
        long since = lastFault == null ? Long.MAX_VALUE : now - failedAt;
        if (health == MAX_HEALTH || since > SAME_FAILURE_NANOS) {
            int floor = Math.max(0, MAX_HEALTH - MAX_RECOVERY_PINGS * sensitivity);
            int lowered = since < FLAP_NANOS ? floor : Math.max(floor, health - sensitivity);
            // Keep the first fault, which gives the cause. Later ones only show that it persists.
            lastFault = health == MAX_HEALTH || lastFault == null ? why : lastFault;
            failedAt = now;
            setHealth(Math.min(health, lowered));
        }
    }

    /** Tells every operation that awaits a response on this path that none can come. */
    public void abandon(Fault why) {
        for (PendingResponse each = pendingResponses.peek(), next; each != null; each = next) {
            next = each.next();
            each.onPathLost(why);
        }
    }

    boolean isIdle() {
        return !connected && load == 0 && held == 0 && pendingResponses.isEmpty();
    }

    /** Has it pinged until it has full health, even if it has no connection and is its peer's only path. */
    public void askForRecovery() {
        recoveryAsked = health < MAX_HEALTH;
    }

    public boolean wantsRecovery() {
        return health < MAX_HEALTH && (connected || recoveryAsked);
    }

    /** Returns whether its health was lowered by hand and has not recovered since. Only pings then raise it. */
    public boolean isSetLow() {
        return setLow;
    }

    public void setHealthByHand(int value) {
        setLow = true;
        recoveryAsked = true;
        setHealth(value);
    }

    public void setHealth(int value) {
        health = Math.min(MAX_HEALTH, value);
        recoveryAsked &= health < MAX_HEALTH;
        setLow &= health < MAX_HEALTH;
        recoveryPings = health == MAX_HEALTH ? 0 : recoveryPings;
        peer().changed();
    }

    /** Returns what is wrong with it, or null if no problem is known. */
    public @Nullable String trouble() {
        return switch (grade()) {
            case HEALTHY, UNTRIED -> null;
            case DOWN_HERE -> local.nid + " is down";
            case DOWN_AT_PEER -> "the peer says that " + remote.nid + " is down";
            case SET_LOW -> "the health of " + this + " was set low";
            case RECOVERING, FAILED ->
                lastFault == null ? "the health of " + this + " was set low" : this + " failed: " + lastFault.detail();
        };
    }

    @Override
    public String toString() {
        return local.nid + " to " + remote.nid;
    }
}
