package io.jlnet.internal.protocol.engine;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.selection.PathRequest;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.util.EnumSet;
import java.util.Set;

/** Gives a message its path, and writes the two ends of that path into its header. */
final class Addressing {
    /** The reasons that drivers give when a path fails. */
    private static final Set<Reason> PATH_FAILURES = EnumSet.of(
            Reason.PEER_UNREACHABLE, Reason.NO_ROUTE, Reason.DEVICE_ERROR, Reason.INTERFACE_DOWN, Reason.SHUT_DOWN);

    private final Engine engine;
    private final PathRequest trial = new PathRequest();

    Addressing(Engine engine) {
        this.engine = engine;
    }

    /** Returns false if there is no path. */
    boolean address(Message message) {
        boolean found = engine.paths.selection.choose(message.pathRequest, null);
        if (found) {
            follow(message);
        }
        return found;
    }

    /** Moves an unsent message to another path, if it may take one and there is one. */
    boolean readdress(Message message) {
        if (!hasOtherPath(message)) {
            return false;
        }
        message.pathRequest.path = trial.path;
        message.pathRequest.target = trial.target;
        follow(message);
        return true;
    }

    private boolean hasOtherPath(Message message) {
        trial.set(message.pathRequest.source, message.pathRequest.destination, message.pathRequest.constraint);
        return !engine.closing
                && !message.isResponse
                && engine.paths.selection.choose(trial, message.path())
                && !requireNonNull(trial.path).isDown()
                && trial.path.isDialable();
    }

    /** While another path is left, a path failure is reported as a lost connection, which the caller may retry. */
    Fault asRetryable(Fault why, Message message) {
        return PATH_FAILURES.contains(why.reason()) && hasOtherPath(message)
                ? new Fault(Reason.CONNECTION_LOST, why.detail())
                : why;
    }

    private void follow(Message message) {
        Path path = requireNonNull(message.pathRequest.path);
        PeerInterface target = requireNonNull(message.pathRequest.target);
        Header header = message.header;
        header.destination = target.nid;
        if (!message.isForwarded) {
            header.source = path.local.nid;
        }
        message.isRouted = target != path.remote;
        if (target.nid.equals(path.local.nid) && !path.local.link().carriesOwnTraffic()) {
            path = engine.peers.get(Nid.LO).pathFrom(engine.loopback);
        }
        message.route(path, message.isRouted ? Node.PID : header.destinationPid);
    }
}
