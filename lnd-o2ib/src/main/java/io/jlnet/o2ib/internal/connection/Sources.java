package io.jlnet.o2ib.internal.connection;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.internal.runtime.memory.Segment;
import io.jlnet.o2ib.internal.device.Domain;
import io.jlnet.o2ib.internal.device.Slot;
import io.jlnet.o2ib.internal.verbs.MemoryRegion;
import io.jlnet.o2ib.internal.verbs.QueuePair;
import io.jlnet.o2ib.internal.verbs.SendBatch;
import io.jlnet.o2ib.internal.wire.RemoteSink;

/** The sending half of a transfer: RDMA writes from registered memory, or from a copy, into a peer's fragments. */
final class Sources {
    /** Small enough to cross a lossy path well within the time after which a silent path is declared down. */
    private static final int STEP = 128 << 10;

    /** Whether failover reads the progress, so that a path that may be slow needs steps that each have a completion. */
    boolean watched;

    private final EstablishedConnection connection;
    private final Domain domain;
    private final int maxSges;

    Sources(EstablishedConnection connection, QueuePair.Capacity capacity) {
        this.connection = connection;
        this.domain = connection.resources.domain;
        this.maxSges = Math.min(capacity.sges(), SendBatch.MAX_SGES);
    }

    /** Queues the writes of a transfer whose remote sink holds at least its length. */
    void start(RdmaTransfer transfer) {
        transfer.status = transfer.length;
        if (isRegistered(transfer.memory, transfer.offset, transfer.length)) {
            connection.outbox.enqueue(transfer);
        } else {
            connection.resources.sourceSlots.request(transfer);
        }
    }

    private boolean isRegistered(Memory memory, long offset, int length) {
        for (int i = memory.indexAt(offset); length > 0 && memory.startOf(i) < offset + length; i++) {
            if (domain.find(memory.segment(i)) == null) {
                return false;
            }
        }
        return true;
    }

    void onSlot(RdmaTransfer transfer, Slot slot) {
        try {
            transfer.memory.copyTo(transfer.offset, slot.pinned.bytes, 0, transfer.length);
        } catch (RuntimeException e) {
            refuse(transfer, Fault.ofMemory(e));
            return;
        }
        connection.outbox.enqueue(transfer);
    }

    /** Queues the transfer's last message with an error and no data. */
    void refuse(RdmaTransfer transfer, Fault why) {
        transfer.failure = why;
        transfer.status = -why.reason().errno();
        transfer.length = 0;
        connection.outbox.enqueue(transfer);
    }

    /** Adds the next write, which fills as much of one remote fragment as one request can gather. */
    void addWrite(RdmaTransfer transfer, SendRing ring) {
        RemoteSink remote = transfer.remote;
        SendBatch batch = ring.batch();
        batch.addWrite(ring.claim(null), remote.address(), remote.key());
        int wanted = (int) Math.min(remote.room(), transfer.length - transfer.written);
        boolean inSteps = ring.window.isSmall() || (watched && !(domain.config.wholeWrites() && ring.window.isFast()));
        wanted = inSteps ? Math.min(wanted, STEP) : wanted;
        int added = 0;
        if (transfer.slot != null) {
            MemoryRegion region = transfer.slot.pinned.region;
            batch.addSge(region.address() + transfer.written, wanted, region.localKey());
            added = wanted;
        }
        for (int sges = 0; added < wanted && sges < maxSges; sges++) {
            added += addSge(batch, transfer.memory, transfer.offset + transfer.written + added, wanted - added);
        }
        if (inSteps && (transfer.written + added) / STEP != transfer.written / STEP) {
            batch.signalLast();
        }
        ring.countWrite(added);
        transfer.written += added;
        remote.fill(added);
        connection.sentBytes += added;
    }

    private int addSge(SendBatch batch, Memory memory, long offset, int wanted) {
        int index = memory.indexAt(offset);
        Segment segment = memory.segment(index);
        MemoryRegion region = requireNonNull(domain.find(segment)).region;
        int count = memory.runAt(index, offset, wanted);
        batch.addSge(
                region.address() + segment.regionOffset() + offset - memory.startOf(index), count, region.localKey());
        return count;
    }
}
