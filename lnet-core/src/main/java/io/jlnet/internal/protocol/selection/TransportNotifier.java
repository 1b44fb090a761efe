package io.jlnet.internal.protocol.selection;

import io.jlnet.internal.protocol.peers.Liveness;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.runtime.log.PeerLog;
import io.jlnet.lnet.PeerTransport;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each change of transport for a peer that has several paths, and tells the listeners. */
public final class TransportNotifier {
    private static final Logger LOG = LoggerFactory.getLogger(TransportNotifier.class);

    private final Ranking ranking;
    private final PathExplainer explainer;
    private final Liveness liveness;
    private final PeerLog log;

    public TransportNotifier(Ranking ranking, PathExplainer explainer, Liveness liveness, PeerLog log) {
        this.ranking = ranking;
        this.explainer = explainer;
        this.liveness = liveness;
        this.log = log;
    }

    public void review(Peer peer) {
        Path[] paths = ranking.of(peer);
        if (peer.announced == null && (paths.length < 2 || !peer.isMultiRail() || !paths[0].isConnected())) {
            return;
        }
        PeerTransport now = explainer.transportTo(peer);
        long count = Stream.of(paths).filter(path -> path.tier == 0).count();
        String transport =
                now.net() == null ? "has no path" : "is on " + now.net() + (count > 1 ? " (" + count + " paths)" : "");
        String state = transport + (now.isDegraded() && now.net() != null ? ", degraded" : "");
        if (!state.equals(peer.announced)) {
            peer.announced = state;
            log.info(LOG, "Traffic to {} {}: {}", now.peer(), state, now.reason());
            liveness.notifyListeners(listener -> listener.onTransportChange(now));
        }
    }
}
