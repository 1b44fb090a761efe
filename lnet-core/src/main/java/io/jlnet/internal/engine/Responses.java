package io.jlnet.internal.engine;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.wire.Header;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations that wait for an ACK or a REPLY, by the handle that it will bring back. */
final class Responses {
    private static final int SLOT_BITS = 20;

    private final long nodeCookie;
    private final List<@Nullable Operation> slots = new ArrayList<>();
    private int[] freeSlots = new int[64];
    private int freeCount;
    private long serial;

    Responses(long nodeCookie) {
        this.nodeCookie = nodeCookie;
    }

    /** Gives the operation's request a handle that is never used again, so a late response finds nothing. */
    void add(Operation operation) {
        int slot = freeCount > 0 ? freeSlots[--freeCount] : slots.size();
        if (slot == slots.size()) {
            slots.add(null);
        }
        slots.set(slot, operation);
        operation.message.header.handleNode = nodeCookie;
        operation.message.header.handleObject = ++serial << SLOT_BITS | slot;
    }

    @Nullable
    Operation find(Header header) {
        int slot = slotOf(header);
        Operation found = header.handleNode == nodeCookie && slot < slots.size() ? slots.get(slot) : null;
        return found != null && found.message.header.handleObject == header.handleObject ? found : null;
    }

    void remove(Operation operation) {
        if (find(operation.message.header) == operation) {
            int slot = slotOf(operation.message.header);
            slots.set(slot, null);
            if (freeCount == freeSlots.length) {
                freeSlots = Arrays.copyOf(freeSlots, 2 * freeCount);
            }
            freeSlots[freeCount++] = slot;
        }
    }

    private static int slotOf(Header header) {
        return (int) header.handleObject & ((1 << SLOT_BITS) - 1);
    }

    /** Fails what was sent from an interface to one peer, or to {@link Nid#ANY}, and can now get no answer. */
    void abandon(LocalInterface local, Nid peer, Fault why) {
        for (int slot = 0; slot < slots.size(); slot++) {
            Operation operation = slots.get(slot);
            if (operation != null
                    && operation.message.local() == local
                    && (peer == Nid.ANY || operation.message.peer.equals(peer))) {
                operation.onPathLost(why);
            }
        }
    }
}
