package io.jlnet.internal.policy;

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

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
