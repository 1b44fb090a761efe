package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes one interface: moves or fails its queued messages, closes its link, and then deletes its paths. */
final class InterfaceRemoval {
    private static final Logger LOG = LoggerFactory.getLogger(InterfaceRemoval.class);

    private final Engine engine;
    private final LocalInterface local;
    private final Runnable done;
    private final Fault why;

    InterfaceRemoval(Engine engine, LocalInterface local, Runnable done) {
        this.engine = engine;
        this.local = local;
        this.done = done;
        this.why = engine.closing ? Engine.CLOSED : new Fault(Reason.SHUT_DOWN, local.nid + " was removed");
    }

    void start() {
        local.closedBy = why;
        engine.interfaces.live.remove(local);
        engine.onInterfacesChanged();
        new PeerWalk(engine, this::evacuate, this::closeLink).start();
    }

    /** Queued messages cannot be left to drain: another interface's messages may hold their credits for long. */
    private void evacuate(List<PeerInterface> batch) {
        pathsTo(batch).forEach(path -> engine.sender.evacuate(path, message -> true, why, Stage.QUEUE));
    }

    private void closeLink() {
        if (!engine.closing) {
            engine.paths
                    .routes
                    .removeIf(route -> !engine.interfaces.isOn(route.gateway().net()))
                    .forEach(route ->
                            engine.guards.log.info(LOG, "Removed the {}, with the last interface on its net", route));
        }
        local.link().close(new PeerWalk(engine, this::deletePaths, this::finish)::start);
    }

    private void deletePaths(List<PeerInterface> batch) {
        List<Path> paths = pathsTo(batch);
        paths.forEach(path -> path.abandon(why));
        paths.stream().filter(Path::isConnected).forEach(path -> engine.liveness.down(path, why));
        batch.forEach(remote -> remote.forgetPathFrom(local));
    }

    private void finish() {
        engine.counters.ofRemovedInterfaces.add(local.statistics);
        done.run();
    }

    private List<Path> pathsTo(List<PeerInterface> batch) {
        return batch.stream()
                .flatMap(remote -> remote.paths().stream())
                .filter(path -> path.local == local)
                .toList();
    }
}
