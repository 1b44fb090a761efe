package io.jlnet.internal.driver;

import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import java.time.Duration;
import java.util.function.Predicate;

/**
 * The node-wide settings that apply to drivers.
 *
 * @param acceptPort the TCP port listened on and dialled
 * @param servicePort the RDMA port listened on and dialled
 * @param requirePrivilegedPort whether an o2ib listener takes only source ports below 1024
 * @param allowed the peers that may connect or be dialled
 * @param timeout how long a handshake, or a message on a connection, may go without progress, unless {@link
 *     LinkHost#timeoutNanos} says otherwise
 * @param port the port that the node's NIDs have, and that both drivers listen on; 0 for any, or {@link #NO_PORT}
 * @param clientIfDialOnly whether a node that does not listen takes a client id, rather than its addresses' plain NIDs
 */
public record DriverSettings(
        int acceptPort,
        int servicePort,
        Accept accept,
        boolean requirePrivilegedPort,
        Predicate<Nid> allowed,
        Duration timeout,
        int port,
        boolean clientIfDialOnly) {

    public static final int NO_PORT = -1;
    public static final int FIRST_HIGH_PORT = 1024;
    public static final DriverSettings DEFAULTS = new DriverSettings(
            988, 987, Accept.BY_PORT, false, new AllowList(NidList.parse("*")), Duration.ofSeconds(50));

    /** The lnet module's {@code accept}. */
    public enum Accept {
        /** Not stated: secure on a low port, and all on a high one, which is for nodes without privilege. */
        BY_PORT,
        /** A tcp listener takes only source ports below 1024. */
        SECURE,
        /** What the lnet module's {@code accept_port} implies. It says nothing of a node's own port. */
        SECURE_ON_ACCEPT_PORT,
        ALL,
        /** Neither driver listens. */
        NONE
    }

    /** An allow-list that prints as it was written. */
    public record AllowList(NidList nids) implements Predicate<Nid> {
        public AllowList {
            for (String item : nids.toString().split(" ", -1)) {
                // An IPv6 address has two colons or more.
                int colon = item.indexOf(':');
                if (colon >= 0 && (colon == item.lastIndexOf(':') || item.contains("]:"))) {
                    throw new IllegalArgumentException(
                            "an allow-list judges addresses, since a peer chooses its own port; leave the port out of '"
                                    + item + "'");
                }
            }
        }

        @Override
        public boolean test(Nid nid) {
            return nids.contains(nid);
        }

        @Override
        public String toString() {
            return nids.toString();
        }
    }

    /** For a node with plain NIDs. */
    public DriverSettings(
            int acceptPort,
            int servicePort,
            Accept accept,
            boolean requirePrivilegedPort,
            Predicate<Nid> allowed,
            Duration timeout) {
        this(acceptPort, servicePort, accept, requirePrivilegedPort, allowed, timeout, NO_PORT, false);
    }

    /** Returns the port at which a NID listens, be it this node's or a peer's. */
    public int portOf(Nid nid) {
        return nid.port() >= 0 ? nid.port() : nid.net().isRdma() ? servicePort : acceptPort;
    }

    /** Returns false for a node that only dials, whatever its privileges. */
    public boolean listen() {
        return accept != Accept.NONE;
    }

    /** Returns whether a tcp listener takes connections from ports above 1023. */
    public boolean acceptHighPorts() {
        return acceptsHighPortsOn(port == NO_PORT ? acceptPort : port);
    }

    public boolean acceptsHighPortsOn(int listened) {
        boolean byPort = accept == Accept.BY_PORT
                || (accept == Accept.SECURE_ON_ACCEPT_PORT && (port != NO_PORT || listened != acceptPort));
        return accept == Accept.ALL || (byPort && (listened == 0 || listened >= FIRST_HIGH_PORT));
    }

    public DriverSettings withPort(int own) {
        return new DriverSettings(
                acceptPort, servicePort, accept, requirePrivilegedPort, allowed, timeout, own, clientIfDialOnly);
    }
}
