package io.jlnet.o2ib.internal.link;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.lnet.Limit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Caps an interface's handshakes in progress, each way by itself so that requests cannot starve dials, and says which
 * request makes way for a new one.
 */
final class Handshakes {
    /** A working peer confirms within one round trip. */
    private static final long SILENT_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Guards guards;
    private final Scheduler scheduler;
    private final Set<Dial> dials = new HashSet<>();
    // In these sets the oldest comes first.
    private final Map<Integer, Set<Acceptance>> byAddress = new HashMap<>();
    private final Set<Acceptance> answered = new LinkedHashSet<>();
    private int acceptances;

    Handshakes(Guards guards, Scheduler scheduler) {
        this.guards = guards;
        this.scheduler = scheduler;
    }

    boolean tryBegin(Dial dial) {
        return dials.size() < guards.limit(Limit.HANDSHAKES) && dials.add(dial);
    }

    void end(Dial dial) {
        dials.remove(dial);
    }

    /** Returns whether a request from an address may begin, perhaps in the place of another. */
    boolean makeRoomFor(int address) {
        if (acceptances < guards.limit(Limit.HANDSHAKES)) {
            return true;
        }
        Acceptance other = toDisplace(countFrom(address) + 1);
        if (other != null) {
            other.displace();
        }
        return other != null;
    }

    /** For one that has begun. */
    @Nullable
    Acceptance toDisplaceFor(Acceptance newcomer) {
        return toDisplace(countFrom(newcomer.address));
    }

    /** One that has fallen silent, or else the oldest from an address that has more than the newcomer's share. */
    private @Nullable Acceptance toDisplace(int share) {
        return answered.stream()
                .findFirst()
                .filter(oldest -> scheduler.now() - oldest.answeredAt >= SILENT_NANOS)
                .or(() -> byAddress.values().stream()
                        .max(Comparator.comparingInt(Set::size))
                        .filter(most -> most.size() > share)
                        .map(most -> most.iterator().next()))
                .orElse(null);
    }

    private int countFrom(int address) {
        return byAddress.getOrDefault(address, Set.of()).size();
    }

    void begin(Acceptance acceptance) {
        byAddress
                .computeIfAbsent(acceptance.address, unused -> new LinkedHashSet<>())
                .add(acceptance);
        acceptances++;
    }

    void onAnswered(Acceptance acceptance) {
        acceptance.answeredAt = scheduler.now();
        answered.add(acceptance);
    }

    void end(Acceptance acceptance) {
        answered.remove(acceptance);
        Set<Acceptance> ofAddress = requireNonNull(byAddress.get(acceptance.address));
        ofAddress.remove(acceptance);
        acceptances--;
        if (ofAddress.isEmpty()) {
            byAddress.remove(acceptance.address);
        }
    }
}
