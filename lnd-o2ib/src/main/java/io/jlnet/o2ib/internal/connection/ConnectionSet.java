package io.jlnet.o2ib.internal.connection;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The established connections to one peer. Chooses one for each message, and closes one that hangs while others work.
 */
public final class ConnectionSet {
    /**
     * A connection whose posted work has had no completion for this long lags. This is also the period of the check.
     */
    private static final long LAG_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final int MAX_LAGGING_CHECKS = 10;

    private final LinkResources resources;
    private final Scheduler scheduler;
    private final Nid peer;
    private final List<EstablishedConnection> members = new ArrayList<>();
    /** For each lagging connection, the number of checks at which the others had made progress. */
    private final Map<EstablishedConnection, Integer> laggingChecks = new HashMap<>();

    private final Timer lagCheck = new Timer(this::lagCheck);
    /** That of the member, if there is just one. */
    private @Nullable Outbox onlyOutbox;

    private long completionsAtLastCheck;
    // Separate round-robin positions, or alternating small and bulk messages could put all bulk on one queue pair.
    private int bulkTurn;
    private int smallTurn;

    public ConnectionSet(LinkResources resources, Nid peer) {
        this.resources = resources;
        this.scheduler = resources.scheduler;
        this.peer = peer;
    }

    public void add(Connection connection) {
        // A peer dials only when it has no connection, so we may have missed the disconnection of the older ones.
        members.forEach(older -> older.watchdog.verifyPeer());
        members.add(connection.established());
        onMembersChanged();
        resources.guards.countConnections(1);
    }

    public void remove(Connection connection) {
        members.remove(connection.established());
        onMembersChanged();
        resources.guards.countConnections(-1);
        laggingChecks.remove(connection.established());
        completionsAtLastCheck -= connection.established().outbox.completions();
        if (members.isEmpty()) {
            scheduler.cancel(lagCheck);
        }
    }

    private void onMembersChanged() {
        onlyOutbox = members.size() == 1 ? members.get(0).outbox : null;
    }

    public int size() {
        return members.size();
    }

    public boolean isEmpty() {
        return onlyOutbox == null && members.isEmpty();
    }

    public Stream<Listing> listings(@Nullable Fault lastError) {
        return members.stream().map(member -> member.listing(lastError));
    }

    public void closeAll(Fault why) {
        List.copyOf(members).forEach(member -> member.connection.close(why));
    }

    public void send(Outbound message) {
        (onlyOutbox != null ? onlyOutbox : choose(message).outbox).send(message);
    }

    private EstablishedConnection choose(Outbound message) {
        if (!lagCheck.isSet()) {
            scheduler.schedule(lagCheck, LAG_NANOS);
        }
        EstablishedConnection next = nextInTurn(message);
        if (next.watchdog.isVerifyingPeer()) {
            return members.get(members.size() - 1);
        }
        return lags(next) ? alternativeTo(next) : next;
    }

    private EstablishedConnection nextInTurn(Outbound message) {
        if (members.get(0).outbox.needsRdma(message)) {
            bulkTurn = after(bulkTurn);
            return members.get(bulkTurn);
        }
        // Prefer a connection without bulk, if any: a bind is fenced, so what follows it waits for the writes before
        // it.
        smallTurn = after(smallTurn);
        for (int left = members.size(); left > 0 && members.get(smallTurn).carriesBulk(); left--) {
            smallTurn = after(smallTurn);
        }
        return members.get(smallTurn);
    }

    private int after(int turn) {
        return turn + 1 < members.size() ? turn + 1 : 0;
    }

    private static boolean lags(EstablishedConnection member) {
        return member.outbox.stalledNanos() >= LAG_NANOS;
    }

    private EstablishedConnection alternativeTo(EstablishedConnection lagging) {
        int turn = members.indexOf(lagging);
        for (int left = members.size() - 1; left > 0; left--) {
            turn = after(turn);
            if (!lags(members.get(turn)) && !members.get(turn).watchdog.isVerifyingPeer()) {
                return members.get(turn);
            }
        }
        return lagging;
    }

    /** Scheduled by sends, so an idle set needs no timer. */
    private void lagCheck() {
        long completions = completions();
        boolean othersProgressed = completions != completionsAtLastCheck;
        completionsAtLastCheck = completions;
        for (EstablishedConnection member : List.copyOf(members)) {
            if (!member.isOpen() || !lags(member)) {
                laggingChecks.remove(member);
            } else if (laggingChecks.merge(member, othersProgressed ? 1 : 0, Integer::sum) >= MAX_LAGGING_CHECKS
                    && member.outbox.stalledNanos() >= MAX_LAGGING_CHECKS * LAG_NANOS) {
                member.connection.close(resources.stalled(peer, "a queue pair hung while the peer's others worked"));
            }
        }
    }

    private long completions() {
        long sum = 0;
        for (int i = 0; i < members.size(); i++) {
            sum += members.get(i).outbox.completions();
        }
        return sum;
    }

    /** See {@link Link#progress}. */
    public long progress() {
        members.forEach(member -> member.sources.watched = true);
        return completions();
    }

    public void probe() {
        for (EstablishedConnection member : members) {
            member.sends.window.onDelay();
            member.outbox.probe();
        }
    }
}
