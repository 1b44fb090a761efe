package io.jlnet.internal.host;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One socket of this network namespace, from /proc/net/tcp, udp, tcp6 or udp6.
 *
 * @param ownRemotePort the port of its own address that it is connected to, or 0
 */
record ProcSocket(String hexAddress, int port, int ownRemotePort, boolean listening, String uid, String inode) {
    private static final Pattern ENDPOINT = Pattern.compile("([0-9A-F]{8}|[0-9A-F]{32}):([0-9A-F]{4})");
    private static final String TCP_LISTEN = "0A";

    // The columns.
    private static final int LOCAL = 1;
    private static final int REMOTE = 2;
    private static final int STATE = 3;
    private static final int UID = 7;
    private static final int INODE = 9;

    static Stream<ProcSocket> tcpListeners(HostFiles files, long port) {
        return read(files, "tcp").filter(socket -> socket.listening && socket.port == port);
    }

    static Stream<ProcSocket> udp(HostFiles files) {
        return read(files, "udp");
    }

    private static Stream<ProcSocket> read(HostFiles files, String protocol) {
        return Stream.of(protocol, protocol + "6")
                .flatMap(table -> files.rows("proc/net/" + table).stream())
                .flatMap(row -> Stream.ofNullable(parse(row)));
    }

    private static @Nullable ProcSocket parse(List<String> row) {
        Matcher local = ENDPOINT.matcher(row.size() > INODE ? row.get(LOCAL) : "");
        if (!local.matches()) {
            return null;
        }
        Matcher remote = ENDPOINT.matcher(row.get(REMOTE));
        return new ProcSocket(
                local.group(1),
                Integer.parseInt(local.group(2), 16),
                remote.matches() && remote.group(1).equals(local.group(1)) ? Integer.parseInt(remote.group(2), 16) : 0,
                row.get(STATE).equals(TCP_LISTEN),
                row.get(UID),
                row.get(INODE));
    }

    /** Returns the local address, or {@code *} for the wildcard. */
    String address() {
        return ProcAddress.text(hexAddress);
    }

    /** Compares the bytes, so an IPv4 address does not equal its IPv6-mapped form. */
    boolean isBoundTo(byte[] address) {
        return Arrays.equals(ProcAddress.bytes(hexAddress), address);
    }
}
