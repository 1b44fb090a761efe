package io.jlnet.internal.protocol.policy;

import static java.util.Objects.requireNonNull;

import io.jlnet.lnet.Limit;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A node-wide number that can change while the node runs, under the name that lnetctl or the lnet module gives it. */
public enum Setting {
    DISCOVERY(1, 0, 1),
    DROP_ASYM_ROUTE(0, 0, 1),
    RETRY_COUNT(2, 0, 100),
    TRANSACTION_TIMEOUT(50, 1, 86_400),
    HEALTH_SENSITIVITY(100, 0, 1000),
    RECOVERY_INTERVAL(1, 1, 900),
    /** The longest time between two pings of a failed path, in seconds. */
    MAX_RECOVERY_PING_INTERVAL(900, 1, Integer.MAX_VALUE),
    /** How long a busy path may be silent while its peer answers on another; 0 is for ever. */
    FAILOVER_MS(2000, 0, 3_600_000),
    ALIVE_ROUTER_CHECK_INTERVAL(60, 1, 86_400),
    ROUTER_PING_TIMEOUT(5, 1, 3600),
    AVOID_ASYM_ROUTER_FAILURE(1, 0, 1),
    CHECK_ROUTERS_BEFORE_USE(0, 0, 1),
    ROUTING(0, 0, 1),
    TINY_BUFFERS(2048, 1, 1 << 20),
    SMALL_BUFFERS(16_384, 1, 1 << 20),
    /** Fewer than the kernel's 1024, since they come out of the pool that the application uses too. */
    LARGE_BUFFERS(128, 1, 1 << 20),
    /** Seconds that a tcp connection may go without progress; 0 for the node's transport timeout. */
    SOCK_TIMEOUT(0, 0, 86_400),
    /** The same for o2ib. */
    O2IB_TIMEOUT(0, 0, 86_400),
    MAX_CONNECTIONS(Limit.CONNECTIONS, 1, 1 << 30),
    MAX_HANDSHAKES(Limit.HANDSHAKES, 1, 1 << 30),
    MAX_PEERS(Limit.PEERS, 1, 1 << 30),
    MAX_NIDS_PER_PEER(Limit.NIDS_PER_PEER, 1, Limit.NIDS_PER_PEER.byDefault()),
    MAX_QUEUED_MESSAGES(Limit.QUEUED_MESSAGES, 1, 1 << 30),
    MAX_DEFERRED_MESSAGES(Limit.DEFERRED_MESSAGES, 1, 1 << 30),
    MAX_PINNED_BYTES(Limit.PINNED_BYTES, 1 << 20, 1L << 50);

    private static final Map<Limit, Setting> OF_LIMIT = new EnumMap<>(Limit.class);

    static {
        for (Limit limit : Limit.values()) {
            OF_LIMIT.put(limit, valueOf("MAX_" + limit.name()));
        }
    }

    public final long byDefault;
    public final long min;
    public final long max;

    Setting(long byDefault, long min, long max) {
        this.byDefault = byDefault;
        this.min = min;
        this.max = max;
    }

    Setting(Limit limit, long min, long max) {
        this(limit.byDefault(), min, max);
    }

    public static Setting of(Limit limit) {
        return requireNonNull(OF_LIMIT.get(limit));
    }

    public static Set<Setting> limits() {
        return EnumSet.copyOf(OF_LIMIT.values());
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public long check(long value) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(key() + " must be " + min + " to " + max + ", not " + value);
        }
        return value;
    }
}
