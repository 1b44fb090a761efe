package io.jlnet.internal.node;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.engine.LocalInterface;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands between a link and the engine, and keeps the interface up only while its device, its port and the host's side
 * of it are all sound. On the loop.
 */
final class Conditions implements LinkHost {
    private static final Logger LOG = LoggerFactory.getLogger(Conditions.class);

    private final LocalInterface local;
    private final Runnable onLinkClosed;
    private @Nullable String deviceTrouble;
    private @Nullable String hostTrouble;
    private @Nullable String portTrouble;
    private volatile boolean portUp = true;
    private volatile @Nullable String downReason;

    /** The action runs when a link that lost its device has let go of every message. */
    Conditions(LocalInterface local, Runnable onLinkClosed) {
        this.local = local;
        this.onLinkClosed = onLinkClosed;
    }

    /** Returns null while it is up. From any thread. */
    @Nullable
    String downReason() {
        return downReason;
    }

    void setHostTrouble(@Nullable Fault trouble) {
        hostTrouble = trouble == null ? null : trouble.detail() + " (" + trouble.diagnosis() + ")";
        if (trouble != null && trouble.reason() != Reason.INTERFACE_DOWN) {
            local.link().addressLost(trouble.detail());
        }
        update();
    }

    @Override
    public void setUp(boolean up) {
        portUp = up;
        portTrouble = null;
        update();
    }

    /** From any thread. */
    boolean isPortUp() {
        return portUp;
    }

    /** Takes what the host shows of why the port is down. */
    void explainPort(@Nullable String why) {
        portTrouble = why;
        update();
    }

    @Override
    public void deviceLost(String what) {
        deviceTrouble = what;
        local.link().close(onLinkClosed);
        update();
    }

    /** Starts a link in the place of the one that lost its device. */
    void resumeWith(Link link) {
        local.bind(link);
        deviceTrouble = null;
        link.start();
        update();
    }

    /** Says why the device cannot be opened again. */
    void stillLost(String why) {
        deviceTrouble = why;
        update();
    }

    private void update() {
        String reason = hostTrouble != null ? hostTrouble : deviceTrouble;
        if (reason == null && !portUp) {
            reason = portTrouble != null ? portTrouble : "its RDMA port is down";
        }
        boolean wasUp = downReason == null;
        downReason = reason;
        if (wasUp && reason != null) {
            LOG.warn("{} is down: {}", local.nid(), reason);
            local.setUp(false);
        } else if (!wasUp && reason == null) {
            LOG.info("{} is up", local.nid());
            local.setUp(true);
        }
    }

    @Override
    public Inbound newInbound() {
        return local.newInbound();
    }

    @Override
    public void peerUp(Nid peer, long incarnation) {
        local.peerUp(peer, incarnation);
    }

    @Override
    public void peerDown(Nid peer, Fault why) {
        local.peerDown(peer, why);
    }

    @Override
    public void protocolError() {
        local.protocolError();
    }

    @Override
    public int connsPerPeer(int atStart) {
        return local.connsPerPeer(atStart);
    }
}
