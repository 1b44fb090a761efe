package io.jlnet.o2ib.internal.connection;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.o2ib.internal.device.Domain;
import io.jlnet.o2ib.internal.device.Pinned;
import io.jlnet.o2ib.internal.device.QueuePairResources;
import io.jlnet.o2ib.internal.device.Slot;
import io.jlnet.o2ib.internal.verbs.MemoryRegion;
import io.jlnet.o2ib.internal.wire.IbType;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The receiving half of a transfer: exposes exactly its bytes to the peer, and revokes access before they are read. */
final class Sinks {
    private final EstablishedConnection connection;
    private final Domain domain;
    private final QueuePairResources qpResources;
    private final WindowPool windows;

    Sinks(EstablishedConnection connection, QueuePairResources qpResources) {
        this.connection = connection;
        this.domain = connection.resources.domain;
        this.qpResources = qpResources;
        this.windows = new WindowPool(connection, qpResources);
    }

    /**
     * Returns the registration that covers a whole range, or null if it must be copied: a descriptor has only one key.
     */
    @Nullable
    Pinned backingOf(Memory memory, long offset, int length) {
        int index = memory.indexAt(offset);
        return memory.runAt(index, offset, length) == length ? domain.find(memory.segment(index)) : null;
    }

    /** Queues the transfer's message as soon as it has a key to advertise. */
    void expose(RdmaTransfer transfer) {
        transfer.isSink = true;
        Memory memory = transfer.memory;
        Pinned backing = backingOf(memory, transfer.offset, transfer.length);
        if (backing == null) {
            connection.resources.sinkSlots.request(transfer);
        } else {
            int index = memory.indexAt(transfer.offset);
            open(
                    transfer,
                    backing,
                    memory.segment(index).regionOffset() + (int) (transfer.offset - memory.startOf(index)));
        }
    }

    void onSlot(RdmaTransfer transfer, Slot slot) {
        slot.expect(transfer.length);
        open(transfer, slot.pinned, 0);
    }

    private void open(RdmaTransfer transfer, Pinned backing, int offset) {
        transfer.backing = backing;
        transfer.address = backing.region.address() + offset;
        switch (domain.protection) {
            case WINDOW -> windows.request(transfer);
            case NONE -> {
                transfer.key = backing.region.remoteKey();
                connection.outbox.enqueue(transfer);
            }
            case AUTO, REGISTRATION -> connection.resources.registrations.request(transfer);
        }
    }

    void register(RdmaTransfer transfer) {
        Pinned backing = requireNonNull(transfer.backing);
        ByteBuffer bytes = backing.bytes.slice((int) (transfer.address - backing.region.address()), transfer.length);
        connection.resources.control.submit(
                () -> qpResources.registerSink(bytes),
                region -> {
                    if (connection.isOpen()) {
                        transfer.registration = region;
                        transfer.key = region.remoteKey();
                        transfer.address = region.address();
                        connection.outbox.enqueue(transfer);
                    }
                },
                why -> {
                    if (connection.isOpen()) {
                        onCannotExpose(transfer, why);
                    }
                });
    }

    void onCannotExpose(RdmaTransfer transfer, Fault why) {
        Outbound get = transfer.outbound;
        if (get == null) {
            // The buffer that was kept for PUT_DONE is not needed after all.
            connection.credits.owed++;
            transfer.next = IbType.PUT_NAK;
            connection.sources.refuse(transfer, why);
        } else {
            connection.credits.send++;
            connection.credits.reserved++;
            transfer.failure = why;
            connection.transfers.finish(transfer);
            connection.outbox.flushSoon();
        }
    }

    /** Adds the request that makes the key valid, if one is still needed, ahead of the message that advertises it. */
    void addBind(RdmaTransfer transfer, SendRing ring) {
        WindowPool.ReusableWindow window = transfer.window;
        if (window != null && transfer.needsBind) {
            transfer.needsBind = false;
            ring.batch()
                    .addBind(
                            ring.claim(null),
                            window.window,
                            window.key,
                            requireNonNull(transfer.backing).region,
                            transfer.address,
                            transfer.length);
        }
    }

    /** The peer has reported completion. The transfer ends once its key is invalid. */
    void revoke(RdmaTransfer transfer) {
        transfer.peerIsDone = true;
        MemoryRegion registration = transfer.registration;
        if (transfer.window != null) {
            transfer.next = null;
            connection.outbox.enqueue(transfer);
        } else if (registration != null) {
            // Jobs complete in order, so this runs before the destruction of a connection that closes meanwhile.
            connection.resources.control.release(
                    () -> qpResources.deregisterSink(registration), () -> onRevoked(transfer));
        } else {
            onRevoked(transfer);
        }
    }

    void onRevoked(RdmaTransfer transfer) {
        if (transfer.window != null) {
            windows.release(transfer.window);
        }
        if (transfer.failure == null) {
            connection.receivedBytes += transfer.status;
            copyOut(transfer);
        }
        connection.transfers.finish(transfer);
    }

    private static void copyOut(RdmaTransfer transfer) {
        try {
            if (transfer.slot != null) {
                transfer.memory.copyFrom(transfer.offset, transfer.slot.pinned.bytes, 0, transfer.status);
            }
        } catch (RuntimeException e) {
            transfer.failure = Fault.ofMemory(e);
        }
    }
}
