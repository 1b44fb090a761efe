package io.jlnet.internal.protocol.status;

import io.jlnet.internal.protocol.policy.Route;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of one route.
 *
 * @param trouble why it is down, or null if it is up
 */
public record RouteStatus(
        Route route, boolean singleHop, @Nullable String trouble) {}
