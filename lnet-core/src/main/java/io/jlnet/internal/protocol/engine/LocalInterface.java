package io.jlnet.internal.protocol.engine;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.InboundSource;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.protocol.peers.LocalEnd;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.status.InterfaceStatus;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One of this node's NIDs, as its link sees the engine. */
public final class LocalInterface extends LocalEnd implements LinkHost {
    private final Engine engine;
    private @Nullable Link link;
    private boolean up = true;
    private int changedConnsPerPeer;

    LocalInterface(Engine engine, LinkSettings settings) {
        super(settings);
        this.engine = engine;
    }

    public Nid nid() {
        return nid;
    }

    @Override
    public boolean isUp() {
        return up;
    }

    @Override
    public Link link() {
        return requireNonNull(link);
    }

    /** Called again when a new link replaces one that lost its device. */
    public void bind(Link opened) {
        link = opened;
    }

    @Override
    public InboundSource inboundsFrom(Nid sender) {
        return new Origin(engine, this, sender);
    }

    @Override
    public boolean admits(Nid peer) {
        return engine.admission.refusalFor(peer) == null;
    }

    @Override
    public void peerUp(Nid peer, long incarnation) {
        PeerInterface remote = engine.peers.get(peer);
        if (engine.liveness.up(remote.pathFrom(this), incarnation)) {
            // Other interfaces may take long to notice that their connections are to the old incarnation.
            Fault restarted = new Fault(Reason.PEER_RESTARTED, peer + " restarted");
            remote.paths().stream().filter(other -> other.local != this).forEach(other -> other.abandon(restarted));
        }
        remote.heard(engine.loop.now(), peerTimeoutSeconds);
    }

    @Override
    public void peerDown(Nid peer, Fault why) {
        PeerInterface remote = engine.peers.find(peer);
        if (remote != null) {
            // Its messages needed no look-up, so it would seem to have been unused since it came up.
            engine.peers.noteUse(remote);
            engine.liveness.down(remote.pathFrom(this), why);
            remote.pathFrom(this).abandon(why);
            engine.sources.onDown(remote);
        }
    }

    @Override
    public long secret() {
        return engine.secret();
    }

    @Override
    public boolean routesWith(Nid peer) {
        PeerInterface known = engine.peers.find(peer);
        return engine.forwarder.isOn()
                || (known != null
                        && !engine.paths.routes.gatewaysOf(known.peer()).isEmpty());
    }

    @Override
    public void protocolError() {
        engine.counters.protocolErrors++;
    }

    @Override
    public void setUp(boolean nowUp) {
        if (up != nowUp) {
            up = nowUp;
            engine.onInterfacesChanged();
        }
    }

    @Override
    public int awaitedResponses() {
        return engine.responses.awaited();
    }

    @Override
    public int connsPerPeer(int atStart) {
        return changedConnsPerPeer > 0 ? changedConnsPerPeer : atStart;
    }

    @Override
    public long timeoutNanos(long byDefault) {
        int seconds = engine.settings.get(nid.net().isRdma() ? Setting.O2IB_TIMEOUT : Setting.SOCK_TIMEOUT);
        return seconds == 0 ? byDefault : TimeUnit.SECONDS.toNanos(seconds);
    }

    public void setConnsPerPeer(int count) {
        changedConnsPerPeer = count;
    }

    public InterfaceStatus status() {
        NetConfig config = settings.config()
                .withConnsPerPeer(connsPerPeer(settings.config().connsPerPeer()));
        LinkSettings present =
                new LinkSettings(config, nid, settings.interfaceName(), settings.speedMbit(), settings.startedAt());
        return new InterfaceStatus(
                present, up, link().dialOnlyReason(), credits.status(), statistics.copy(), link().tunables());
    }
}
