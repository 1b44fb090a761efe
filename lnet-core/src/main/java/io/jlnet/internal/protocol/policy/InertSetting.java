package io.jlnet.internal.protocol.policy;

import java.util.Locale;

/** A setting of kernel LNet that changes nothing here. It is accepted, and always shown with one value. */
public enum InertSetting {
    NUMA_RANGE(0, "interfaces are not chosen by NUMA distance"),
    MAX_INTERFACES(200, "the limit is fixed"),
    ROUTER_SENSITIVITY(100, "a gateway in full health always comes first"),
    RESPONSE_TRACKING(3, "every response is tracked"),
    RECOVERY_LIMIT(0, "recovery has no time limit to set");

    public final int shown;
    public final String why;

    InertSetting(int shown, String why) {
        this.shown = shown;
        this.why = why;
    }

    /** Accepts only values that the kernel accepts too, so that a file tested here does not fail there. */
    public long check(long value) {
        long max = switch (this) {
            case RESPONSE_TRACKING -> 3;
            case ROUTER_SENSITIVITY -> 100;
            default -> Long.MAX_VALUE;
        };
        if (max != Long.MAX_VALUE && (value < 0 || value > max)) {
            throw new IllegalArgumentException(key() + " must be 0 to " + max + ", not " + value);
        }
        return value;
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
