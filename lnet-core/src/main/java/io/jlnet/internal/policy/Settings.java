package io.jlnet.internal.policy;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.Stream;

/** The value of each {@link Setting} on one node. Any thread may read them. */
@SuppressWarnings("EnumOrdinal") // The index never leaves this object.
public final class Settings {
    private final AtomicIntegerArray values = new AtomicIntegerArray(
            Stream.of(Setting.values()).mapToInt(each -> each.byDefault).toArray());

    public int get(Setting setting) {
        return values.get(setting.ordinal());
    }

    public boolean isOn(Setting setting) {
        return get(setting) != 0;
    }

    public Duration seconds(Setting setting) {
        return Duration.ofSeconds(get(setting));
    }

    /** Returns whether that is a change. */
    public boolean set(Setting setting, int value) {
        return values.getAndSet(setting.ordinal(), setting.check(value)) != value;
    }
}
