package io.jlnet.internal.driver;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The incoming handshakes in progress at one listener, and which to evict when there is no room. A working peer has
 * few at a time and finishes them quickly, so the address with the most loses its oldest.
 *
 * @param <A> a source address
 * @param <H> a handshake
 */
public final class PendingHandshakes<A, H> {
    private static final class Source<A> {
        final A address;
        int count;

        Source(A address) {
            this.address = address;
        }
    }

    /** Oldest first. */
    private final Map<H, Source<A>> handshakes = new LinkedHashMap<>();

    private final Map<A, Source<A>> sources = new HashMap<>();

    public void add(H handshake, A from) {
        Source<A> source = sources.computeIfAbsent(from, Source::new);
        source.count++;
        handshakes.put(handshake, source);
    }

    /** Does nothing if the handshake is not pending. */
    public void remove(H handshake) {
        Source<A> source = handshakes.remove(handshake);
        if (source != null && --source.count == 0) {
            sources.remove(source.address);
        }
    }

    public int size() {
        return handshakes.size();
    }

    public int countFrom(A address) {
        Source<A> source = sources.get(address);
        return source == null ? 0 : source.count;
    }

    /** Returns a copy, oldest first. */
    public List<H> all() {
        return List.copyOf(handshakes.keySet());
    }

    /** Returns the oldest handshake of the address that has the most, or null if none has more than the threshold. */
    public @Nullable H toEvict(int threshold) {
        H chosen = null;
        int highest = threshold;
        for (Map.Entry<H, Source<A>> each : handshakes.entrySet()) {
            if (each.getValue().count > highest) {
                chosen = each.getKey();
                highest = each.getValue().count;
            }
        }
        return chosen;
    }
}
