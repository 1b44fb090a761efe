package io.jlnet.internal.engine;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.credits.CreditPool;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.status.InterfaceStatus;
import io.jlnet.internal.status.Statistics;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import org.jspecify.annotations.Nullable;

/** One of this node's NIDs: its link, its credits and its counts. */
public final class LocalInterface implements LinkHost {
    final LinkSettings settings;
    final Nid nid;
    final CreditPool<Outbound> credits;
    final Statistics statistics = new Statistics();
    private final Engine engine;
    private @Nullable Link link;
    boolean up = true;
    /** Set once it is being removed. */
    @Nullable
    Fault closedBy;

    LocalInterface(Engine engine, LinkSettings settings) {
        this.engine = engine;
        this.settings = settings;
        this.nid = settings.nid();
        this.credits = new CreditPool<>(settings.config().credits());
    }

    public Nid nid() {
        return nid;
    }

    public boolean isUp() {
        return up;
    }

    public Link link() {
        return requireNonNull(link);
    }

    /** Again for each link that takes the place of one that lost its device. */
    public void bind(Link opened) {
        link = opened;
    }

    @Override
    public Inbound newInbound() {
        return engine.receiver.newArrival(this);
    }

    @Override
    public void peerUp(Nid peer, long incarnation) {
        if (engine.liveness.up(nid, peer, incarnation)) {
            // Other interfaces may take long to find that their connections lead to the old incarnation.
            Fault restarted = new Fault(Reason.PEER_RESTARTED, peer + " restarted");
            engine.interfaces.all().stream()
                    .filter(other -> other != this)
                    .forEach(other -> engine.responses.abandon(other, peer, restarted));
        }
        engine.peers.get(peer).heard(engine.loop.now(), settings.config().peerTimeoutSeconds());
    }

    @Override
    public void peerDown(Nid peer, Fault why) {
        engine.liveness.down(nid, peer, why);
        engine.responses.abandon(this, peer, why);
    }

    @Override
    public void protocolError() {
        engine.tally.protocolErrors++;
    }

    @Override
    public void setUp(boolean nowUp) {
        if (up != nowUp) {
            up = nowUp;
            engine.observer.interfacesChanged();
        }
    }

    public InterfaceStatus status() {
        return new InterfaceStatus(
                settings, up, link().dialOnlyReason(), credits.status(), statistics.copy(), link().tunables());
    }
}
