package io.jlnet.o2ib.internal.link;

import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.driver.PendingHandshakes;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.lnet.Limit;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Limits an interface's handshakes in progress. Dials and incoming requests have a limit each, so that requests cannot
 * starve dials.
 */
final class Handshakes {
    /** A request that is unconfirmed for this long is evicted first. A working peer confirms within one round trip. */
    private static final long UNCONFIRMED_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Guards guards;
    private final Scheduler scheduler;
    private final Set<Dial> dials = new HashSet<>();
    private final PendingHandshakes<Integer, Acceptance> acceptances = new PendingHandshakes<>();

    /** Those that wait for the peer's confirmation, oldest first. */
    private final Set<Acceptance> answered = new LinkedHashSet<>();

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

    /** Returns whether a request from an address may begin. At the limit, that takes the eviction of another. */
    boolean makeRoomFor(int address) {
        if (acceptances.size() < guards.limit(Limit.HANDSHAKES)) {
            return true;
        }
        Acceptance other = toEvict(acceptances.countFrom(address) + 1);
        if (other != null) {
            other.evict();
        }
        return other != null;
    }

    /** Returns the request to evict in favour of one that has already begun, or null. */
    @Nullable
    Acceptance toEvictFor(Acceptance newcomer) {
        return toEvict(acceptances.countFrom(newcomer.address));
    }

    /** Prefers one that is long unconfirmed. Otherwise only an address with more than the newcomer's loses one. */
    private @Nullable Acceptance toEvict(int newcomerCount) {
        return answered.stream()
                .findFirst()
                .filter(oldest -> scheduler.now() - oldest.answeredAt >= UNCONFIRMED_NANOS)
                .orElseGet(() -> acceptances.toEvict(newcomerCount));
    }

    void begin(Acceptance acceptance) {
        acceptances.add(acceptance, acceptance.address);
    }

    void onAnswered(Acceptance acceptance) {
        acceptance.answeredAt = scheduler.now();
        answered.add(acceptance);
    }

    void end(Acceptance acceptance) {
        answered.remove(acceptance);
        acceptances.remove(acceptance);
    }
}
