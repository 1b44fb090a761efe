package io.jlnet.o2ib.internal.connection;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Listing;
import io.jlnet.o2ib.internal.device.QueuePairResources;
import io.jlnet.o2ib.internal.wire.ConnectionEnds;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The parts of an established connection, wired together. */
final class EstablishedConnection {
    final LinkResources resources;
    final ConnectionEnds ends;
    final int depth;
    final Credits credits;
    final ReceiveRing receives;
    final SendRing sends;
    final RdmaTransfers transfers;
    final Sources sources;
    final Sinks sinks;
    final Outbox outbox;
    final Inbox inbox;
    final Watchdog watchdog;
    long sentBytes;
    long receivedBytes;
    final Connection connection;
    private final QueuePairResources qpResources;

    EstablishedConnection(
            Connection connection,
            LinkResources resources,
            QueuePairResources qpResources,
            ReceiveRing receives,
            ConnectionEnds ends,
            int depth) {
        this.connection = connection;
        this.qpResources = qpResources;
        this.resources = resources;
        this.ends = ends;
        this.depth = depth;
        this.receives = receives;
        this.credits = new Credits(depth);
        this.sends = new SendRing(resources, qpResources, receives, connection.tag);
        this.transfers = new RdmaTransfers(this);
        this.sources = new Sources(this, qpResources.queuePair().capacity());
        this.sinks = new Sinks(this, qpResources);
        this.outbox = new Outbox(this, sends, qpResources.messages().bytes);
        this.inbox = new Inbox(this, qpResources);
        this.watchdog = new Watchdog(connection, ends.peer(), resources, outbox);
    }

    boolean isOpen() {
        return connection.isOpen();
    }

    @Nullable
    Fault closedBy() {
        return connection.closedBy;
    }

    long deadline() {
        return resources.scheduler.now() + resources.timeoutNanos();
    }

    void onPostFailed() {
        connection.onPostFailed();
    }

    /** Fails the messages that are not posted to the device. */
    void abandon(Fault why) {
        watchdog.stop();
        // Held messages first, since the end of one may resume another.
        inbox.failHeld(why);
        transfers.unlinkAll();
        outbox.failUnsent(why);
    }

    /** Fails the remaining messages, once the queue pair and its keys are destroyed. */
    void failRemaining(Fault why) {
        outbox.failPosted(why);
        transfers.endAll(why);
    }

    /** Returns whether a transfer by RDMA, in either direction, is under way or queued. */
    boolean carriesBulk() {
        return transfers.liveCount() > 0 || outbox.hasRequests();
    }

    /** Returns its row of {@code conn_list}. */
    Listing listing(@Nullable Fault lastError) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("peer", ends.peer().toString());
        fields.put("mtu", qpResources.pathMtu());
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("state", "established");
        details.put("age_seconds", TimeUnit.NANOSECONDS.toSeconds(resources.scheduler.now() - connection.createdAt));
        details.put("qp_num", qpResources.queuePair().number());
        details.put("depth", depth);
        details.put("credits", credits.send);
        details.put("owed_credits", credits.owed);
        details.put("reserved_credits", credits.reserved);
        details.put("queued", outbox.waiting());
        details.put("tx_bytes", sentBytes);
        details.put("rx_bytes", receivedBytes);
        details.put("last_error", lastError == null ? "none" : lastError.detail());
        return new Listing(ends.peer() + " mtu " + qpResources.pathMtu(), fields, details);
    }
}
