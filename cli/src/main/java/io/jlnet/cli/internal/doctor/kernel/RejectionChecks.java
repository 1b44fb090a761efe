package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.Finding.Severity;
import io.jlnet.internal.cause.PeerCause;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds o2ib connections that were rejected for their queue depth or fragments. Since 2.8 the dialler tries again with
 * the lower value, so a rejection that is followed by a connection is history.
 */
final class RejectionChecks {
    private static final String NID = "(" + RunningState.NID + ")";

    /** Each gives the peer, its value and this node's. */
    private static final Pattern DEPTH = Pattern.compile("^(?:Can't accept conn from )?" + NID
            + "(?:, queue depth too large:| has incompatible queue depth) +(\\d{1,5}) \\(<=(\\d{1,5}) wanted");

    private static final Pattern FRAGMENTS = Pattern.compile("^(?:Can't accept conn from )?" + NID
            + " (?:\\(version \\w+\\):|has incompatible) max_frags (\\d{1,5}) [^(]*\\((?:<=)?(\\d{1,5}) wanted");

    /** The dialler's lines, which need printk=+neterror. Each gives the peer, this node's value and the peer's. */
    private static final Pattern OUR_DEPTH =
            Pattern.compile("^" + NID + ": [a-z' ]+\\([a-z' ]*queue depth\\).* queue_depth: (\\d{1,5})/(-?\\d{1,5})");

    private static final Pattern OUR_FRAGMENTS =
            Pattern.compile("^" + NID + ": [a-z' ]+\\([a-z' ]*frag[a-z]*\\).* max_frags: (\\d{1,5})/(-?\\d{1,5})");

    private record Rejection(KernelLog.Entry line, String theirs, String ours) {
        String nid() {
            return line.group(1);
        }
    }

    private final RunningState state;
    private final List<Rejection> depths;
    private final List<Rejection> fragments;

    RejectionChecks(RunningState state) {
        this.state = state;
        depths = rejections(DEPTH, OUR_DEPTH);
        fragments = rejections(FRAGMENTS, OUR_FRAGMENTS);
    }

    private List<Rejection> rejections(Pattern ofTheirs, Pattern ofOurs) {
        return Stream.concat(
                        state.complaints(ofTheirs).stream()
                                .map(line -> new Rejection(line, line.group(2), line.group(3))),
                        state.complaints(ofOurs).stream()
                                .map(line -> new Rejection(line, line.group(3), line.group(2))))
                .filter(each -> !state.isConnected(each.nid()).orElse(false))
                .toList();
    }

    Set<String> peers() {
        return Stream.concat(depths.stream(), fragments.stream())
                .map(Rejection::nid)
                .collect(Collectors.toSet());
    }

    List<Finding> findings() {
        List<Finding> found = new ArrayList<>();
        if (!depths.isEmpty()) {
            found.add(finding(
                    PeerCause.REJECTED_QUEUE_DEPTH,
                    "queue depth",
                    depths,
                    "give both the same peer_credits: 'options ko2iblnd peer_credits=N' in modprobe.d, or"
                            + " delete the net and then 'lnetctl net add --peer-credits N'"));
        }
        if (!fragments.isEmpty()) {
            found.add(finding(
                    PeerCause.REJECTED_FRAGMENTS, "number of fragments", fragments, fragmentsFix(fragments.get(0))));
        }
        return found;
    }

    /** 2.12 has 256 fragments and 2.15 has 257, whatever their options. Only an older Lustre has fewer. */
    private static String fragmentsFix(Rejection first) {
        boolean few = Stream.of(first.ours(), first.theirs())
                .map(RunningState::number)
                .anyMatch(count -> count > 0 && count < 256);
        return few
                ? "give the one with fewer fragments 'options ko2iblnd map_on_demand=256' in modprobe.d, or upgrade"
                        + " its Lustre"
                : "no option changes these numbers, and the dialler tries again with the lower; if 'lnetctl ping "
                        + first.nid() + "' still fails, upgrade the older Lustre";
    }

    private Finding finding(PeerCause cause, String what, List<Rejection> all, String fix) {
        Rejection first = all.get(0);
        boolean known = state.isConnected(first.nid()).isPresent();
        return cause.broken(
                        "the kernel's " + what + " differs from that of "
                                + RunningState.some(
                                        all.stream().map(Rejection::nid).toList()),
                        "it is " + first.ours() + " here and "
                                + (first.theirs().startsWith("-") ? "unknown" : first.theirs()) + " there, and "
                                + (known ? "they have no connection" : "they may since have agreed on the lower")
                                + "; " + first.line().quoted(),
                        fix)
                .as(known ? Severity.WARNING : Severity.NOTE);
    }
}
