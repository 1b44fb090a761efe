package io.jlnet.internal.protocol.peers;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.Nid;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Keeps the peer table within {@link Limit#PEERS}: evicts idle peers first, and only then refuses new ones. */
public final class PeerLimit {
    /**
     * An eviction scans the whole table, so it frees an eighth of the limit at once and is not repeated straight away.
     */
    private static final int BATCH_SHARE = 8;

    private static final long PAUSE_PER_1024_NIDS = TimeUnit.MILLISECONDS.toNanos(4);

    private final PeerTable table;
    private final Scheduler scheduler;
    private final Guards guards;
    private long nextSearch;

    public PeerLimit(PeerTable table, Scheduler scheduler, Guards guards) {
        this.table = table;
        this.scheduler = scheduler;
        this.guards = guards;
        this.nextSearch = scheduler.now();
    }

    public boolean isReached() {
        return table.size() >= guards.limit(Limit.PEERS);
    }

    /** Makes room for those NIDs that are not in the table, or returns the refusal. None of the NIDs is evicted. */
    public @Nullable Fault admit(List<Nid> nids) {
        List<Nid> unknown =
                nids.stream().distinct().filter(nid -> table.find(nid) == null).toList();
        long limit = guards.limit(Limit.PEERS);
        long max = limit - unknown.size();
        if (!unknown.isEmpty() && table.size() > max && scheduler.now() - nextSearch >= 0) {
            evictDownTo(max - limit / BATCH_SHARE, Set.copyOf(nids));
        }
        return unknown.isEmpty() || table.size() <= max
                ? null
                : guards.refuse(Limit.PEERS, "the new peer NID " + unknown.get(0));
    }

    private void evictDownTo(long size, Set<Nid> spared) {
        Iterator<Peer> leastRecentFirst = table.peers().stream()
                .filter(peer -> peer.isIdle() && peer.interfaces.stream().noneMatch(each -> spared.contains(each.nid)))
                .sorted(Comparator.comparingLong(peer -> peer.lastLookUp))
                .iterator();
        while (table.size() > size && leastRecentFirst.hasNext()) {
            List.copyOf(leastRecentFirst.next().interfaces).forEach(table::forget);
        }
        nextSearch = scheduler.now() + (table.size() > size ? table.size() / 1024 * PAUSE_PER_1024_NIDS : 0);
    }
}
