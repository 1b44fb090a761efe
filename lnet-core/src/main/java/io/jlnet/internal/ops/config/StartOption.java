package io.jlnet.internal.ops.config;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.DriverSettings.Accept;
import io.jlnet.lnet.NidList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** A port or access setting. It cannot change while the node has a net. */
public enum StartOption {
    ACCEPT_PORT,
    SERVICE_PORT,
    PORT,
    ACCEPT,
    REQUIRE_PRIVILEGED_PORT,
    ALLOW;

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns its name among the options of {@code lnet configure}. */
    public String flag() {
        return key().replace('_', '-');
    }

    /** Returns a number or a text, as it is printed. May block to look up host names. */
    public Object read(Value value) {
        return switch (this) {
            case ACCEPT_PORT, SERVICE_PORT, PORT -> {
                int least = this == PORT ? 0 : 1;
                if (value.number() < least || value.number() > 0xffff) {
                    throw value.location().error(value.key() + " must be " + least + " to 65535, not " + value.text());
                }
                yield value.number();
            }
            case ACCEPT -> {
                if (!List.of("secure", "all", "none").contains(value.word())) {
                    throw value.location().error("accept is secure, all or none, not '" + value.text() + "'");
                }
                yield value.word();
            }
            case REQUIRE_PRIVILEGED_PORT -> value.number() == 0 ? 0 : 1;
            case ALLOW -> allowList(value).toString();
        };
    }

    /** Returns the current value, as it is printed. */
    public Object of(DriverSettings drivers) {
        return switch (this) {
            case ACCEPT_PORT -> drivers.acceptPort();
            case SERVICE_PORT -> drivers.servicePort();
            case PORT -> drivers.port() == DriverSettings.NO_PORT ? "none" : drivers.port();
            case ACCEPT -> !drivers.listen() ? "none" : drivers.acceptHighPorts() ? "all" : "secure";
            case REQUIRE_PRIVILEGED_PORT -> drivers.requirePrivilegedPort() ? 1 : 0;
            case ALLOW -> drivers.allowed().toString();
        };
    }

    /** Returns whether a value equals the current one. The order of an allow-list does not matter. */
    public boolean holds(Value value, DriverSettings drivers) {
        boolean anyPort = this == PORT && read(value).equals(0) && drivers.port() != DriverSettings.NO_PORT;
        return anyPort || words(read(value)).equals(words(of(drivers)));
    }

    private static Set<String> words(Object value) {
        return new TreeSet<>(List.of(value.toString().split(" ")));
    }

    public boolean isDefaultIn(DriverSettings drivers) {
        return this == ACCEPT ? drivers.accept() == Accept.BY_PORT : of(drivers).equals(of(DriverSettings.DEFAULTS));
    }

    public DriverSettings set(DriverSettings old, Value value) {
        return new DriverSettings(
                this == ACCEPT_PORT ? (int) read(value) : old.acceptPort(),
                this == SERVICE_PORT ? (int) read(value) : old.servicePort(),
                this == ACCEPT ? accept(value) : old.accept(),
                this == REQUIRE_PRIVILEGED_PORT ? read(value).equals(1) : old.requirePrivilegedPort(),
                this == ALLOW ? allowList(value) : old.allowed(),
                old.timeout(),
                this == PORT ? (int) read(value) : old.port(),
                old.clientIfDialOnly());
    }

    private Accept accept(Value value) {
        return isImplied(value)
                ? Accept.SECURE_ON_ACCEPT_PORT
                : Accept.valueOf(read(value).toString().toUpperCase(Locale.ROOT));
    }

    private static DriverSettings.AllowList allowList(Value value) {
        return value.parse(text -> new DriverSettings.AllowList(NidList.resolve(text)));
    }

    public Value value(Object text) {
        return new Value(FileLocation.NONE, key(), text.toString());
    }

    /** Returns whether this is the {@code secure} that the lnet module's {@code accept_port} implies. */
    public boolean isImplied(Value value) {
        return this == ACCEPT && value.key().equals(ACCEPT_PORT.key());
    }

    /** Takes each option from the first source that states it. An implied {@code secure} goes with its port. */
    public static Map<StartOption, Value> merge(List<Map<StartOption, Value>> sources) {
        Map<StartOption, Value> merged = new EnumMap<>(StartOption.class);
        for (Map<StartOption, Value> source : sources) {
            source.forEach((option, value) -> {
                if (!option.isImplied(value)) {
                    merged.putIfAbsent(option, value);
                }
            });
        }
        sources.stream()
                .filter(source -> source.containsKey(ACCEPT_PORT))
                .findFirst()
                .map(source -> source.get(ACCEPT))
                .ifPresent(implied -> merged.putIfAbsent(ACCEPT, implied));
        return merged;
    }
}
