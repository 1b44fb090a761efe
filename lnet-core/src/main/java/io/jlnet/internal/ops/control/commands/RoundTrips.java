package io.jlnet.internal.ops.control.commands;

import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The results of the pings or discoveries of one peer. */
final class RoundTrips {
    final Nid peer;
    private final List<Object> each = new ArrayList<>();
    private final LongSummaryStatistics micros = new LongSummaryStatistics();
    private @Nullable PeerInfo latest;
    private @Nullable Problem firstLoss;

    RoundTrips(Nid peer) {
        this.peer = peer;
    }

    void onAnswer(PeerInfo info, long nanos) {
        long rounded = Math.round(nanos / 1e3);
        latest = info;
        micros.accept(rounded);
        each.add(Tree.of("seq", each.size() + 1, "rtt_us", rounded));
    }

    void onLoss(Problem why) {
        firstLoss = firstLoss == null ? why : firstLoss;
        each.add(Tree.of("seq", each.size() + 1, "cause", why.cause()));
    }

    /** Returns the peer as lnetctl shows it, or null if it has never answered. */
    @Nullable
    Map<String, Object> identity() {
        return latest == null
                ? null
                : PeerReport.peer(
                        latest.primaryNid(),
                        latest.isMultiRail(),
                        latest.nids().stream()
                                .map(nid -> Tree.of("nid", nid.toString()))
                                .toList());
    }

    /** A peer that never answered gets no key that ends in {@code nid}, since scripts take that for an answer. */
    Map<String, Object> withTimes() {
        Map<String, Object> tree = Objects.requireNonNullElseGet(identity(), Tree::of);
        tree.putAll(Tree.of("to", peer.toString(), "pings", each, "sent", each.size(), "lost", lost()));
        if (latest != null) {
            tree.put(
                    "rtt_us",
                    Tree.of("min", micros.getMin(), "mean", Math.round(micros.getAverage()), "max", micros.getMax()));
        }
        return tree;
    }

    private long lost() {
        return each.size() - micros.getCount();
    }

    /** Returns the first loss, or null. */
    @Nullable
    Problem problem(String command) {
        String share = each.size() == 1 ? "" : " " + lost() + " of " + each.size() + " times";
        return firstLoss == null ? null : firstLoss.during("failed to " + command + " " + peer + share);
    }
}
