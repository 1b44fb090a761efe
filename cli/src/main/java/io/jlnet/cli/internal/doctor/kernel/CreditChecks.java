package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.Finding.Severity;
import io.jlnet.internal.cause.KernelStateCause;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds messages that wait for a credit or a router buffer, in two readings a second apart. One reading may catch a
 * burst, and the columns named "min" keep the worst moment since LNet started. Waiting is normal under load, so it is
 * only a note while traffic flows.
 */
record CreditChecks(RunningState state) {
    List<Finding> findings() {
        return Stream.of(ofPeers(), ofInterfaces(), ofPools(), ofSenders())
                .filter(Objects::nonNull)
                .toList();
    }

    /** The rows that are short in both readings; only those where nothing moved, if there are such. */
    private record Shortage<T>(List<T> rows, boolean stalled) {
        Finding rate(Finding finding) {
            return finding.as(stalled ? Severity.WARNING : Severity.NOTE);
        }
    }

    /** @param sent whether a row's traffic flowed; if that is unknown, any change of its credits counts */
    private <T> Shortage<T> shortage(
            String table,
            Function<String, List<T>> rows,
            ToLongFunction<T> credits,
            Function<T, Object> key,
            Function<T, Optional<Boolean>> sent) {
        Function<String, Map<Object, Long>> waiting = name -> rows.apply(name).stream()
                .filter(row -> credits.applyAsLong(row) < 0)
                .collect(Collectors.groupingBy(key, Collectors.summingLong(credits)));
        Map<Object, Long> first = waiting.apply(table);
        Map<Object, Long> later = waiting.apply(table + StateSurvey.LATER);
        List<T> lasting = rows.apply(table).stream()
                .filter(row -> credits.applyAsLong(row) < 0 && later.containsKey(key.apply(row)))
                .toList();
        List<T> stalled = lasting.stream()
                .filter(row ->
                        !sent.apply(row).orElse(!Objects.equals(first.get(key.apply(row)), later.get(key.apply(row)))))
                .toList();
        return new Shortage<>(stalled.isEmpty() ? lasting : stalled, !stalled.isEmpty());
    }

    /** LNet counts a send when it has completed. */
    private Optional<Boolean> hasSent(String listing, String nid) {
        String first = state.shown(listing).getOrDefault(nid, Map.of()).get("send_count");
        String later = state.shown(listing + StateSurvey.LATER)
                .getOrDefault(nid, Map.of())
                .get("send_count");
        return first == null || later == null ? Optional.empty() : Optional.of(!first.equals(later));
    }

    /** Buffers have no counter of their own. They come free if the router sends and no next hop has stalled. */
    private Optional<Boolean> forwards() {
        boolean sends =
                state.nis().stream().anyMatch(ni -> hasSent("net", ni.nid()).orElse(false));
        return sends && !peerShortage().stalled() ? Optional.of(true) : Optional.empty();
    }

    private Shortage<RunningState.Peer> peerShortage() {
        return shortage(
                "peers",
                state::peers,
                RunningState.Peer::credits,
                RunningState.Peer::nid,
                peer -> hasSent("peer", peer.nid()));
    }

    private @Nullable Finding ofPeers() {
        Shortage<RunningState.Peer> shortage = peerShortage();
        List<RunningState.Peer> peers = shortage.rows().stream()
                .sorted(Comparator.comparingLong(RunningState.Peer::credits))
                .toList();
        if (peers.isEmpty()) {
            return null;
        }
        return shortage.rate(KernelStateCause.CREDITS_EXHAUSTED.broken(
                "messages wait for send credits to "
                        + RunningState.some(
                                peers.stream().map(RunningState.Peer::nid).toList()),
                RunningState.some(peers.stream()
                        .map(peer -> -peer.credits() + " wait behind the " + peer.maxCredits() + " under way to "
                                + peer.nid())
                        .toList()),
                "if 'lnetctl ping " + peers.get(0).nid() + "' fails, mend that peer or the path to it. If it is only"
                        + " busy, raise peer_credits on both ends, as an option of "
                        + driverOf(peers.get(0).nid())
                        + " or by deleting the net and then 'lnetctl net add --peer-credits'"));
    }

    private @Nullable Finding ofInterfaces() {
        Shortage<RunningState.Ni> shortage = shortage(
                "nis", state::nis, RunningState.Ni::credits, RunningState.Ni::nid, ni -> hasSent("net", ni.nid()));
        List<RunningState.Ni> nis = shortage.rows();
        if (nis.isEmpty()) {
            return null;
        }
        return shortage.rate(KernelStateCause.CREDITS_EXHAUSTED.broken(
                "messages wait for the send credits of the kernel's "
                        + RunningState.some(
                                nis.stream().map(RunningState.Ni::nid).toList()),
                RunningState.some(nis.stream()
                        .map(ni -> -ni.credits() + " wait behind the " + ni.maxCredits() + " under way on " + ni.nid())
                        .toList()),
                "peers that do not answer hold credits until they time out, so mend those first. Otherwise raise"
                        + " credits, as an option of " + driverOf(nis.get(0).nid())
                        + " or by deleting the net and then 'lnetctl net add --credits'"));
    }

    private @Nullable Finding ofPools() {
        Optional<Boolean> forwards = forwards();
        Shortage<RunningState.Pool> shortage = shortage(
                "buffers", state::pools, RunningState.Pool::credits, RunningState.Pool::pages, pool -> forwards);
        List<RunningState.Pool> pools = shortage.rows();
        if (pools.isEmpty()) {
            return null;
        }
        RunningState.Pool first = pools.get(0);
        long total = state.pools("buffers").stream()
                .filter(pool -> pool.pages() == first.pages())
                .mapToLong(RunningState.Pool::count)
                .sum();
        return shortage.rate(KernelStateCause.ROUTER_BUFFERS_EXHAUSTED.broken(
                "this router is out of "
                        + RunningState.some(
                                pools.stream().map(CreditChecks::size).toList()) + " buffers",
                RunningState.some(pools.stream()
                        .map(pool ->
                                -pool.credits() + " messages wait for a pool of " + pool.count() + " " + size(pool))
                        .toList()),
                "a next hop that is slow or dead holds buffers, so mend that first. Otherwise: lnetctl set "
                        + size(first) + "_buffers " + 2 * total + ", and 'options lnet " + size(first)
                        + "_router_buffers=" + 2 * total + "' in modprobe.d"));
    }

    private @Nullable Finding ofSenders() {
        Optional<Boolean> forwards = forwards();
        Shortage<RunningState.Peer> shortage = shortage(
                "peers", state::peers, RunningState.Peer::routerCredits, RunningState.Peer::nid, peer -> forwards);
        List<RunningState.Peer> peers = shortage.rows();
        if (peers.isEmpty()) {
            return null;
        }
        return shortage.rate(KernelStateCause.ROUTER_BUFFERS_EXHAUSTED.broken(
                "this router has no more buffers for "
                        + RunningState.some(
                                peers.stream().map(RunningState.Peer::nid).toList()),
                RunningState.some(peers.stream()
                        .map(peer -> -peer.routerCredits() + " messages of " + peer.nid() + " are over its share")
                        .toList()),
                "a next hop that is slow or dead holds buffers, so mend that first. Otherwise raise"
                        + " peer_buffer_credits, as an option of "
                        + driverOf(peers.get(0).nid())
                        + " or by deleting the net and then 'lnetctl net add --peer-buffer-credits'"));
    }

    private static String size(RunningState.Pool pool) {
        return pool.pages() == 0 ? "tiny" : pool.pages() == 1 ? "small" : "large";
    }

    private static String driverOf(String nid) {
        return nid.contains("@tcp") ? "ksocklnd" : nid.contains("@o2ib") ? "ko2iblnd" : "the net's driver";
    }
}
