package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.driver.lo.LoopbackLink;
import io.jlnet.internal.protocol.peers.Liveness;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.peers.PeerTable;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.policy.Settings;
import io.jlnet.internal.protocol.status.CreditStatus;
import io.jlnet.internal.protocol.status.RouterStatus;
import io.jlnet.internal.protocol.status.Statistic;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.runtime.loop.Admission;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.loop.LoopFuture;
import io.jlnet.internal.runtime.memory.Span;
import io.jlnet.internal.runtime.reuse.Uses;
import io.jlnet.lnet.Buffers;
import io.jlnet.lnet.Counters;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import io.jlnet.lnet.Transfer;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node's protocol state, wired together. Methods run on the loop unless they say otherwise. */
public final class Engine {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

    public static final int MOST_TRANSFERS = 1 << 16;
    public static final Fault QUEUE_FULL = new Fault(Reason.QUEUE_FULL, MOST_TRANSFERS + " transfers are under way");
    public static final Fault CLOSED = new Fault(Reason.SHUT_DOWN, "the node was closed");

    /** What discovery needs to hear. */
    public interface Observer {
        /** An application's message is about to go to a peer, or has come from it, for the first time since it was up. */
        default void firstContact(Nid peer) {}

        default void interfacesChanged() {}

        /** A PUT for LNet's own portal is about to be matched. */
        default void expectPush(Header header) {}

        /** A GET for that portal has come over a net, and is about to be matched. */
        default void expectPing(Net net) {}
    }

    public final EventLoop loop;
    public final PeerTable peers = new PeerTable();
    public final Interfaces interfaces = new Interfaces();
    public final Settings settings = new Settings();
    public final Guards guards;
    public final AdmissionControl gate;
    public final Liveness liveness;
    public final Paths paths;
    public final Forwarder forwarder = new Forwarder(this);
    public final InjectedFaults faults = new InjectedFaults(this);
    public final Admission transfers = new Admission(MOST_TRANSFERS, "the node");
    public final Admission entries = new Admission(Integer.MAX_VALUE, "the node");

    final Buffers buffers;
    final Executor executor;
    final Addressing addressing = new Addressing(this);
    final NodeCounters tally = new NodeCounters();
    final Sender sender = new Sender(this, tally);
    final Receiver receiver;
    final Responses responses;
    final ReusedMatchEvent event;
    final LocalInterface loopback;
    Observer observer = new Observer() {};
    boolean closing;

    public Engine(EventLoop loop, Buffers buffers, Executor executor, Instant startedAt) {
        this.loop = loop;
        this.buffers = buffers;
        this.executor = executor;
        this.guards = new Guards(loop, limit -> settings.getLong(Setting.of(limit)));
        this.gate = new AdmissionControl(this);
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

    public void observe(Observer by) {
        observer = by;
    }

    /** From any thread. */
    public Transfer newTransfer(int lowestPortal) {
        return new ReusableTransfer(this, lowestPortal);
    }

    /** From any thread. */
    public MatchEntry newMatchEntry(int lowestPortal) {
        return new Entry(this, lowestPortal);
    }

    /** From any thread. */
    public <T> LoopFuture<T> newFuture() {
        return new LoopFuture<>(loop, executor);
    }

    /** From any thread. The result does nothing until it is added. */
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

    /** Fails all that uses an interface, and runs {@code done} when its link has let go of everything. */
    public void remove(LocalInterface local, Runnable done) {
        Fault why = closing ? CLOSED : new Fault(Reason.SHUT_DOWN, local.nid + " was removed");
        local.closedBy = why;
        interfaces.live.remove(local);
        onInterfacesChanged();
        PeerWalk forget = new PeerWalk(this, batch -> forgetPaths(local, batch, why), () -> {
            tally.ofRemovedInterfaces.add(local.statistics);
            done.run();
        });
        // The credits that these wait for may be held by another interface's messages, for long.
        Consumer<List<PeerInterface>> evacuate = batch ->
                pathsFrom(local, batch).forEach(path -> sender.evacuate(path, message -> true, why, Stage.QUEUE));
        new PeerWalk(this, evacuate, () -> {
                    removeRoutesWithoutInterface();
                    local.link().close(forget::start);
                })
                .start();
    }

    private void removeRoutesWithoutInterface() {
        if (!closing) {
            paths.routes
                    .removeIf(route -> !interfaces.isOn(route.gateway().net()))
                    .forEach(
                            route -> guards.log.info(LOG, "Removed the {}, with the last interface on its net", route));
        }
    }

    private void forgetPaths(LocalInterface local, List<PeerInterface> batch, Fault why) {
        List<Path> gone = pathsFrom(local, batch);
        gone.forEach(path -> path.abandon(why));
        gone.stream().filter(Path::isConnected).forEach(path -> liveness.down(path, why));
        batch.forEach(remote -> remote.forgetPathFrom(local));
    }

    private static List<Path> pathsFrom(LocalInterface local, List<PeerInterface> batch) {
        return batch.stream()
                .flatMap(remote -> remote.paths().stream())
                .filter(path -> path.local == local)
                .toList();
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
        receiver.detachAll();
        forwarder.applySettings();
        remove(loopback, () -> {});
    }

    /** From any thread. */
    public void setLazy(int portal, boolean lazy) {
        receiver.change(() -> receiver.setLazy(portal, lazy));
    }

    public Counters counters() {
        return tally.snapshot(interfaces.all(), loop.exceptions(), transfers.active());
    }

    public Map<Statistic, Long> statistics() {
        return tally.statistics(interfaces.all(), responses.awaited(), guards);
    }

    public void forgetMostMessages() {
        tally.forgetMostMessages();
    }

    /** Returns whether a transfer or a response is still under way. */
    public boolean isBusy() {
        return transfers.active() > 0 || sender.underWay() > 0;
    }

    public boolean isClosing() {
        return closing;
    }

    public RouterStatus routerStatus() {
        Map<Setting, CreditStatus> pools = new EnumMap<>(Setting.class);
        forwarder.pools().forEach(pool -> pools.put(pool.count, pool.credits.status()));
        return new RouterStatus(pools, tally.routed.copy(), tally.notRouted.copy());
    }

    /** Returns whether the request of an event came from its source's own node, or through a gateway to its net. */
    public boolean isVouchedFor(MatchEvent lent) {
        Nid hop = event.lastHop();
        return peers.isSamePeer(hop, lent.source())
                || paths.routes.leadsTo(hop, lent.source().net());
    }

    void noteContact(PeerInterface remote) {
        if (!remote.peer().contacted) {
            remote.peer().contacted = true;
            if (interfaces.find(remote.nid) == null && !closing) {
                observer.firstContact(remote.nid);
            }
        }
    }

    /** Begins a use, counts it and retains its bytes; or else does none of that. */
    static boolean admit(Admission admission, int reserve, Span span, boolean asSink, Uses uses) {
        uses.begin();
        boolean retained = false;
        boolean admitted = false;
        try {
            span.retain(asSink);
            retained = true;
            admitted = admission.tryEnter(reserve);
            return admitted;
        } finally {
            if (!admitted) {
                if (retained) {
                    span.release();
                }
                uses.end();
            }
        }
    }

    public static int checkPortal(int portal, int lowest) {
        if (portal < lowest || portal >= Node.PORTALS) {
            throw new IllegalArgumentException(
                    "a portal is " + lowest + " to " + (Node.PORTALS - 1) + ", not " + portal);
        }
        return portal;
    }
}
