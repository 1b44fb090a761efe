package io.jlnet.o2ib.internal.connection;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.o2ib.internal.device.Slot;
import io.jlnet.o2ib.internal.device.SlotPool;
import io.jlnet.o2ib.internal.wire.IbType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A connection's RDMA transfers: their pool, their lookup by cookie, and their completion. */
final class RdmaTransfers {
    private static final int INDEX_BITS = 16;

    private final EstablishedConnection connection;
    private final List<RdmaTransfer> all = new ArrayList<>();
    private final ArrayDeque<RdmaTransfer> idle = new ArrayDeque<>();
    private long serial;

    RdmaTransfers(EstablishedConnection connection) {
        this.connection = connection;
    }

    RdmaTransfer open(IbType next) {
        if (idle.isEmpty()) {
            all.add(new RdmaTransfer(connection, all.size()));
            idle.add(all.get(all.size() - 1));
        }
        RdmaTransfer transfer = idle.removeLast();
        transfer.live = true;
        transfer.next = next;
        transfer.cookie = ++serial << INDEX_BITS | transfer.index;
        return transfer;
    }

    int liveCount() {
        return all.size() - idle.size();
    }

    /** Returns the transfer that waits for a message with this cookie, and ends that wait. */
    @Nullable
    RdmaTransfer claim(long cookie, IbType answer) {
        int index = (int) cookie & ((1 << INDEX_BITS) - 1);
        RdmaTransfer found = index < all.size() ? all.get(index) : null;
        if (found == null || found.cookie != cookie || found.awaited != answer) {
            return null;
        }
        found.awaited = null;

        return found;
    }

    /** Only waits for the peer time out. A wait for a slot or a key ends when the transfer that holds it does. */
    boolean isAnyOverdue(long now) {
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).awaited != null && now - all.get(i).deadline > 0) {
                return true;
            }
        }
        return false;
    }

    /** Ends a transfer whose memory the device can no longer access, and tells the engine. */
    void finish(RdmaTransfer transfer) {
        Outbound outbound = transfer.outbound;
        Inbound inbound = transfer.inbound;
        Fault failure = transfer.failure;
        boolean peerKnows = transfer.peerKnows;
        int fetched = transfer.isSink ? transfer.status : -1;
        recycle(transfer);
        if (inbound != null) {
            inbound.finish(failure);
        } else if (outbound != null && failure != null) {
            outbound.failed(failure, peerKnows);
        } else if (outbound != null && fetched >= 0) {
            outbound.fetched(fetched);
        } else if (outbound != null) {
            outbound.sent();
        }
    }

    private void recycle(RdmaTransfer transfer) {
        Slot slot = transfer.slot;
        int chargedBytes = transfer.chargedBytes;
        SlotPool<RdmaTransfer> pool =
                transfer.isSink ? connection.resources.sinkSlots : connection.resources.sourceSlots;
        transfer.reset();
        idle.add(transfer);
        if (chargedBytes > 0) {
            connection.resources.registrations.release(transfer.peer(), chargedBytes);
        }
        if (slot != null) {
            pool.release(slot);
        }
    }

    /** Removes every transfer from the queue it waits in, so that none advances. */
    void unlinkAll() {
        all.forEach(LinkedQueue::unlink);
    }

    /** Call once all keys are invalid. A sink that was filled before the connection ended still succeeds. */
    void endAll(Fault why) {
        for (RdmaTransfer transfer : all) {
            if (transfer.peerIsDone) {
                connection.sinks.onRevoked(transfer);
            } else if (transfer.live) {
                transfer.failure = why;
                finish(transfer);
            }
        }
    }
}
