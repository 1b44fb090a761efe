package io.jlnet.internal.engine;

import io.jlnet.internal.driver.Fault;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A node's interfaces, {@code lo} first, and the choice of one for a message. */
public final class Interfaces {
    private final List<LocalInterface> all = new ArrayList<>();

    void add(LocalInterface added) {
        all.add(added);
    }

    void remove(LocalInterface removed) {
        all.remove(removed);
    }

    public List<LocalInterface> all() {
        return List.copyOf(all);
    }

    public @Nullable LocalInterface find(Nid nid) {
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).nid.equals(nid)) {
                return all.get(i);
            }
        }
        return null;
    }

    /** Returns the interface that a message to a peer leaves from, or null if there is none. */
    public @Nullable LocalInterface choose(Nid peer, Nid source) {
        LocalInterface best = null;
        for (int i = 0; i < all.size(); i++) {
            LocalInterface each = all.get(i);
            if (each.nid.net().equals(peer.net())
                    && (source == Nid.ANY || source.equals(each.nid))
                    && (best == null || isBetter(each, best, peer))) {
                best = each;
            }
        }
        return best;
    }

    /** The longest common prefix finds the rail whose subnet the peer is on, and gives the same answer each time. */
    private static boolean isBetter(LocalInterface candidate, LocalInterface best, Nid peer) {
        if (candidate.up != best.up) {
            return candidate.up;
        }
        return commonBits(candidate.nid, peer) > commonBits(best.nid, peer);
    }

    private static int commonBits(Nid first, Nid second) {
        return first.isLarge() || second.isLarge() ? 0 : Long.numberOfLeadingZeros(first.toLong() ^ second.toLong());
    }

    /** Says why {@link #choose} found nothing. */
    Fault explainNoChoice(Nid peer, Nid source) {
        if (source != Nid.ANY) {
            return find(source) == null
                    ? new Fault(Reason.NO_SUCH_NET, "the source " + source + " is not a NID of this node")
                    : new Fault(Reason.NO_ROUTE, "the source " + source + " is not on net " + peer.net());
        }
        String nets =
                all.stream().map(each -> each.nid.net().toString()).distinct().collect(Collectors.joining(", "));
        return new Fault(Reason.NO_ROUTE, "this node has no interface on net " + peer.net() + ", only on " + nets);
    }
}
