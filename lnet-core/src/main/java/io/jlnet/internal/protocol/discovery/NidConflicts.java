package io.jlnet.internal.protocol.discovery;

import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Resolves a claim to a NID that another peer holds, by pinging. Whoever answers at that NID gets it. Otherwise the
 * holder loses it only if it answers neither there nor on its best path.
 */
final class NidConflicts {
    /** Pings a NID, merges the reply, and reports true if nobody answered. */
    @FunctionalInterface
    interface Inquiry {
        void ask(Nid nid, Consumer<Boolean> onEnd);
    }

    private final Engine engine;
    private final Inquiry inquiry;
    private final Consumer<Nid> onWon;
    private final Set<Peer> open = new HashSet<>();

    /** {@code onWon} gets a claimant whose NID list must be merged again. */
    NidConflicts(Engine engine, Inquiry inquiry, Consumer<Nid> onWon) {
        this.engine = engine;
        this.inquiry = inquiry;
        this.onWon = onWon;
    }

    void resolve(Nid claimant, Nid claimed) {
        Peer holder = engine.peers.get(claimed).peer();
        if (holder.isConfigured() || !open.add(holder)) {
            return;
        }
        List<Nid> probed = Stream.concat(
                        Stream.of(bestOf(holder)), Stream.of(claimed).filter(this::canReach))
                .distinct()
                .toList();
        List<Boolean> silences = new ArrayList<>();
        for (Nid nid : probed) {
            inquiry.ask(nid, silent -> {
                silences.add(silent);
                if (silences.size() == probed.size()) {
                    end(claimant, holder, !silences.contains(false));
                }
            });
        }
    }

    private void end(Nid claimant, Peer holder, boolean silent) {
        open.remove(holder);
        if (silent && !holder.isConnected()) {
            holder.info = null;
            holder.forgetDiscovery();
            onWon.accept(claimant);
        }
    }

    private Nid bestOf(Peer holder) {
        Path[] paths = engine.paths.ranking.of(holder);
        return paths.length > 0
                ? paths[0].remote.nid
                : holder.interfaces().stream()
                        .map(each -> each.nid)
                        .filter(this::canReach)
                        .findFirst()
                        .orElse(holder.primaryNid());
    }

    private boolean canReach(Nid nid) {
        return engine.interfaces.isOn(nid.net())
                || !engine.paths.routes.to(nid.net()).isEmpty();
    }
}
