package io.jlnet.internal.protocol.status;

import io.jlnet.internal.driver.LinkSettings;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A snapshot of one local interface. That of {@code 0@lo} has an empty interface name. */
public record InterfaceStatus(
        LinkSettings settings,
        boolean up,
        @Nullable String dialOnlyReason,
        CreditStatus credits,
        Statistics statistics,
        Map<String, Object> driverTunables) {}
