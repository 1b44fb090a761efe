package io.jlnet.internal.host.checks;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.HostCause;
import io.jlnet.internal.cause.LockedMemory;
import io.jlnet.lnet.Net;
import org.jspecify.annotations.Nullable;

/** Checks a process's limits on locked memory and privileged ports. */
public final class LimitChecks {
    /** Enough for an interface's queues, first connections and staging slots, and one buffer of the largest message. */
    private static final long MIN_LOCKED_BYTES = 4 << 20;
    /** The default buffer pool is three quarters of this limit. */
    private static final long FULL_POOL_LOCKED_BYTES = 342 << 20;

    private LimitChecks() {}

    public static @Nullable Finding lockedMemory(Snapshot host, int interfaces) {
        long allowed = host.number("process/locked_memory", Long.MAX_VALUE);
        if (allowed < MIN_LOCKED_BYTES * interfaces) {
            return LockedMemory.tooLow(
                    subject(host) + " may lock too little memory for RDMA", MIN_LOCKED_BYTES * interfaces, allowed);
        }
        return allowed < FULL_POOL_LOCKED_BYTES * interfaces
                ? LockedMemory.tooLow(
                                subject(host) + " may lock too little memory for a buffer pool of the full size",
                                FULL_POOL_LOCKED_BYTES * interfaces,
                                allowed)
                        .as(Finding.Severity.WARNING)
                : null;
    }

    public static @Nullable Finding lowPort(Snapshot host, Net net) {
        if (mayListen(host, net)) {
            return null;
        }
        long port = portOf(host, net);
        String rule = net.isRdma()
                ? "RDMA ports below 1024 need root or CAP_NET_BIND_SERVICE on the host itself, and it has neither;"
                        + " root in a user namespace does not count, nor does ip_unprivileged_port_start"
                : "ports below " + lowestPort(host, net) + " need root or CAP_NET_BIND_SERVICE, and it has neither";
        return HostCause.NO_LOW_PORT
                .broken(
                        subject(host) + " may not listen on port " + port + ", so its interfaces are dial-only",
                        rule,
                        "run it as root or with AmbientCapabilities=CAP_NET_BIND_SERVICE under systemd"
                                + (net.isRdma() ? ", outside any user namespace" : "")
                                + "; or, for jlnet peers, give it a port of its own: jlnetctl lnet configure --port 9001")
                .as(Finding.Severity.WARNING);
    }

    static boolean mayListen(Snapshot host, Net net) {
        return portOf(host, net) >= lowestPort(host, net);
    }

    private static long lowestPort(Snapshot host, Net net) {
        long tcp = host.number("process/lowest_port", 0);
        // If a snapshot has only the limit for TCP, any limit above 0 shows that the capability is missing.
        return net.isRdma() ? host.number("process/lowest_rdma_port", tcp > 0 ? 1024 : 0) : tcp;
    }

    static long portOf(Snapshot host, Net net) {
        return host.number(
                net.type() == Net.TCP.type() ? "process/accept_port" : "process/service_port", Long.MAX_VALUE);
    }

    private static String subject(Snapshot host) {
        return host.has("node/pid") ? "the node (pid " + host.text("node/pid") + ")" : "this process";
    }
}
