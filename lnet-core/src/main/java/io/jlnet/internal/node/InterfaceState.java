package io.jlnet.internal.node;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.HostCause;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.InboundSource;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.protocol.engine.LocalInterface;
import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes a link's events to the engine, and keeps the interface up only while its device, its port and its host
 * interface all work. On the loop.
 */
final class InterfaceState implements LinkHost {
    private static final Logger LOG = LoggerFactory.getLogger(InterfaceState.class);

    private static final Finding PORT_DOWN = HostCause.PORT_DOWN.broken(
            "its RDMA port is down", "", "check its cable and its switch port; 'rdma link' shows its state");

    private final LocalInterface local;
    private final PlainNidClaim plainNid;
    private final Runnable onLinkClosed;
    private @Nullable Finding deviceFault;
    private @Nullable Finding hostFault;
    private @Nullable Finding portFault;
    private volatile boolean portUp = true;
    private volatile @Nullable Finding downReason;

    /** The action runs when a link that lost its device has ended every message. */
    InterfaceState(LocalInterface local, PlainNidClaim plainNid, Runnable onLinkClosed) {
        this.plainNid = plainNid;
        this.local = local;
        this.onLinkClosed = onLinkClosed;
    }

    /** Returns null while it is up. From any thread. */
    @Nullable
    Finding downReason() {
        return downReason;
    }

    void setHostFault(@Nullable Fault fault) {
        hostFault = fault == null
                ? null
                : new Finding(Finding.Severity.ERROR, fault.reason(), fault.detail(), fault.diagnosis());
        if (fault != null && fault.reason() == Reason.NID_IN_USE) {
            // No connection may stay under a NID that another node has. The link is reopened when that one has left.
            if (deviceFault == null) {
                deviceLost(fault.detail());
            }
        } else if (fault != null && fault.reason() != Reason.INTERFACE_DOWN) {
            local.link().addressLost(fault.detail());
        }
        update();
    }

    @Override
    public void setUp(boolean up) {
        portUp = up;
        portFault = null;
        update();
    }

    /** From any thread. */
    boolean isPortUp() {
        return portUp;
    }

    /** Records why the port is down, as far as the host shows it. */
    void explainPort(@Nullable Finding why) {
        portFault = why;
        update();
    }

    @Override
    public void deviceLost(String what) {
        deviceFault = new Finding(Finding.Severity.ERROR, Reason.DEVICE_ERROR, what, Diagnosis.of(Reason.DEVICE_ERROR));
        local.link().close(onLinkClosed);
        update();
    }

    /** Starts a link in the place of the one that lost its device. */
    void resumeWith(Link link) {
        local.bind(link);
        deviceFault = null;
        link.start();
        update();
    }

    /** Records why no link can be opened. */
    void reopenFailed(Finding why) {
        deviceFault = why.withContext("it cannot be opened yet");
        update();
    }

    private void update() {
        Finding reason = hostFault != null ? hostFault : deviceFault;
        if (reason == null && !portUp) {
            reason = portFault != null ? portFault : PORT_DOWN;
        }
        boolean wasUp = downReason == null;
        downReason = reason;
        if (wasUp && reason != null) {
            LOG.warn("{} is down: {}", local.nid(), reason.toLine());
            local.setUp(false);
        } else if (!wasUp && reason == null) {
            LOG.info("{} is up", local.nid());
            local.setUp(true);
        }
    }

    @Override
    public InboundSource inboundsFrom(Nid sender) {
        return local.inboundsFrom(sender);
    }

    @Override
    public boolean admits(Nid peer) {
        return local.admits(peer);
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
    public long secret() {
        return local.secret();
    }

    @Override
    public boolean routesWith(Nid peer) {
        return local.routesWith(peer);
    }

    @Override
    public void claimPlainNid(Consumer<@Nullable Fault> done) {
        plainNid.request(done);
    }

    @Override
    public void protocolError() {
        local.protocolError();
    }

    @Override
    public long timeoutNanos(long byDefault) {
        return local.timeoutNanos(byDefault);
    }

    @Override
    public int awaitedResponses() {
        return local.awaitedResponses();
    }

    @Override
    public int connsPerPeer(int atStart) {
        return local.connsPerPeer(atStart);
    }
}
