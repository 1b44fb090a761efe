package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.driver.lo.LoopbackLink;
import io.jlnet.internal.protocol.peers.Liveness;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.peers.PeerTable;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.policy.Settings;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.runtime.loop.Admission;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.loop.LoopFuture;
import io.jlnet.lnet.Buffers;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Transfer;
import java.time.Instant;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One node's protocol state, wired together. Methods run on the loop unless they say otherwise. */
public final class Engine {
    public static final Fault CLOSED = new Fault(Reason.SHUT_DOWN, "the node was closed");

    /** The events that discovery acts on. */
    public interface Observer {
        /** The first application message since a peer came up is about to be sent to it, or has come from it. */
        default void firstContact(Nid peer) {}

        default void interfacesChanged() {}

        /** A connected peer that is in use has given no sign of life for a while. */
        default void onSilence(Nid peer) {}

        /** A PUT for the reserved portal 0 is about to be matched. */
        default void expectPush(Header header) {}

        /** A GET for portal 0 has arrived on a net, and is about to be matched. */
        default void expectPing(Net net) {}
    }

    public final EventLoop loop;
    public final PeerTable peers = new PeerTable();
    public final Interfaces interfaces = new Interfaces();
    public final Settings settings = new Settings();
    public final Guards guards;
    public final AdmissionControl admission;
    public final Liveness liveness;
    public final Paths paths;
    public final Sources sources = new Sources(this);
    public final Forwarder forwarder = new Forwarder(this);
    public final InjectedFaults faults = new InjectedFaults(this);
    public final NodeStatistics statistics = new NodeStatistics(this);
    public final Admission transfers = new Admission(CallerAdmission.MAX_TRANSFERS, "the node");
    public final Admission entries = new Admission(Integer.MAX_VALUE, "the node");

    final Buffers buffers;
    final Executor executor;
    final Addressing addressing = new Addressing(this);
    final NodeCounters counters = new NodeCounters();
    final Sender sender = new Sender(this, counters);
    final Receiver receiver;
    final Responses responses;
    final ReusedMatchEvent event;
    final LocalInterface loopback;
    final HostNames names = new HostNames(this);

    @Nullable
    Locator locator;

    Observer observer = new Observer() {};
    boolean closing;

    private long secret;

    public Engine(EventLoop loop, Buffers buffers, Executor executor, Instant startedAt) {
        this.loop = loop;
        this.buffers = buffers;
        this.executor = executor;
        this.guards = new Guards(loop, limit -> settings.getLong(Setting.of(limit)));
        this.admission = new AdmissionControl(this);
        this.liveness = new Liveness(loop, settings, guards.log);
        this.paths = new Paths(this);
        this.event = new ReusedMatchEvent(loop, peers);
        this.responses = new Responses(loop.random());
        this.receiver = new Receiver(this);
        NetConfig config = NetConfig.of(Nid.LO).withCredits(1 << 20).withPeerCredits(255);
        this.loopback = new LocalInterface(this, new LinkSettings(config, Nid.LO, "", 0, startedAt));
        loopback.bind(new LoopbackLink(loopback, loop));
        interfaces.live.add(loopback);
    }

    /** Without this, host names are not looked up again. */
    public void locateWith(Locator lookUps) {
        locator = lookUps;
        peers.setAliases(nid -> sources.substituteFor(names.currentOf(nid)));
    }

    public void observe(Observer by) {
        observer = by;
    }

    /** Callable from any thread. */
    public Transfer newTransfer(int lowestPortal) {
        return new ReusableTransfer(this, lowestPortal);
    }

    /** Callable from any thread. */
    public MatchEntry newMatchEntry(int lowestPortal) {
        return new ReusableMatchEntry(this, lowestPortal);
    }

    /** Callable from any thread. */
    public <T> LoopFuture<T> newFuture() {
        return new LoopFuture<>(loop, executor);
    }

    /** Callable from any thread. The interface is unused until it is added. */
    public LocalInterface newInterface(LinkSettings settings) {
        return new LocalInterface(this, settings);
    }

    public void add(LocalInterface local, Link link) {
        local.bind(link);
        interfaces.live.add(local);
        link.start();
        onInterfacesChanged();
    }

    void onInterfacesChanged() {
        paths.rankAgain();
        if (!closing) {
            observer.interfacesChanged();
        }
    }

    /** Fails everything that uses an interface, and runs {@code done} once its link has closed. */
    public void remove(LocalInterface local, Runnable done) {
        new InterfaceRemoval(this, local, done).start();
    }

    /** Ends all connections of a node that has failed, and refuses new work. {@link #close} comes next. */
    public void abort() {
        closing = true;
        transfers.close();
        entries.close();
        interfaces.live.forEach(local -> local.closedBy = CLOSED);
        for (LocalInterface local : interfaces.all()) {
            if (local != loopback) {
                local.link().close(() -> {});
            }
        }
    }

    /** Unlinks every match entry and ends loopback traffic. The other interfaces are removed next. */
    public void close() {
        closing = true;
        transfers.close();
        entries.close();
        sources.close();
        names.close();
        receiver.detachAll();
        forwarder.applySettings();
        remove(loopback, () -> {});
    }

    /** Callable from any thread. */
    public void setLazy(int portal, boolean lazy) {
        receiver.change(() -> receiver.setLazy(portal, lazy));
    }

    /** Returns whether a transfer or a response is still in flight. */
    public boolean isBusy() {
        return transfers.active() > 0 || sender.underWay() > 0;
    }

    /** See {@link LinkHost#secret}. */
    public long secret() {
        if (secret == 0) {
            secret = loop.random().nextLong() | 1;
        }
        return secret;
    }

    public boolean isClosing() {
        return closing;
    }

    void noteContact(PeerInterface remote) {
        if (!remote.peer().contacted) {
            remote.peer().contacted = true;
            if (interfaces.find(remote.nid) == null && !closing) {
                observer.firstContact(remote.nid);
            }
        }
    }
}
