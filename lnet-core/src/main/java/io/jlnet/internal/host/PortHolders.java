package io.jlnet.internal.host;

import io.jlnet.lnet.Nid;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds out who holds a NID or a TCP port, without trying to take it. */
record PortHolders(HostFiles files) {

    /**
     * Says who would keep a plain node on this port from having a NID, or returns null.
     *
     * @param primary whether the address is its interface's first
     */
    @Nullable
    String of(Nid nid, boolean primary, int port) {
        String kernel = new KernelLnet(files).evidence(nid, primary);
        if (kernel != null) {
            return kernel;
        }
        return new LockTable(files, nid, port).obstacle(port >= new ProcessLimits(files).lowestPort());
    }

    /** A node's lock, and its request for one, are both connected to the lock's port. */
    List<InetAddress> addressesWithTcpLocks() {
        return ProcSocket.udp(files)
                .filter(socket -> NidLock.isTcpPort(socket.ownRemotePort()))
                .flatMap(socket -> Stream.ofNullable(Prefix.parse(socket.address())))
                .map(Prefix::network)
                .toList();
    }

    /** Returns who listens on a TCP port, by address. */
    Map<String, String> listeners(int port) {
        return ownersByAddress(ProcSocket.tcpListeners(files, port));
    }

    private Map<String, String> ownersByAddress(Stream<ProcSocket> sockets) {
        Map<String, String> owners = new HashMap<>();
        sockets.forEach(socket -> owners.put(socket.address(), ownerOf(socket)));
        return owners;
    }

    boolean mayBindLowPorts(ProcSocket socket) {
        String pid = pidOf(socket);
        return pid != null && new ProcessLimits(files).mayBindLowPorts(pid);
    }

    private @Nullable String pidOf(ProcSocket socket) {
        String link = "socket:[" + socket.inode() + "]";
        for (String pid : files.names("proc")) {
            String folder = "proc/" + pid + "/fd";
            if (pid.matches("[0-9]+")
                    && files.names(folder).stream()
                            .anyMatch(fd -> files.linkName(folder + "/" + fd).equals(link))) {
                return pid;
            }
        }
        return null;
    }

    String ownerOf(ProcSocket socket) {
        String pid = pidOf(socket);
        if (pid != null) {
            return "pid " + pid + " (" + files.line("proc/" + pid + "/comm") + ")";
        }
        boolean kernel = socket.uid().equals("0") && files.number("sys/module/ksocklnd/refcnt", 0) > 0;
        return (kernel ? "kernel LNet or " : "") + "a process of uid " + socket.uid();
    }
}
