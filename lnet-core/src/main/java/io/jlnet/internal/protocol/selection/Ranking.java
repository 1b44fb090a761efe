package io.jlnet.internal.protocol.selection;

import io.jlnet.internal.protocol.peers.LocalEnd;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.policy.Rank;
import io.jlnet.internal.protocol.policy.Rules;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Sorts each peer's paths into tiers: by grade, then by rank. That is done on a change, never for a message. */
public final class Ranking {
    private record Ranked(Path path, Path.Grade grade, Rank rank) {
        /** Failed paths are retried in turn, starting with the one that failed longest ago. */
        long lastFailure() {
            return grade == Path.Grade.FAILED ? path.failedAt() : 0;
        }

        /** Of the paths that were set low, the healthiest comes first. */
        int healthLacking() {
            return grade == Path.Grade.SET_LOW ? Path.MAX_HEALTH - path.health() : 0;
        }
    }

    private static final Comparator<Ranked> TIERS = Comparator.comparing(Ranked::grade)
            .thenComparing((first, second) -> Long.signum(first.lastFailure() - second.lastFailure()))
            .thenComparingInt(Ranked::healthLacking)
            .thenComparing(Ranked::rank);

    /** The longest common prefix picks the rail on the peer's subnet, and makes the order stable. */
    private static final Comparator<Ranked> ORDER =
            TIERS.thenComparingInt(each -> -commonBits(each.path.local.nid, each.path.remote.nid));

    private final List<? extends LocalEnd> locals;
    private final Rules rules;
    private int version;
    private boolean bySource;

    public Ranking(List<? extends LocalEnd> locals, Rules rules) {
        this.locals = locals;
        this.rules = rules;
    }

    /** Returns a peer's direct paths, the best first. The result must not be changed. */
    public Path[] of(Peer peer) {
        Path[] known = peer.ranked;
        return known == null || peer.rankedFor != version ? rank(peer) : known;
    }

    /** Sets whether a peer's NID pairs only with its {@link PeerInterface#source}. Invalidate afterwards. */
    public void pairBySource(boolean on) {
        bySource = on;
    }

    public boolean pairsBySource() {
        return bySource;
    }

    /** The rules or the interfaces have changed. */
    public void invalidate() {
        version++;
    }

    Rank rankOf(Path path) {
        Rank rank = path.rank;
        if (rank == null || path.rankedFor != version) {
            rank = rules.rank(path.local.nid, path.remote.nid);
            path.rank = rank;
            path.rankedFor = version;
        }
        return rank;
    }

    private Path[] rank(Peer peer) {
        List<Ranked> all = new ArrayList<>();
        for (PeerInterface remote : peer.interfaces()) {
            for (LocalEnd local : locals) {
                if (canPair(local.nid, remote.nid)
                        && (!bySource || local == remote.source || local.nid.equals(remote.nid))) {
                    Path path = remote.pathFrom(local);
                    all.add(new Ranked(path, path.grade(), rankOf(path)));
                }
            }
        }
        all.sort(ORDER);
        Path[] paths = new Path[all.size()];
        for (int i = 0; i < paths.length; i++) {
            paths[i] = all.get(i).path;
            paths[i].carried = 0;
            paths[i].tier = i == 0 ? 0 : paths[i - 1].tier + Integer.signum(TIERS.compare(all.get(i), all.get(i - 1)));
        }
        peer.ranked = paths;
        peer.rankedFor = version;
        return paths;
    }

    /** Both NIDs must be on one net, and of one address family, as a socket requires. */
    public static boolean canPair(Nid local, Nid remote) {
        return local.net().equals(remote.net()) && local.isLarge() == remote.isLarge();
    }

    private static int commonBits(Nid first, Nid second) {
        byte[] ours = first.address();
        byte[] theirs = second.address();
        int at = Arrays.mismatch(ours, theirs);
        return at < 0 || at == Math.min(ours.length, theirs.length)
                ? 8 * ours.length
                : 8 * at + Integer.numberOfLeadingZeros((ours[at] ^ theirs[at]) << 24);
    }
}
