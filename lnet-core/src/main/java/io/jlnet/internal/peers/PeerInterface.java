package io.jlnet.internal.peers;

import io.jlnet.internal.credits.CreditPool;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.status.PeerStatus;
import io.jlnet.internal.status.Statistics;
import io.jlnet.lnet.Nid;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One NID of another node. */
public final class PeerInterface {
    public final Nid nid;
    public final CreditPool<Outbound> credits = new CreditPool<>(8);
    public final Statistics statistics = new Statistics();

    Peer peer;
    /** The local interfaces that have a connection to it. */
    final Set<Nid> connectedFrom = new HashSet<>();

    @Nullable
    Long incarnation;

    @Nullable
    Fault lastError;

    private long upUntil;
    private boolean neverSilent;

    PeerInterface(Nid nid, Peer peer) {
        this.nid = nid;
        this.peer = peer;
    }

    public Peer peer() {
        return peer;
    }

    public boolean isConnected() {
        return !connectedFrom.isEmpty();
    }

    public boolean isConnectedFrom(Nid local) {
        return connectedFrom.contains(local);
    }

    public void heard(long now, int peerTimeoutSeconds) {
        neverSilent = peerTimeoutSeconds == 0;
        upUntil = now + peerTimeoutSeconds * 1_000_000_000L;
    }

    PeerStatus.Interface status(long now) {
        String state;
        if (isConnected()) {
            state = neverSilent || now - upUntil < 0 ? "up" : "NA";
        } else {
            state = lastError == null ? "NA" : "down";
        }
        return new PeerStatus.Interface(nid, state, credits.status(), statistics.copy(), lastError);
    }
}
