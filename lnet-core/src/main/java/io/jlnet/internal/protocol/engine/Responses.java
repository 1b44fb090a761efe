package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The operations that wait for an ACK or a REPLY, looked up by the handle that the response carries. */
final class Responses {
    private static final int SLOT_BITS = 20;

    private final RandomGenerator random;
    private final long nodeCookie;
    private @Nullable Operation[] slots = new Operation[64];
    private int[] freeSlots = new int[64];
    private int slotCount;
    private int freeCount;
    private long serial;

    Responses(RandomGenerator random) {
        this.random = random;
        this.nodeCookie = newCookie();
    }

    /** Random, so that no response to an earlier incarnation of this node matches; never {@link Header#NO_HANDLE}. */
    private long newCookie() {
        return random.nextLong() >>> 1;
    }

    /** Gives the operation's request a handle that is never used again, so a late response finds nothing. */
    void add(Operation operation) {
        int slot = freeCount > 0 ? freeSlots[--freeCount] : slotCount++;
        if (slot == slots.length) {
            slots = Arrays.copyOf(slots, 2 * slot);
            freeSlots = Arrays.copyOf(freeSlots, 2 * slot);
        }
        slots[slot] = operation;
        operation.slot = slot;
        operation.message.header.handleObject = ++serial << SLOT_BITS | slot;
        awaitOnPath(operation);
    }

    /** Call each time that an unsent request is given a path. */
    void awaitOnPath(Operation operation) {
        operation.message.path().pendingResponses.add(operation);
        // Any neighbour may deliver the response to a routed request, so its handle must not be guessable.
        operation.message.header.handleNode = operation.message.isRouted ? newCookie() : nodeCookie;
    }

    @Nullable
    Operation find(Header header) {
        int slot = slotOf(header);
        Operation found = slot < slots.length ? slots[slot] : null;
        boolean fits = found != null
                && found.message.header.handleObject == header.handleObject
                && found.message.header.handleNode == header.handleNode;
        return fits ? found : null;
    }

    void remove(Operation operation) {
        int slot = operation.slot;
        if (slot >= 0) {
            operation.slot = -1;
            slots[slot] = null;
            LinkedQueue.unlink(operation);
            freeSlots[freeCount++] = slot;
        }
    }

    int awaited() {
        return slotCount - freeCount;
    }

    private static int slotOf(Header header) {
        return (int) header.handleObject & ((1 << SLOT_BITS) - 1);
    }
}
