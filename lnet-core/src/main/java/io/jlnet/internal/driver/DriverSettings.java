package io.jlnet.internal.driver;

import io.jlnet.lnet.Nid;
import java.time.Duration;
import java.util.function.Predicate;

/**
 * The node-wide settings that drivers heed.
 *
 * @param acceptPort the TCP port listened on and dialled
 * @param servicePort the RDMA port listened on and dialled
 * @param listen false for a node that only dials, whatever its privileges
 * @param acceptHighPorts whether a tcp listener on a low port takes connections from high ports too
 * @param allowed the peers that may connect or be dialled
 * @param timeout how long a handshake, or a message on a connection, may go without progress
 */
public record DriverSettings(
        int acceptPort,
        int servicePort,
        boolean listen,
        boolean acceptHighPorts,
        Predicate<Nid> allowed,
        Duration timeout) {
    public static final DriverSettings DEFAULTS =
            new DriverSettings(988, 987, true, false, nid -> true, Duration.ofSeconds(50));
}
