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
        // Only versions without IPv6 NIDs listen on the wildcard address.
        boolean onWildcard = primary && !nid.isLarge() && (listensOn(new byte[4]) || listensOn(new byte[16]));
        boolean likely = tcp ? listensOn(nid.address()) || onWildcard : primary;
        return likely
                ? "kernel LNet may hold " + nid + ": " + driver + " is in use, and /" + NIS
                        + ", which would tell, cannot be read"
                : null;
    }

    private boolean listensOn(byte[] address) {
        long port = files.number("sys/module/lnet/parameters/accept_port", 988);
        StringBuilder local = new StringBuilder();
        for (ByteBuffer words = ByteBuffer.wrap(address).order(ByteOrder.nativeOrder()); words.hasRemaining(); ) {
            local.append(String.format(Locale.ROOT, "%08X", words.getInt()));
        }
        local.append(String.format(Locale.ROOT, ":%04X", port));
        return hasListener(address.length == 4 ? "proc/net/tcp" : "proc/net/tcp6", local.toString());
    }

    private boolean hasListener(String table, String local) {
        return files.rows(table).stream()
                .anyMatch(row ->
                        row.size() > 3 && row.get(1).equals(local) && row.get(3).equals(LISTENING));
    }
}
