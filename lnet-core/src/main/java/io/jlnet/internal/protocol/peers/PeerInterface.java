package io.jlnet.internal.protocol.peers;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.protocol.credits.CreditPool;
import io.jlnet.internal.protocol.credits.PeerCredits;
import io.jlnet.internal.protocol.status.Statistics;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One NID of another node. */
public final class PeerInterface {
    public final Nid nid;
    public final PeerCredits<Outbound> credits = new PeerCredits<>(8);
    /** The credits for its messages that this node forwards. */
    public final CreditPool<Inbound> routerCredits = new CreditPool<>(8);

    public final Statistics statistics = new Statistics();
    /** The local NID that routed messages to it have used as their source. */
    public Nid routedFrom = Nid.ANY;

    /** On a node that names no interface: the one that routes to it, and when that was last asked. */
    public @Nullable LocalEnd source;

    public @Nullable Long sourceAskedAt;
    /** Its tcp twin, if such a node has no RDMA to reach it with. */
    public @Nullable Nid twin;

    final long serial;
    Peer peer;
    /** Whether the peer's latest NID list reports it as down. */
    boolean reportedDown;

    @Nullable
    Long incarnation;

    @Nullable
    Fault lastError;

    /** The RDMA NIDs that it last replaced, when its peer fell back to TCP. */
    List<Nid> predecessors = List.of();

    private final List<Path> paths = new ArrayList<>(1);
    private long upUntil;
    private boolean neverSilent;

    PeerInterface(Nid nid, Peer peer, long serial) {
        this.serial = serial;
        this.nid = nid;
        this.peer = peer;
    }

    public Peer peer() {
        return peer;
    }

    /** Returns the paths that have been created so far. */
    public List<Path> paths() {
        return Collections.unmodifiableList(paths);
    }

    public Path pathFrom(LocalEnd local) {
        for (int i = 0; i < paths.size(); i++) {
            if (paths.get(i).local == local) {
                return paths.get(i);
            }
        }
        if (paths.isEmpty()) {
            credits.resize(local.peerCredits);
            routerCredits.resize(local.routerCreditsPerPeer());
        }
        paths.add(new Path(local, this));
        return paths.get(paths.size() - 1);
    }

    public boolean hasSource() {
        return source != null && source.closedBy == null;
    }

    long signsOfLife() {
        long sum = 0;
        for (int i = 0; i < paths.size(); i++) {
            sum += paths.get(i).signsOfLife;
        }
        return sum;
    }

    public void forgetPathFrom(LocalEnd local) {
        paths.forEach(path -> path.forgotten |= path.local == local);
        paths.removeIf(path -> path.local == local);
    }

    /** It has left the peer table. */
    void onForgotten() {
        paths.forEach(path -> path.forgotten = true);
    }

    public boolean isConnected() {
        return paths.stream().anyMatch(Path::isConnected);
    }

    /** Returns whether its record holds nothing but failed pings. */
    public boolean wasNeverReached() {
        return isDisposable() && paths.stream().noneMatch(path -> path.hasWorked() || path.uses > 0);
    }

    boolean isDisposable() {
        return peer.info == null && peer.interfaces.size() == 1 && peer.isIdle();
    }

    boolean isIdle() {
        return routerCredits.isIdle() && paths.stream().allMatch(Path::isIdle);
    }

    public @Nullable Fault lastError() {
        return lastError;
    }

    public void heard(long now, int peerTimeoutSeconds) {
        neverSilent = peerTimeoutSeconds == 0;
        upUntil = now + peerTimeoutSeconds * 1_000_000_000L;
    }

    /** Returns {@code up}, {@code down}, or {@code NA} if nothing is known or it has been silent for the peer timeout. */
    public String state(long now) {
        if (isConnected()) {
            return neverSilent || now - upUntil < 0 ? "up" : "NA";
        }
        return lastError == null ? "NA" : "down";
    }
}
