package io.jlnet.internal.runtime.collections;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A hash map with {@code long} keys that allocates only to grow. Not thread-safe. */
public final class LongMap<V> {
    private long[] keys = new long[8];
    private @Nullable Object[] values = new Object[8];
    private int size;

    public @Nullable V get(long key) {
        return valueAt(slotOf(key));
    }

    public void put(long key, V value) {
        if (2 * size >= keys.length) {
            grow();
        }
        int slot = slotOf(key);
        size += values[slot] == null ? 1 : 0;
        keys[slot] = key;
        values[slot] = value;
    }

    public void remove(long key) {
        int mask = keys.length - 1;
        int hole = slotOf(key);
        if (values[hole] == null) {
            return;
        }
        size--;
        // Backward-shift deletion: moves up each later entry whose probe sequence crosses the hole.
        for (int slot = (hole + 1) & mask; values[slot] != null; slot = (slot + 1) & mask) {
            if (((slot - firstSlotOf(keys[slot])) & mask) >= ((slot - hole) & mask)) {
                keys[hole] = keys[slot];
                values[hole] = values[slot];
                hole = slot;
            }
        }
        values[hole] = null;
    }

    public int size() {
        return size;
    }

    /** Returns a copy. */
    public List<V> values() {
        return IntStream.range(0, keys.length)
                .boxed()
                .flatMap(slot -> Stream.ofNullable(valueAt(slot)))
                .toList();
    }

    private int slotOf(long key) {
        int slot = firstSlotOf(key);
        while (values[slot] != null && keys[slot] != key) {
            slot = (slot + 1) & (keys.length - 1);
        }
        return slot;
    }

    private int firstSlotOf(long key) {
        return spread(key, keys.length);
    }

    /** Hashes a key to one of a number of slots, which must be a power of two above 1. */
    public static int spread(long key, int slots) {
        return (int) ((key * 0x9e3779b97f4a7c15L) >>> Long.numberOfLeadingZeros(slots - 1));
    }

    @SuppressWarnings("unchecked") // Only put stores values.
    private @Nullable V valueAt(int slot) {
        return (V) values[slot];
    }

    private void grow() {
        long[] oldKeys = keys;
        @Nullable Object[] oldValues = values;
        keys = new long[2 * oldKeys.length];
        values = new Object[keys.length];
        for (int old = 0; old < oldKeys.length; old++) {
            if (oldValues[old] != null) {
                int slot = slotOf(oldKeys[old]);
                keys[slot] = oldKeys[old];
                values[slot] = oldValues[old];
            }
        }
    }
}
