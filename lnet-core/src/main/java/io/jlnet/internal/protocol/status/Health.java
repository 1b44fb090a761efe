package io.jlnet.internal.protocol.status;

import java.util.List;

/**
 * The health of an interface, local or remote, which is that of the best path through it.
 *
 * @param pings the recovery pings sent over its paths since each last had full health
 * @param secondsToPing until the next recovery ping, or 0 if none is scheduled
 */
public record Health(int value, long pings, long secondsToPing) {
    public static Health of(List<PathStatus> paths) {
        return new Health(
                paths.stream().mapToInt(PathStatus::health).max().orElse(PathStatus.MAX_HEALTH),
                paths.stream().mapToLong(PathStatus::pings).sum(),
                paths.stream()
                        .mapToLong(PathStatus::secondsToPing)
                        .filter(seconds -> seconds > 0)
                        .min()
                        .orElse(0));
    }

    public boolean isHealthy() {
        return value == PathStatus.MAX_HEALTH;
    }
}
