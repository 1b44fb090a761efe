package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The operations that wait for an ACK or a REPLY, looked up by the handle that the response carries. */
final class Responses {
    private static final int SLOT_BITS = 20;

    private final RandomGenerator random;
    private final long nodeCookie;
    private final List<@Nullable Operation> slots = new ArrayList<>();
    private int[] freeSlots = new int[64];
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
        int slot = freeCount > 0 ? freeSlots[--freeCount] : slots.size();
        if (slot == slots.size()) {
            slots.add(null);
        }
        slots.set(slot, operation);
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
        Operation found = slot < slots.size() ? slots.get(slot) : null;
        boolean fits = found != null
                && found.message.header.handleObject == header.handleObject
                && found.message.header.handleNode == header.handleNode;
        return fits ? found : null;
    }

    void remove(Operation operation) {
        if (find(operation.message.header) == operation) {
            int slot = slotOf(operation.message.header);
            slots.set(slot, null);
            LinkedQueue.unlink(operation);
            if (freeCount == freeSlots.length) {
                freeSlots = Arrays.copyOf(freeSlots, 2 * freeCount);
            }
            freeSlots[freeCount++] = slot;
        }
    }

    int awaited() {
        return slots.size() - freeCount;
    }

    private static int slotOf(Header header) {
        return (int) header.handleObject & ((1 << SLOT_BITS) - 1);
    }
}
