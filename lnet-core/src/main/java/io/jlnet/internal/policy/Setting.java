package io.jlnet.internal.policy;

import java.util.Locale;

/** A node-wide number that can change while the node runs, under the name that lnetctl or the lnet module gives it. */
public enum Setting {
    DISCOVERY(1, 0, 1),
    DROP_ASYM_ROUTE(0, 0, 1),
    RETRY_COUNT(2, 0, 100),
    TRANSACTION_TIMEOUT(50, 1, 86_400),
    HEALTH_SENSITIVITY(100, 0, 1000),
    RECOVERY_INTERVAL(1, 1, 900),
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
    LARGE_BUFFERS(128, 1, 1 << 20);

    public final int byDefault;
    public final int least;
    public final int most;

    Setting(int byDefault, int least, int most) {
        this.byDefault = byDefault;
        this.least = least;
        this.most = most;
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public int check(long value) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(key() + " must be " + least + " to " + most + ", not " + value);
        }
        return (int) value;
    }
}
