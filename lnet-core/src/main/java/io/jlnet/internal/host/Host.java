package io.jlnet.internal.host;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The machine, as far as a node needs to know it. Its methods may block. */
public interface Host {
    /**
     * Finds the interface and the NID for a configuration, changing nothing. As in kernel LNet, the interface must be
     * administratively up, but needs no carrier.
     */
    HostInterface resolve(NetConfig config) throws LnetException;

    /** Returns a view of this host in which tcp prefers an interface's IPv6 address to its IPv4 one. */
    default Host preferringIpv6() {
        return this;
    }

    /**
     * Returns, as NIDs, the addresses that a net can use on interfaces that are administratively up, with or without a
     * carrier. The preferred ones come first.
     */
    default List<HostInterface> addresses(Net net) throws LnetException {
        return List.of();
    }

    /** Throws if the interface is now gone, down, or without a carrier or the address. Cheap when all is well. */
    default void check(HostInterface chosen) throws LnetException {}

    /** Returns whether {@link #check} passes. */
    default boolean isReady(HostInterface chosen) {
        try {
            check(chosen);
            return true;
        } catch (LnetException e) {
            return false;
        }
    }

    /** Returns null unless another interface is on the subnet of this address. */
    default @Nullable SharedSubnet sharedSubnet(HostInterface chosen) throws LnetException {
        return null;
    }

    default boolean isBond(HostInterface chosen) {
        return false;
    }

    /** Returns whether the host has an hfi or qib device, for which Lustre's packages tune ko2iblnd differently. */
    default boolean hasOmniPath() {
        return false;
    }

    /** Reads the facts that the host checks need. */
    default Snapshot snapshot() throws LnetException {
        return new Snapshot(Map.of());
    }

    /** Throws if the RDMA device behind an interface has a node GUID of zero. Cheap if no device has. */
    default void checkNodeGuid(HostInterface chosen) throws LnetException {}

    /** Returns who listens on a TCP port at an interface's address, or null. */
    default @Nullable Finding listener(HostInterface chosen, int port) {
        return null;
    }

    /** Locks a NID for one node. Throws if another node or kernel LNet holds it. */
    Claim claim(HostInterface chosen) throws LnetException;

    /**
     * Locks a NID for a node whose net has this port. A client that uses the NID is asked to let go. A node that listens
     * is refused only by kernel LNet and by another node, and as root not by an unprivileged user's.
     */
    default Claim claim(HostInterface chosen, int port, boolean listens) throws LnetException {
        return claim(chosen);
    }

    /** Locks a plain NID for a client that dials this port. The reason is {@code BUSY} while another client has it. */
    default Claim borrow(HostInterface chosen, int port) throws LnetException {
        return claim(chosen);
    }

    /** Returns the plain NID, on a peer's net, of the address that this host would send to it from. */
    default Nid sourceFor(Nid peer) throws LnetException {
        throw new LnetException(Reason.NO_ROUTE, "this host has no route to " + peer);
    }

    /** Returns the addresses of a host name; none if it is unknown. */
    default List<InetAddress> addressesOf(String name) {
        return List.of();
    }

    /** Returns whether this process has the privilege to listen on a TCP port. */
    default boolean mayListen(int port) {
        return true;
    }

    /** Returns a TCP port that is free on every address now. */
    default int freePort() throws LnetException {
        return ThreadLocalRandom.current().nextInt(32_768, 61_000);
    }

    /** Returns how many bytes this process may pin; {@link Long#MAX_VALUE} if there is no limit. */
    long lockedMemoryLimit();

    /** Returns the size of a page, which is the unit that memory is pinned in. */
    default int pageSize() {
        return 4096;
    }

    /** A NID that is held until this is closed or the process ends. */
    interface Claim {
        /** Call this every second. Names a node to which the holder must leave the NID, or returns null. */
        default @Nullable String renew() {
            return null;
        }

        void close();
    }
}
