package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.peers.DepartedClients;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.peers.PeerCursor;
import io.jlnet.internal.protocol.policy.Rules;
import io.jlnet.internal.protocol.routing.RouteTable;
import io.jlnet.internal.protocol.selection.PathExplainer;
import io.jlnet.internal.protocol.selection.Ranking;
import io.jlnet.internal.protocol.selection.Selection;
import io.jlnet.internal.protocol.selection.TransportNotifier;
import io.jlnet.internal.runtime.loop.Task;
import io.jlnet.lnet.Stage;
import org.jspecify.annotations.Nullable;

/** Wires together path selection: rules, routes and ranking. Ranks changed peers again, in batches. */
public final class Paths {
    /** The events that the health monitor acts on. */
    public interface Observer {
        /** An application's message was sent or received on a path whose {@link Path#used} was clear. */
        default void onUse(Peer peer) {}

        /** The peer's NIDs, or the state of its paths, may have changed. */
        default void onChange(Peer peer) {}

        /** This node has deferred a message from a path whose {@link Path#holdNoted} was clear. */
        default void onHold(Path path) {}
    }

    private static final int NIDS_PER_STEP = 128;

    public final Rules rules = new Rules();
    public final RouteTable routes;
    public final Ranking ranking;
    public final Selection selection;
    public final PathExplainer explainer;

    private final Engine engine;
    private final DepartedClients departedClients;
    private final TransportNotifier notifier;
    private final Task review = Task.of(this::reviewChanges);

    /** The peers that have not been reviewed since {@link #rankAgain}. */
    private @Nullable PeerCursor everyPeer;

    private Observer observer = new Observer() {};

    Paths(Engine engine) {
        this.engine = engine;
        this.departedClients = new DepartedClients(engine.peers, engine.loop);
        this.routes = new RouteTable(engine.peers, engine.settings, engine.guards.log);
        this.ranking = new Ranking(engine.interfaces.live, rules);
        this.selection = new Selection(engine.peers, ranking, routes, rules);
        this.explainer = new PathExplainer(engine.interfaces.live, ranking, selection, routes);
        this.notifier = new TransportNotifier(ranking, explainer, engine.liveness, engine.guards.log);
        engine.peers.onChange(() -> engine.loop.callBack(review));
    }

    public void observe(Observer by) {
        observer = by;
    }

    void noteUse(Path path) {
        path.uses++;
        if (!path.used) {
            path.used = true;
            observer.onUse(path.peer());
        }
    }

    void noteHold(Path path) {
        if (!path.holdNoted) {
            path.holdNoted = true;
            observer.onHold(path);
        }
    }

    /** Returns how many peer NIDs one loop step may rank or describe, which takes about a millisecond. */
    public int batchSize() {
        return Math.max(1, NIDS_PER_STEP / Math.max(1, engine.interfaces.live.size() - 1) / (1 + rules.cost() / 32));
    }

    /** Call when rules or interfaces change. Each peer is ranked again at its next use, or else in the background. */
    public void rankAgain() {
        ranking.invalidate();
        everyPeer = engine.peers.cursor();
        engine.loop.callBack(review);
    }

    private void reviewChanges() {
        int max = batchSize();
        boolean more = engine.peers.sweep(max);
        PeerCursor unranked = everyPeer;
        if (unranked != null && !engine.closing && engine.peers.changedCount() < max) {
            unranked.nextInterfaces(max).forEach(remote -> engine.peers.noteChange(remote.peer()));
        }
        everyPeer = unranked != null && !engine.closing && unranked.hasNext() ? unranked : null;
        try {
            Peer peer;
            for (int nids = 0; nids < max && (peer = engine.peers.nextChanged()) != null; ) {
                nids += Math.max(1, peer.interfaces().size());
                review(peer);
            }
        } finally {
            if (more || everyPeer != null || engine.peers.changedCount() > 0) {
                engine.loop.inNextStep(review);
            }
        }
    }

    private void review(Peer peer) {
        if (!engine.closing) {
            if (!peer.isGone()) {
                notifier.review(peer);
                engine.sources.review(peer);
            }
            departedClients.onChange(peer);
            observer.onChange(peer);
        }
    }

    /** Marks a path as failed and closes its connections. Unsent messages move if they can; the rest fail. */
    public void giveUp(Path path, Fault why) {
        engine.liveness.recordFailure(path, why);
        engine.sender.evacuate(path, message -> true, why, Stage.QUEUE);
        path.local.link().disconnect(path.remote.nid, why);
        path.abandon(why);
    }
}
