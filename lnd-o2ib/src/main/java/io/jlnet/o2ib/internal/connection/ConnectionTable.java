package io.jlnet.o2ib.internal.connection;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a completion's connection by its {@code wr_id}: a serial number, a slot, one bit for receives, and an index.
 * The serial number keeps a stale completion from matching a newer connection.
 */
final class ConnectionTable {
    static final int INDEX_MASK = (1 << 16) - 1;
    static final long RECEIVE = 1 << 16;

    private static final int SLOT_SHIFT = 17;
    private static final int SLOT_MASK = (1 << 20) - 1;
    private static final int SERIAL_SHIFT = 37;

    private @Nullable Connection[] slots = new Connection[16];
    private int slotCount;
    private final ArrayDeque<Integer> freeSlots = new ArrayDeque<>();
    private long serial;
    private @Nullable Runnable onEmpty;

    /** Returns the connection's tag: a work id whose last 17 bits are clear. */
    long add(Connection connection) {
        if (freeSlots.isEmpty()) {
            slots = slotCount < slots.length ? slots : Arrays.copyOf(slots, 2 * slotCount);
            freeSlots.add(slotCount++);
        }
        int slot = freeSlots.remove();
        slots[slot] = connection;
        return ++serial << SERIAL_SHIFT | (long) slot << SLOT_SHIFT;
    }

    @Nullable
    Connection find(long id) {
        Connection found = slotOf(id) < slots.length ? slots[slotOf(id)] : null;
        return found != null && found.tag >>> SLOT_SHIFT == id >>> SLOT_SHIFT ? found : null;
    }

    void remove(long tag) {
        slots[slotOf(tag)] = null;
        freeSlots.add(slotOf(tag));
        reportIfEmpty();
    }

    private static int slotOf(long id) {
        return (int) (id >>> SLOT_SHIFT) & SLOT_MASK;
    }

    List<Connection> all() {
        return Arrays.stream(slots).flatMap(Stream::ofNullable).toList();
    }

    void whenEmpty(Runnable action) {
        onEmpty = action;
        reportIfEmpty();
    }

    private void reportIfEmpty() {
        Runnable action = onEmpty;
        if (action != null && freeSlots.size() == slotCount) {
            onEmpty = null;
            action.run();
        }
    }
}
