package io.jlnet.internal.config;

import io.jlnet.internal.driver.DriverSettings;
import java.util.List;
import java.util.Locale;

/** A setting that a node has for life. */
public enum StartOption {
    ACCEPT_PORT,
    SERVICE_PORT,
    ACCEPT;

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns its name among the options of {@code lnet configure}. */
    public String flag() {
        return key().replace('_', '-');
    }

    /** Returns a port, or a word. */
    public Object read(Value value) {
        if (this == ACCEPT) {
            if (!List.of("secure", "all", "none").contains(value.word())) {
                throw value.place().flaw("accept is secure, all or none, not '" + value.text() + "'");
            }
            return value.word();
        }
        if (value.number() < 1 || value.number() > 0xffff) {
            throw value.place().flaw(value.key() + " must be 1 to 65535, not " + value.text());
        }
        return value.number();
    }

    public Object of(DriverSettings drivers) {
        return switch (this) {
            case ACCEPT_PORT -> drivers.acceptPort();
            case SERVICE_PORT -> drivers.servicePort();
            case ACCEPT -> !drivers.listen() ? "none" : drivers.acceptHighPorts() ? "all" : "secure";
        };
    }
}
