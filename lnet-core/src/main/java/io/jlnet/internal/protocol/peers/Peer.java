package io.jlnet.internal.protocol.peers;

import io.jlnet.internal.protocol.wire.PingInfo;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Another node: its interfaces (the primary one first), the paths to it, and its discovery state. */
public final class Peer extends Linked<Peer> {
    final List<PeerInterface> interfaces = new ArrayList<>();
    boolean multiRail;
    boolean configured;

    /** The table's lock counter when its primary NID was locked, or 0 if it is not locked. */
    long lockedAt;
    /** The table's look-up counter when one of its NIDs was last looked up. */
    long lastLookUp;

    /** Whether discovery has been started since the peer last came up. */
    public boolean contacted;
    /** The sequence number of our own NID list that the peer has been sent, or 0. */
    public int pushedSequence;
    /** The sequence number of the newest NID list heard from the peer since it last came up, or 0. */
    public int heardSequence;
    /** {@link PeerTable#ownAdditions} when it last acknowledged a push with all our NIDs, or 0. */
    private int knownAdditions;
    /** Its latest ping reply or push. */
    public @Nullable PingInfo info;

    /** Its paths by tier, or null if they have to be ranked again. */
    public Path @Nullable [] ranked;

    /** The version of the rules and interfaces that they were ranked for. */
    public int rankedFor;
    /** The transport state that listeners were last told of. */
    public @Nullable String announced;

    public boolean isGateway;

    private final PeerTable table;

    Peer(PeerTable table) {
        this.table = table;
    }

    public Nid primaryNid() {
        return interfaces.get(0).nid;
    }

    public List<PeerInterface> interfaces() {
        return Collections.unmodifiableList(interfaces);
    }

    /** Returns whether it was deleted, or merged into another. */
    public boolean isGone() {
        return interfaces.isEmpty();
    }

    public boolean isConnected() {
        return interfaces.stream().anyMatch(PeerInterface::isConnected);
    }

    /** Returns whether it can be deleted without losing anything that cannot be discovered again. */
    boolean isIdle() {
        return !configured && !isLocked() && !isGateway && interfaces.stream().allMatch(PeerInterface::isIdle);
    }

    /** A peer that has been in contact keeps its NIDs, unless its own NID list includes the claimant. */
    boolean givesUpNidsTo(Nid claimant) {
        return !configured && (info == null ? !contacted : info.nids().contains(claimant));
    }

    /** Returns the sum over its paths. */
    public long signsOfLife() {
        long sum = 0;
        for (int i = 0; i < interfaces.size(); i++) {
            sum += interfaces.get(i).signsOfLife();
        }
        return sum;
    }

    public Stream<Path> paths() {
        return interfaces.stream().flatMap(remote -> remote.paths().stream());
    }

    public boolean isMultiRail() {
        return multiRail;
    }

    /** Returns whether its NIDs were given by hand, which discovery leaves alone. */
    public boolean isConfigured() {
        return configured;
    }

    /** Returns whether its primary NID stays, whatever discovery finds. */
    public boolean isLocked() {
        return lockedAt != 0;
    }

    void setLocked(boolean locked) {
        if (locked != isLocked()) {
            lockedAt = locked ? ++table.locks : 0;
        }
    }

    /** Returns whether it may be sent any message from any of our NIDs. */
    public boolean takesAnyPath() {
        return multiRail && (knownAdditions == table.ownAdditions || configured);
    }

    /** The peer has acknowledged a push with all our NIDs, and so knows that they belong to one node. */
    public void onPushAcknowledged() {
        knownAdditions = table.ownAdditions;
    }

    /** Call when the peer may have restarted, and so may know nothing of this node. */
    public void forgetDiscovery() {
        contacted = false;
        knownAdditions = 0;
        pushedSequence = 0;
        heardSequence = 0;
    }

    /** Notes that the order of its paths may have changed. */
    public void changed() {
        ranked = null;
        table.noteChange(this);
    }
}
