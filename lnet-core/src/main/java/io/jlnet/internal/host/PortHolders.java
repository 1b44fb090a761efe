package io.jlnet.internal.host;

import io.jlnet.internal.runtime.text.AddressText;
import io.jlnet.lnet.Nid;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds out who holds a NID or a TCP port, without trying to take it. */
record PortHolders(HostFiles files) {
    private static final String LISTENING = "0A";
    private static final int STATE = 3;
    private static final int UID = 7;
    private static final int INODE = 9;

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
        String owner = sockets("udp", NidLock.port(nid.net())).get(AddressText.of(nid.inetAddress()));
        return owner == null ? null : ofLock(nid) + ": " + owner;
    }

    static String ofLock(Nid nid) {
        return "another node on this host holds " + nid + " (its lock is UDP port " + NidLock.port(nid.net()) + ")";
    }

    /** A lock is a socket that is connected to itself. */
    List<InetAddress> addressesWithTcpLocks() {
        return Stream.of("udp", "udp6")
                .flatMap(table -> files.rows("proc/net/" + table).stream())
                .filter(row -> row.size() > INODE && row.get(1).equals(row.get(2)))
                .map(row -> row.get(1).split(":", 2))
                .filter(local -> NidLock.isTcpPort(Integer.parseInt(local[1], 16)))
                .flatMap(local -> Stream.ofNullable(Prefix.parse(ProcAddress.text(local[0]))))
                .map(Prefix::network)
                .toList();
    }

    /** Returns who listens on a TCP port, by address. */
    Map<String, String> listeners(int port) {
        return sockets("tcp", port);
    }

    private Map<String, String> sockets(String protocol, int port) {
        String local = String.format(Locale.ROOT, "([0-9A-F]{8}|[0-9A-F]{32}):%04X", port);
        Map<String, String> owners = new HashMap<>();
        for (String table : List.of(protocol, protocol + "6")) {
            for (List<String> row : files.rows("proc/net/" + table)) {
                if (row.size() > INODE
                        && row.get(1).matches(local)
                        && (protocol.equals("udp") || row.get(STATE).equals(LISTENING))) {
                    owners.put(ProcAddress.text(row.get(1).split(":", 2)[0]), ownerOf(row));
                }
            }
        }
        return owners;
    }

    private String ownerOf(List<String> socket) {
        String link = "socket:[" + socket.get(INODE) + "]";
        for (String pid : files.names("proc")) {
            String folder = "proc/" + pid + "/fd";
            if (pid.matches("[0-9]+")
                    && files.names(folder).stream()
                            .anyMatch(fd -> files.linkName(folder + "/" + fd).equals(link))) {
                return "pid " + pid + " (" + files.line("proc/" + pid + "/comm") + ")";
            }
        }
        boolean kernel = socket.get(UID).equals("0") && files.number("sys/module/ksocklnd/refcnt", 0) > 0;
        return (kernel ? "kernel LNet or " : "") + "a process of uid " + socket.get(UID);
    }
}
