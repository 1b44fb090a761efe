package io.jlnet.socket.internal.link;

import static io.jlnet.socket.internal.wire.ConnectionType.ANY;
import static io.jlnet.socket.internal.wire.ConnectionType.BULK_IN;
import static io.jlnet.socket.internal.wire.ConnectionType.BULK_OUT;
import static io.jlnet.socket.internal.wire.ConnectionType.CONTROL;

import io.jlnet.internal.driver.Outbound;
import io.jlnet.socket.internal.wire.ConnectionType;
import io.jlnet.socket.internal.wire.FrameHeader;
import io.jlnet.socket.internal.wire.Hello;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The connections to one peer, and which of them carries what. They share a version and an incarnation. */
final class ConnectionSet {
    /** The kernel's {@code min_bulk}: a frame of this size goes on a bulk connection. */
    private static final int MIN_BULK_FRAME = 1024;

    /** For this long after bulk was queued, the socket buffers may still be full of it. */
    private static final long AFTER_BULK = TimeUnit.SECONDS.toNanos(1);

    private static final Connection[] NONE = {};

    private List<Connection> all = List.of();
    private Connection[] forSmall = NONE;
    private Connection[] forLarge = NONE;
    private Connection[] forAcks = NONE;
    /** The one of {@link #forSmall}, unless simultaneous dials have left several. */
    private @Nullable Connection onlyForSmall;

    private int minBulkPayload;
    private int turn;
    private boolean sealed;
    private boolean carriesBulk;
    private long bulkQueuedAt;

    /** Returns a snapshot, oldest first. */
    List<Connection> all() {
        return all;
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    void add(Connection connection) {
        List<Connection> changed = new ArrayList<>(all);
        changed.add(connection);
        replace(changed);
    }

    void remove(Connection connection) {
        List<Connection> changed = new ArrayList<>(all);
        changed.remove(connection);
        replace(changed);
    }

    /** Stops choosing connections for sending, until {@link #clear}. */
    void seal() {
        sealed = true;
        replace(all);
    }

    void clear() {
        sealed = false;
        replace(List.of());
    }

    private void replace(List<Connection> changed) {
        all = changed;
        // From version 3 on, a peer may have no way to answer until there is a connection of another type.
        boolean anyWillDo = !all.isEmpty() && all.get(0).handshake.hello().version() == Hello.V2;
        boolean largeNids = !all.isEmpty() && all.get(0).handshake.hasLargeNids();
        minBulkPayload = MIN_BULK_FRAME - FrameHeader.headersSize(largeNids);
        forSmall = firstPresent(CONTROL, ANY, BULK_OUT, anyWillDo ? BULK_IN : CONTROL);
        onlyForSmall = forSmall.length == 1 ? forSmall[0] : null;
        forLarge = firstPresent(BULK_OUT, ANY, CONTROL, anyWillDo ? BULK_IN : CONTROL);
        forAcks = firstPresent(BULK_IN, ANY, CONTROL, BULK_OUT);
    }

    private Connection[] firstPresent(ConnectionType... types) {
        for (ConnectionType type : types) {
            if (!sealed && count(type) > 0) {
                return all.stream().filter(each -> each.type() == type).toArray(Connection[]::new);
            }
        }
        return NONE;
    }

    int count(ConnectionType type) {
        int count = 0;
        for (Connection connection : all) {
            count += connection.type() == type ? 1 : 0;
        }
        return count;
    }

    /** Returns whether the set is in version 4 and lacks a connection type. {@link SocketPeer} explains the danger. */
    boolean isPartial() {
        return !all.isEmpty()
                && all.get(0).handshake.hasLargeNids()
                && !knowsPorts()
                && (count(CONTROL) == 0 || count(BULK_IN) == 0 || count(BULK_OUT) == 0);
    }

    boolean knowsPorts() {
        return !all.isEmpty() && all.get(0).handshake.withPorts();
    }

    boolean canSend() {
        return onlyForSmall != null || forSmall.length > 0;
    }

    /** While bulk is queued, small payloads use the control connection, as with a kernel's higher {@code min_bulk}. */
    @Nullable
    Connection forPayload(int length, long now) {
        if (length > Outbound.MAX_SMALL_PAYLOAD) {
            carriesBulk = true;
            bulkQueuedAt = now;
        } else if (length < minBulkPayload || isBulkAhead(now)) {
            return forControl();
        }
        return leastBusy(forLarge);
    }

    private boolean isBulkAhead(long now) {
        if (carriesBulk && now - bulkQueuedAt >= AFTER_BULK) {
            carriesBulk = false;
            for (Connection connection : forLarge) {
                carriesBulk |= connection.writer.queuedBytes() > 0;
            }
        }
        return carriesBulk;
    }

    @Nullable
    Connection forControl() {
        return onlyForSmall != null ? onlyForSmall : leastBusy(forSmall);
    }

    /** Simultaneous dials can leave several. The caller must not modify the array. */
    Connection[] allForControl() {
        return forSmall;
    }

    /** A kernel always reads the other end of our BULK_IN, while on the others it may be waiting for a buffer. */
    @Nullable
    Connection forAck() {
        return leastBusy(forAcks);
    }

    /** Chooses the shortest queue, round-robin among equals. */
    private @Nullable Connection leastBusy(Connection[] candidates) {
        if (candidates.length <= 1) {
            return candidates.length == 0 ? null : candidates[0];
        }
        // Only bulk advances the round-robin, or traffic that alternates with it could pin it to one connection.
        int start = Math.floorMod(candidates == forLarge ? turn++ : turn, candidates.length);
        Connection best = candidates[start];
        for (int i = 1; i < candidates.length && best.writer.queuedBytes() > 0; i++) {
            Connection other = candidates[(start + i) % candidates.length];
            if (other.writer.queuedBytes() < best.writer.queuedBytes()) {
                best = other;
            }
        }
        return best;
    }

    /** Returns the type to dial next, in the kernel's order, or null if the set is complete. */
    @Nullable
    ConnectionType missing(int connsPerPeer, Set<ConnectionType> declined) {
        if (!all.isEmpty() && all.get(0).handshake.anonymous()) {
            return null;
        }
        if (count(CONTROL) == 0 && !declined.contains(CONTROL)) {
            return CONTROL;
        }
        int in = declined.contains(BULK_IN) ? connsPerPeer : count(BULK_IN);
        int out = declined.contains(BULK_OUT) ? connsPerPeer : count(BULK_OUT);
        return Math.min(in, out) >= connsPerPeer ? null : in <= out ? BULK_IN : BULK_OUT;
    }
}
