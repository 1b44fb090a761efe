package io.jlnet.internal.host;

import java.util.List;

/** This process's capabilities and resource limits. */
record ProcessLimits(HostFiles files) {
    private static final int CAP_NET_BIND_SERVICE = 10;
    private static final int CAP_NET_ADMIN = 12;
    private static final int CAP_IPC_LOCK = 14;

    /** Returns how many bytes it may pin; {@link Long#MAX_VALUE} if there is no limit. */
    long lockedMemory() {
        if (hasInInitialNamespace(CAP_IPC_LOCK)) {
            return Long.MAX_VALUE;
        }
        for (List<String> row : files.rows("proc/self/limits")) {
            if (String.join(" ", row).matches("Max locked memory [0-9]{1,18} .*")) {
                return Long.parseLong(row.get(3));
            }
        }
        return Long.MAX_VALUE;
    }

    /** Returns the effective user id, or "" if it is unknown. */
    String uid() {
        return files.rows("proc/self/status").stream()
                .filter(row -> row.size() > 2 && row.get(0).equals("Uid:"))
                .map(row -> row.get(2))
                .findFirst()
                .orElse("");
    }

    /** Returns whether another process has CAP_NET_BIND_SERVICE in our user namespace. */
    boolean mayBindLowPorts(String pid) {
        return has(pid, CAP_NET_BIND_SERVICE)
                && files.linkName("proc/" + pid + "/ns/user").equals(files.linkName("proc/self/ns/user"));
    }

    boolean mayChangeRoutes() {
        return has(CAP_NET_ADMIN);
    }

    /** Returns the lowest TCP port that it may bind. */
    long lowestPort() {
        return has(CAP_NET_BIND_SERVICE) ? 0 : files.number("proc/sys/net/ipv4/ip_unprivileged_port_start", 1024);
    }

    /** Returns the lowest RDMA port that it may bind. rdma_cm ignores ip_unprivileged_port_start. */
    long lowestRdmaPort() {
        return hasInInitialNamespace(CAP_NET_BIND_SERVICE) ? 0 : 1024;
    }

    /** RDMA checks capabilities in the initial user namespace, which is the one that maps every uid. */
    private boolean hasInInitialNamespace(int capability) {
        List<List<String>> uids = files.rows("proc/self/uid_map");
        return (uids.isEmpty() || uids.get(0).equals(List.of("0", "0", "4294967295"))) && has(capability);
    }

    private boolean has(int capability) {
        return has("self", capability);
    }

    private boolean has(String pid, int capability) {
        return files.rows("proc/" + pid + "/status").stream()
                .anyMatch(row -> row.get(0).equals("CapEff:")
                        && (Long.parseUnsignedLong(row.get(1), 16) >> capability & 1) != 0);
    }
}
