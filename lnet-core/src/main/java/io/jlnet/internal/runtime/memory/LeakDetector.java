package io.jlnet.internal.runtime.memory;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Remembers where each buffer that is still open was made. Thread-safe. */
final class LeakDetector {
    private static final int MAX_SHOWN = 8;

    private final Map<Throwable, Lease> leases = new ConcurrentHashMap<>();

    Lease newLease(long length, Runnable onEnd) {
        Throwable origin = new Throwable("a buffer of " + length + " bytes was made here");
        Lease lease = new Lease(() -> {
            leases.remove(origin);
            onEnd.run();
        });
        leases.put(origin, lease);
        return lease;
    }

    /** Throws if a buffer is open, with where it was made. */
    void check() {
        List<Throwable> leaks = leases.entrySet().stream()
                .filter(each -> each.getValue().isOpen())
                .map(Map.Entry::getKey)
                .toList();
        if (!leaks.isEmpty()) {
            IllegalStateException leaked =
                    new IllegalStateException("buffers that were never closed: " + leaks.size(), leaks.get(0));
            leaks.stream().skip(1).limit(MAX_SHOWN).forEach(leaked::addSuppressed);
            throw leaked;
        }
    }
}
