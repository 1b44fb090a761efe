package io.jlnet.internal.host;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Looks for the kernel's own LNet on a NID. */
record KernelLnet(HostFiles files) {
    private static final String NIS = "sys/kernel/debug/lnet/nis";
    private static final String LISTENING = "0A";

    /**
     * Returns why the kernel is taken to hold a NID, or null if it does not.
     *
     * @param primary whether the address is its interface's first, which is the one that the kernel takes
     */
    @Nullable
    String evidence(Nid nid, boolean primary) {
        if (files.linesOrNull(NIS) != null) {
            boolean listed = files.rows(NIS).stream().anyMatch(row -> row.get(0).equals(nid.toString()));
            return listed ? "kernel LNet holds " + nid : null;
        }
        boolean tcp = nid.net().type() == Net.TCP.type();
        String driver = tcp ? "ksocklnd" : "ko2iblnd";
        // A driver holds a reference to its module while it has an interface. The kernel never uses loopback.
        if (files.number("sys/module/" + driver + "/refcnt", 0) == 0
                || nid.inetAddress().isLoopbackAddress()) {
            return null;
        }
        boolean likely = tcp ? listensOn(nid.address()) || (primary && listensOn(new byte[4])) : primary;
        return likely
                ? "kernel LNet may hold " + nid + ": " + driver + " is in use, and /" + NIS
                        + ", which would tell, cannot be read"
                : null;
    }

    private boolean listensOn(byte[] address) {
        long port = files.number("sys/module/lnet/parameters/accept_port", 988);
        int word = ByteBuffer.wrap(address).order(ByteOrder.nativeOrder()).getInt();
        String local = String.format(Locale.ROOT, "%08X:%04X", word, port);
        return hasListener("proc/net/tcp", local)
                || (word == 0 && hasListener("proc/net/tcp6", "0".repeat(24) + local));
    }

    private boolean hasListener(String table, String local) {
        return files.rows(table).stream()
                .anyMatch(row ->
                        row.size() > 3 && row.get(1).equals(local) && row.get(3).equals(LISTENING));
    }
}
