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
    /** Small enough to get through a lossy path in well under the time after which a silent one is given up. */
    private static final int STEP = 128 << 10;

    /** Whether writes go in steps that each have a completion. */
    boolean watched;

    private final EstablishedConnection session;
    private final Domain domain;
    private final int mostPieces;

    Sources(EstablishedConnection session, QueuePair.Capacity capacity) {
        this.session = session;
        this.domain = session.resources.domain;
        this.mostPieces = Math.min(capacity.pieces(), SendBatch.MAX_PIECES);
    }

    /** Queues the writes of an exchange whose remote sink holds at least its length. */
    void start(RdmaTransfer exchange) {
        exchange.status = exchange.length;
        if (isRegistered(exchange.memory, exchange.offset, exchange.length)) {
            session.outbox.enqueue(exchange);
        } else {
            session.resources.sourceSlots.request(exchange);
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

    void onSlot(RdmaTransfer exchange, Slot slot) {
        try {
            exchange.memory.copyTo(exchange.offset, slot.pinned.bytes, 0, exchange.length);
        } catch (RuntimeException e) {
            refuse(exchange, Fault.ofMemory(e));
            return;
        }
        session.outbox.enqueue(exchange);
    }

    /** Queues the exchange's last message with an error and no data. */
    void refuse(RdmaTransfer exchange, Fault why) {
        exchange.failure = why;
        exchange.status = -why.reason().errno();
        exchange.length = 0;
        session.outbox.enqueue(exchange);
    }

    /** Adds the next write, which fills as much of one remote fragment as one request can gather. */
    void addWrite(RdmaTransfer exchange, SendRing ring) {
        RemoteSink remote = exchange.remote;
        SendBatch batch = ring.batch();
        batch.addWrite(ring.claim(null), remote.address(), remote.key());
        int wanted = (int) Math.min(remote.room(), exchange.length - exchange.written);
        boolean inSteps = watched || ring.window.isSmall();
        wanted = inSteps ? Math.min(wanted, STEP) : wanted;
        int added = 0;
        if (exchange.slot != null) {
            MemoryRegion region = exchange.slot.pinned.region;
            batch.addPiece(region.address() + exchange.written, wanted, region.localKey());
            added = wanted;
        }
        for (int pieces = 0; added < wanted && pieces < mostPieces; pieces++) {
            added += addPiece(batch, exchange.memory, exchange.offset + exchange.written + added, wanted - added);
        }
        if (inSteps && (exchange.written + added) / STEP != exchange.written / STEP) {
            batch.signalLast();
        }
        ring.countWrite(added);
        exchange.written += added;
        remote.fill(added);
        session.sentBytes += added;
    }

    private int addPiece(SendBatch batch, Memory memory, long offset, int wanted) {
        int index = memory.indexAt(offset);
        Segment segment = memory.segment(index);
        MemoryRegion region = requireNonNull(domain.find(segment)).region;
        int count = memory.runAt(index, offset, wanted);
        batch.addPiece(
                region.address() + segment.regionOffset() + offset - memory.startOf(index), count, region.localKey());
        return count;
    }
}
