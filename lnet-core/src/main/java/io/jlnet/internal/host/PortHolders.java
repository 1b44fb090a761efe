package io.jlnet.internal.host;

import io.jlnet.internal.runtime.text.AddressText;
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
     * Says who holds a NID, or returns null.
     *
     * @param primary whether the address is its interface's first
     */
    @Nullable
    String of(Nid nid, boolean primary) {
        String kernel = new KernelLnet(files).evidence(nid, primary);
        if (kernel != null) {
            return kernel;
        }
        Stream<ProcSocket> locks = ProcSocket.udp(files).filter(socket -> socket.port() == NidLock.port(nid.net()));
        String owner = ownersByAddress(locks).get(AddressText.of(nid.inetAddress()));
        return owner == null ? null : ofLock(nid) + ": " + owner;
    }

    static String ofLock(Nid nid) {
        return "another node on this host holds " + nid + " (its lock is UDP port " + NidLock.port(nid.net()) + ")";
    }

    /** A lock is a socket that is connected to itself. */
    List<InetAddress> addressesWithTcpLocks() {
        return ProcSocket.udp(files)
                .filter(socket -> socket.connectedToItself() && NidLock.isTcpPort(socket.port()))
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

    private String ownerOf(ProcSocket socket) {
        String link = "socket:[" + socket.inode() + "]";
        for (String pid : files.names("proc")) {
            String folder = "proc/" + pid + "/fd";
            if (pid.matches("[0-9]+")
                    && files.names(folder).stream()
                            .anyMatch(fd -> files.linkName(folder + "/" + fd).equals(link))) {
                return "pid " + pid + " (" + files.line("proc/" + pid + "/comm") + ")";
            }
        }
        boolean kernel = socket.uid().equals("0") && files.number("sys/module/ksocklnd/refcnt", 0) > 0;
        return (kernel ? "kernel LNet or " : "") + "a process of uid " + socket.uid();
    }
}
