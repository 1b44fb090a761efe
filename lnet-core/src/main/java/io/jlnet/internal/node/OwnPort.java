package io.jlnet.internal.node;

import io.jlnet.internal.cause.HostCause;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.protocol.wire.ClientNids;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a node's NIDs are plain, or have a port or a client id. Its first interface settles that for all, so
 * a NID list need not repeat it. Under the lock of {@link Nets}.
 */
final class OwnPort {

    private final Host host;
    private final LongSupplier secret;

    /** The port that was picked for port 0. It is kept while the node has no net, since peers may know it. */
    private int picked;

    OwnPort(Host host, LongSupplier secret) {
        this.host = host;
        this.secret = secret;
    }

    /** Returns the NID of a new interface, given one that the node has already, if any. */
    Nid nidFor(Nid address, NetConfig config, DriverSettings settings, @Nullable Nid existing) throws LnetException {
        int port = wantedPort(config, settings);
        if (existing != null) {
            if (port > 0 ? port != existing.port() : port == 0 && existing.port() < 0) {
                throw new LnetException(
                        Reason.BAD_ARGUMENT, "all NIDs of a node have one port or none, and this one has " + existing);
            }
            return address.withPortOf(existing);
        }
        if (port >= 0) {
            requireListening(port, settings);
            picked = port == 0 && picked == 0 ? host.freePort() : picked;
            return address.withPort(port == 0 ? picked : port);
        }
        boolean listens = settings.listen()
                && (host.mayListen(settings.acceptPort())
                        || (address.net().isRdma() && settings.servicePort() >= DriverSettings.FIRST_HIGH_PORT));
        return listens || !settings.clientIfDialOnly() ? address : ClientNids.of(address, secret.getAsLong());
    }

    /** Returns whether the next attempt will have another port, after one that was picked has turned out to be taken. */
    boolean pickAgain(NetConfig config, DriverSettings settings) {
        picked = 0;
        return wantedPort(config, settings) == 0;
    }

    private static int wantedPort(NetConfig config, DriverSettings settings) {
        Nid named = config.nid();
        return named != null && named.port() >= 0 ? named.port() : settings.port();
    }

    private void requireListening(int port, DriverSettings settings) throws LnetException {
        boolean high = port == 0 || port >= DriverSettings.FIRST_HIGH_PORT;
        if (!settings.listen()) {
            throw new LnetException(Reason.BAD_ARGUMENT, "a node that only dials cannot have a port");
        }
        if (high && settings.accept() == DriverSettings.Accept.SECURE) {
            throw new LnetException(
                    Reason.BAD_ARGUMENT,
                    "accept=secure needs a port below 1024: peers dial a NID with a high port from a high port");
        }
        if (!high && !host.mayListen(port)) {
            throw HostCause.NO_LOW_PORT
                    .broken(
                            "this process may not listen on port " + port,
                            "it is below 1024",
                            "choose a higher port, or run as root or with CAP_NET_BIND_SERVICE")
                    .toException();
        }
    }
}
