package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.Finding.Severity;
import io.jlnet.internal.cause.KernelStateCause;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds messages that wait for a credit or a router buffer, in two readings a second apart. One reading may catch a
 * burst, and the columns named "min" keep the worst moment since LNet started.
 */
record CreditChecks(RunningState state) {
    List<Finding> findings() {
        return Stream.of(ofPeers(), ofInterfaces(), ofPools(), ofSenders())
                .filter(Objects::nonNull)
                .map(finding -> finding.as(Severity.WARNING))
                .toList();
    }

    /** Returns the rows that are short now, if they still were in the second reading. */
    private <T> List<T> lasting(
            String table, Function<String, List<T>> rows, Predicate<T> isShort, Function<T, ?> key) {
        Set<Object> later = rows.apply(table + StateSurvey.LATER).stream()
                .filter(isShort)
                .map(key)
                .collect(Collectors.toSet());
        return rows.apply(table).stream()
                .filter(row -> isShort.test(row) && later.contains(key.apply(row)))
                .toList();
    }

    private @Nullable Finding ofPeers() {
        List<RunningState.Peer> peers =
                lasting("peers", state::peers, peer -> peer.credits() < 0, RunningState.Peer::nid).stream()
                        .sorted(Comparator.comparingLong(RunningState.Peer::credits))
                        .toList();
        if (peers.isEmpty()) {
            return null;
        }
        return KernelStateCause.CREDITS_EXHAUSTED.broken(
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
                        + " or by deleting the net and then 'lnetctl net add --peer-credits'");
    }

    private @Nullable Finding ofInterfaces() {
        List<RunningState.Ni> nis = lasting("nis", state::nis, ni -> ni.credits() < 0, RunningState.Ni::nid);
        if (nis.isEmpty()) {
            return null;
        }
        return KernelStateCause.CREDITS_EXHAUSTED.broken(
                "messages wait for the send credits of the kernel's "
                        + RunningState.some(
                                nis.stream().map(RunningState.Ni::nid).toList()),
                RunningState.some(nis.stream()
                        .map(ni -> -ni.credits() + " wait behind the " + ni.maxCredits() + " under way on " + ni.nid())
                        .toList()),
                "peers that do not answer hold credits until they time out, so mend those first. Otherwise raise"
                        + " credits, as an option of " + driverOf(nis.get(0).nid())
                        + " or by deleting the net and then 'lnetctl net add --credits'");
    }

    private @Nullable Finding ofPools() {
        List<RunningState.Pool> pools =
                lasting("buffers", state::pools, pool -> pool.credits() < 0, RunningState.Pool::pages);
        if (pools.isEmpty()) {
            return null;
        }
        RunningState.Pool first = pools.get(0);
        long total = state.pools("buffers").stream()
                .filter(pool -> pool.pages() == first.pages())
                .mapToLong(RunningState.Pool::count)
                .sum();
        return KernelStateCause.ROUTER_BUFFERS_EXHAUSTED.broken(
                "this router is out of "
                        + RunningState.some(
                                pools.stream().map(CreditChecks::size).toList()) + " buffers",
                RunningState.some(pools.stream()
                        .map(pool ->
                                -pool.credits() + " messages wait for a pool of " + pool.count() + " " + size(pool))
                        .toList()),
                "a next hop that is slow or dead holds buffers, so mend that first. Otherwise: lnetctl set "
                        + size(first) + "_buffers " + 2 * total + ", and 'options lnet " + size(first)
                        + "_router_buffers=" + 2 * total + "' in modprobe.d");
    }

    private @Nullable Finding ofSenders() {
        List<RunningState.Peer> peers =
                lasting("peers", state::peers, peer -> peer.routerCredits() < 0, RunningState.Peer::nid);
        if (peers.isEmpty()) {
            return null;
        }
        return KernelStateCause.ROUTER_BUFFERS_EXHAUSTED.broken(
                "this router has no more buffers for "
                        + RunningState.some(
                                peers.stream().map(RunningState.Peer::nid).toList()),
                RunningState.some(peers.stream()
                        .map(peer -> -peer.routerCredits() + " messages of " + peer.nid() + " are over its share")
                        .toList()),
                "a next hop that is slow or dead holds buffers, so mend that first. Otherwise raise"
                        + " peer_buffer_credits, as an option of "
                        + driverOf(peers.get(0).nid())
                        + " or by deleting the net and then 'lnetctl net add --peer-buffer-credits'");
    }

    private static String size(RunningState.Pool pool) {
        return pool.pages() == 0 ? "tiny" : pool.pages() == 1 ? "small" : "large";
    }

    private static String driverOf(String nid) {
        return nid.contains("@tcp") ? "ksocklnd" : nid.contains("@o2ib") ? "ko2iblnd" : "the net's driver";
    }
}
