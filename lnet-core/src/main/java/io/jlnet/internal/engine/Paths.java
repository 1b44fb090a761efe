package io.jlnet.internal.engine;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.loop.Task;
import io.jlnet.internal.peers.Path;
import io.jlnet.internal.peers.Peer;
import io.jlnet.internal.policy.Rules;
import io.jlnet.internal.routing.RouteTable;
import io.jlnet.internal.selection.Announcer;
import io.jlnet.internal.selection.Explanations;
import io.jlnet.internal.selection.Ranking;
import io.jlnet.internal.selection.Selection;
import io.jlnet.lnet.Stage;

/** All that the choice of a path rests on, wired together. */
public final class Paths {
    /** What the health monitor needs to hear. */
    public interface Observer {
        /** An application's message has gone or come over a path whose {@link Path#used} was clear. */
        default void onUse(Peer peer) {}

        /** The peer's NIDs, or the state of its paths, may have changed. */
        default void onChange(Peer peer) {}

        /** This node has put off a message from a path whose {@link Path#holdNoted} was clear. */
        default void onHold(Path path) {}
    }

    public final Rules rules = new Rules();
    public final RouteTable routes;
    public final Ranking ranking;
    public final Selection selection;
    public final Explanations explanations;

    private final Engine engine;
    private final Announcer announcer;
    private Observer observer = new Observer() {};

    Paths(Engine engine) {
        this.engine = engine;
        this.routes = new RouteTable(engine.peers, engine.settings, engine.guards.log);
        this.ranking = new Ranking(engine.interfaces.live, rules);
        this.selection = new Selection(engine.peers, ranking, routes, rules);
        this.explanations = new Explanations(engine.interfaces.live, ranking, selection, routes);
        this.announcer = new Announcer(ranking, explanations, engine.liveness, engine.guards.log);
        Task review = new Task(this::reviewChanges);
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

    private void reviewChanges() {
        engine.peers.sweep();
        for (Peer peer; (peer = engine.peers.nextChanged()) != null; ) {
            if (!engine.closing) {
                if (!peer.isGone()) {
                    announcer.review(peer);
                }
                observer.onChange(peer);
            }
        }
    }

    /** Blames a path and ends its connections. What has not left takes another path if it can; the rest fails. */
    public void giveUp(Path path, Fault why) {
        engine.liveness.blame(path, why);
        engine.sender.evacuate(path, message -> true, why, Stage.QUEUE);
        path.local.link().disconnect(path.remote.nid, why);
        path.abandon(why);
    }
}
