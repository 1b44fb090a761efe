package io.jlnet.o2ib.internal.connection;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.o2ib.internal.device.Domain;
import io.jlnet.o2ib.internal.device.Pinned;
import io.jlnet.o2ib.internal.device.QueuePairResources;
import io.jlnet.o2ib.internal.device.Slot;
import io.jlnet.o2ib.internal.verbs.MemoryRegion;
import io.jlnet.o2ib.internal.verbs.MemoryWindow;
import io.jlnet.o2ib.internal.wire.IbType;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The receiving half of a transfer: opens exactly its bytes to the peer, and shuts them before anyone reads them. */
final class Sinks {
    /** A window, and the key it was last bound with. */
    static final class ReusableWindow {
        final MemoryWindow window;
        int key;

        ReusableWindow(MemoryWindow window) {
            this.window = window;
            this.key = window.firstKey();
        }
    }

    private final EstablishedConnection session;
    private final Domain domain;
    private final QueuePairResources endpoint;
    // Used in turn, so that a key, which has only 8 bits of ours, comes round as late as can be.
    private final ArrayDeque<ReusableWindow> windows = new ArrayDeque<>();
    private final LinkedQueue<RdmaTransfer> waitingForWindow = new LinkedQueue<>();

    Sinks(EstablishedConnection session, QueuePairResources endpoint) {
        this.session = session;
        this.domain = session.resources.domain;
        this.endpoint = endpoint;
        endpoint.windows().forEach(window -> windows.add(new ReusableWindow(window)));
    }

    /** Returns the registration that holds a whole range, or null: a descriptor has one key, so the rest is copied. */
    @Nullable
    Pinned backingOf(Memory memory, long offset, int length) {
        int index = memory.indexAt(offset);
        return memory.runAt(index, offset, length) == length ? domain.find(memory.segment(index)) : null;
    }

    /** Queues the exchange's message as soon as it has a key to advertise. */
    void expose(RdmaTransfer exchange) {
        exchange.isSink = true;
        Memory memory = exchange.memory;
        Pinned backing = backingOf(memory, exchange.offset, exchange.length);
        if (backing == null) {
            session.resources.sinkSlots.request(exchange);
        } else {
            int index = memory.indexAt(exchange.offset);
            open(
                    exchange,
                    backing,
                    memory.segment(index).regionOffset() + (int) (exchange.offset - memory.startOf(index)));
        }
    }

    void onSlot(RdmaTransfer exchange, Slot slot) {
        slot.expect(exchange.length);
        open(exchange, slot.pinned, 0);
    }

    private void open(RdmaTransfer exchange, Pinned backing, int offset) {
        exchange.backing = backing;
        exchange.address = backing.region.address() + offset;
        switch (domain.protection) {
            case WINDOW -> {
                waitingForWindow.add(exchange);
                grantWindow();
            }
            case NONE -> {
                exchange.key = backing.region.remoteKey();
                session.outbox.enqueue(exchange);
            }
            case AUTO, REGISTRATION -> session.resources.registrations.request(exchange);
        }
    }

    private void grantWindow() {
        RdmaTransfer exchange = windows.isEmpty() ? null : waitingForWindow.poll();
        if (exchange != null) {
            ReusableWindow window = windows.remove();
            window.key = MemoryWindow.keyAfter(window.key);
            exchange.window = window;
            exchange.key = window.key;
            session.outbox.enqueue(exchange);
        }
    }

    void register(RdmaTransfer exchange) {
        Pinned backing = requireNonNull(exchange.backing);
        ByteBuffer bytes = backing.bytes.slice((int) (exchange.address - backing.region.address()), exchange.length);
        session.resources.control.submit(
                () -> endpoint.expose(bytes),
                region -> {
                    if (session.isOpen()) {
                        exchange.registration = region;
                        exchange.key = region.remoteKey();
                        exchange.address = region.address();
                        session.outbox.enqueue(exchange);
                    }
                },
                why -> {
                    if (session.isOpen()) {
                        onCannotExpose(exchange, why);
                    }
                });
    }

    void onCannotExpose(RdmaTransfer exchange, Fault why) {
        Outbound get = exchange.outbound;
        if (get == null) {
            // The buffer that was kept for PUT_DONE is not needed after all.
            session.credits.owed++;
            exchange.next = IbType.PUT_NAK;
            session.sources.refuse(exchange, why);
        } else {
            session.credits.send++;
            session.credits.reserved++;
            exchange.failure = why;
            session.exchanges.finish(exchange);
            session.outbox.flushSoon();
        }
    }

    /** Adds the request that makes the key valid, if one is needed, just ahead of the message that advertises it. */
    void addBind(RdmaTransfer exchange, SendRing ring) {
        ReusableWindow window = exchange.window;
        if (window != null) {
            ring.batch()
                    .addBind(
                            ring.claim(null),
                            window.window,
                            window.key,
                            requireNonNull(exchange.backing).region,
                            exchange.address,
                            exchange.length);
        }
    }

    /** The peer says that it is done. The exchange ends once its key is dead. */
    void revoke(RdmaTransfer exchange) {
        exchange.peerIsDone = true;
        MemoryRegion registration = exchange.registration;
        if (exchange.window != null) {
            exchange.next = null;
            session.outbox.enqueue(exchange);
        } else if (registration != null) {
            // Jobs come back in order, so this precedes the end of a connection that closes meanwhile.
            session.resources.control.release(() -> endpoint.conceal(registration), () -> onRevoked(exchange));
        } else {
            onRevoked(exchange);
        }
    }

    void onRevoked(RdmaTransfer exchange) {
        if (exchange.window != null) {
            windows.add(exchange.window);
            grantWindow();
        }
        if (exchange.failure == null) {
            session.receivedBytes += exchange.status;
            copyOut(exchange);
        }
        session.exchanges.finish(exchange);
    }

    private static void copyOut(RdmaTransfer exchange) {
        try {
            if (exchange.slot != null) {
                exchange.memory.copyFrom(exchange.offset, exchange.slot.pinned.bytes, 0, exchange.status);
            }
        } catch (RuntimeException e) {
            exchange.failure = Fault.ofMemory(e);
        }
    }
}
