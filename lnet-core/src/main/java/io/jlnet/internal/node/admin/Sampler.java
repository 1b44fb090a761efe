package io.jlnet.internal.node.admin;

import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.engine.LocalInterface;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.peers.PeerCursor;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.status.CreditStatus;
import io.jlnet.internal.protocol.status.Gauges;
import io.jlnet.internal.protocol.status.Sample;
import io.jlnet.internal.protocol.status.Statistics;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerTransport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Takes one {@link Sample} in several short steps of the loop, so that traffic goes on between them. */
public final class Sampler {
    private final Engine engine;
    private final PeerCursor unread;
    private final Map<Nid, Integer> localHealth = new HashMap<>();

    public Sampler(Engine engine) {
        this.engine = engine;
        this.unread = engine.peers.cursor();
    }

    /** Reads some more peers into a map by primary NID, and returns whether any are left. */
    public boolean readPeers(Map<Nid, Sample.Remote> into) {
        requireOpen();
        for (Peer peer : unread.nextPeers(engine.paths.batchSize())) {
            if (!peer.primaryNid().equals(Nid.LO)) {
                into.put(peer.primaryNid(), read(peer));
            }
        }
        return unread.hasNext();
    }

    /** Call this after {@link #readPeers}, which collects each interface's health. */
    public List<Sample.Local> readInterfaces() {
        requireOpen();
        return engine.interfaces.all().stream().map(this::read).toList();
    }

    private void requireOpen() {
        if (engine.isClosing()) {
            // Even lo may be gone by now.
            throw new ClosedException("the node");
        }
    }

    private Sample.Local read(LocalInterface local) {
        int health = localHealth.getOrDefault(local.nid, Path.MAX_HEALTH);
        return new Sample.Local(local.isUp(), gauges(local.nid, local.statistics, local.credits.status(), health));
    }

    private Sample.Remote read(Peer peer) {
        Path[] paths = engine.paths.ranking.of(peer);
        List<Gauges> interfaces = new ArrayList<>(peer.interfaces().size());
        for (PeerInterface remote : peer.interfaces()) {
            int best = -1;
            for (Path path : paths) {
                if (path.remote == remote) {
                    best = Math.max(best, path.health());
                    localHealth.merge(path.local.nid, path.health(), Math::max);
                }
            }
            interfaces.add(
                    gauges(remote.nid, remote.statistics, remote.credits.status(), best < 0 ? Path.MAX_HEALTH : best));
        }
        // A healthy peer skips the explainer, which costs more than all the rest.
        if (paths.length > 0 && allHealthy(paths)) {
            return new Sample.Remote(paths[0].local.nid.net().toString(), false, interfaces);
        }
        PeerTransport transport = engine.paths.explainer.transportTo(peer);
        return new Sample.Remote(
                Objects.toString(transport.net(), Sample.Remote.NO_TRANSPORT), transport.isDegraded(), interfaces);
    }

    private static boolean allHealthy(Path[] paths) {
        for (Path path : paths) {
            if (!path.isHealthy()) {
                return false;
            }
        }
        return true;
    }

    private Gauges gauges(Nid nid, Statistics counts, CreditStatus credits, int health) {
        return new Gauges(
                nid,
                System.identityHashCode(counts),
                TimeUnit.NANOSECONDS.toMicros(engine.loop.now()),
                counts.sent().messages(),
                counts.sent().bytes(),
                counts.received().messages(),
                counts.received().bytes(),
                counts.dropped().messages(),
                credits.available(),
                credits.max(),
                health);
    }
}
