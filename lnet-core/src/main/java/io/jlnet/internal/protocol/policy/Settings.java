package io.jlnet.internal.protocol.policy;

import java.time.Duration;
import java.util.stream.Stream;

/** The value of each {@link Setting} on one node. Any thread may read them. */
@SuppressWarnings("EnumOrdinal") // The index never leaves this object.
public final class Settings {
    /** Replaced at each change. */
    private volatile long[] values =
            Stream.of(Setting.values()).mapToLong(each -> each.byDefault).toArray();

    /** Only for settings whose range fits in an int. */
    public int get(Setting setting) {
        return Math.toIntExact(getLong(setting));
    }

    public long getLong(Setting setting) {
        return values[setting.ordinal()];
    }

    public boolean isOn(Setting setting) {
        return get(setting) != 0;
    }

    public Duration seconds(Setting setting) {
        return Duration.ofSeconds(get(setting));
    }

    /** Returns whether the value changed. */
    public synchronized boolean set(Setting setting, long value) {
        long before = getLong(setting);
        long[] changed = values.clone();
        changed[setting.ordinal()] = setting.check(value);
        values = changed;
        return before != value;
    }
}
