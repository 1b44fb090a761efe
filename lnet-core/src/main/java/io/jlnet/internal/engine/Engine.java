package io.jlnet.internal.engine;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.lo.LoopbackLink;
import io.jlnet.internal.loop.Admission;
import io.jlnet.internal.loop.EventLoop;
import io.jlnet.internal.loop.LoopFuture;
import io.jlnet.internal.memory.Span;
import io.jlnet.internal.peers.Liveness;
import io.jlnet.internal.peers.PeerInterface;
import io.jlnet.internal.peers.PeerTable;
import io.jlnet.lnet.Buffers;
import io.jlnet.lnet.Counters;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import io.jlnet.lnet.Transfer;
import java.time.Instant;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** One node's protocol state, wired together. Methods run on the loop unless they say otherwise. */
public final class Engine {
    public static final int MOST_TRANSFERS = 1 << 16;
    public static final Fault QUEUE_FULL = new Fault(Reason.QUEUE_FULL, MOST_TRANSFERS + " transfers are under way");
    public static final Fault CLOSED = new Fault(Reason.SHUT_DOWN, "the node was closed");

    /** What discovery needs to hear. */
    public interface Observer {
        /** An application's message is about to go to a peer, or has come from it, for the first time since it was up. */
        default void firstContact(Nid peer) {}

        default void interfacesChanged() {}
    }

    public final EventLoop loop;
    public final PeerTable peers = new PeerTable();
    public final Interfaces interfaces = new Interfaces();
    public final Liveness liveness;
    public final Admission transfers = new Admission(MOST_TRANSFERS, "the node");
    public final Admission entries = new Admission(Integer.MAX_VALUE, "the node");

    final Buffers buffers;
    final Sender sender = new Sender();
    final Receiver receiver;
    final Responses responses;
    final LentEvent event;
    final Tally tally = new Tally();
    Observer observer = new Observer() {};
    boolean closing;
    private final Executor executor;
    private final LocalInterface loopback;

    public Engine(EventLoop loop, Buffers buffers, Executor executor, Instant startedAt) {
        this.loop = loop;
        this.buffers = buffers;
        this.executor = executor;
        this.liveness = new Liveness(peers, loop);
        this.event = new LentEvent(loop, peers);
        // Random, so that no response to an earlier life of this node fits; never NO_HANDLE.
        this.responses = new Responses(loop.random().nextLong() >>> 1);
        this.receiver = new Receiver(this);
        NetConfig config = NetConfig.of(Nid.LO).withCredits(1 << 20).withPeerCredits(255);
        this.loopback = new LocalInterface(this, new LinkSettings(config, Nid.LO, "", 0, startedAt));
        loopback.bind(new LoopbackLink(loopback, loop));
        interfaces.add(loopback);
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
        interfaces.add(local);
        link.start();
        observer.interfacesChanged();
    }

    /** Fails all that uses an interface, and runs {@code done} when its link has let go of everything. */
    public void remove(LocalInterface local, Runnable done) {
        Fault why = closing ? CLOSED : new Fault(Reason.SHUT_DOWN, local.nid + " was removed");
        local.closedBy = why;
        interfaces.remove(local);
        // The credits that these wait for may be held by another interface's messages, for long.
        peers.peers().stream()
                .flatMap(peer -> peer.interfaces().stream())
                .forEach(remote -> Sender.failWaiting(remote, message -> message.local() == local, why, Stage.QUEUE));
        local.link().close(() -> {
            responses.abandon(local, Nid.ANY, why);
            liveness.downFrom(local.nid, why);
            tally.ofRemovedInterfaces.add(local.statistics);
            done.run();
        });
        if (!closing) {
            observer.interfacesChanged();
        }
    }

    /** Unlinks every match entry and ends loopback traffic. The other interfaces are removed next. */
    public void close() {
        closing = true;
        transfers.close();
        entries.close();
        receiver.detachAll();
        remove(loopback, () -> {});
    }

    /** From any thread. */
    public void setLazy(int portal, boolean lazy) {
        receiver.change(() -> receiver.setLazy(portal, lazy));
    }

    public Counters counters() {
        return tally.snapshot(interfaces.all(), loop.exceptions(), transfers.active());
    }

    /** Returns whether a transfer or a response is still under way. */
    public boolean isBusy() {
        return transfers.active() > 0
                || interfaces.all().stream()
                        .map(each -> each.credits.status())
                        .anyMatch(credits -> credits.available() < credits.max());
    }

    void route(Message message, LocalInterface local, Nid peer, int pid) {
        if (peer.equals(local.nid) && !local.link().carriesOwnTraffic()) {
            message.route(loopback, peers.get(Nid.LO), pid);
        } else {
            message.route(local, peers.get(peer), pid);
        }
    }

    void noteContact(PeerInterface remote) {
        if (!remote.peer().contacted) {
            remote.peer().contacted = true;
            if (interfaces.find(remote.nid) == null && !closing) {
                observer.firstContact(remote.nid);
            }
        }
    }

    /** Counts one more use and retains its bytes; or else does neither, and clears the caller's busy flag. */
    static boolean admit(Admission admission, Span span, boolean asSink, AtomicBoolean busy) {
        boolean retained = false;
        boolean admitted = false;
        try {
            span.retain(asSink);
            retained = true;
            admitted = admission.tryEnter();
            return admitted;
        } finally {
            if (!admitted) {
                if (retained) {
                    span.release();
                }
                busy.set(false);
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
