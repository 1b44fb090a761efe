package io.jlnet.internal.host;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import org.jspecify.annotations.Nullable;

/** Looks for the kernel's own LNet on a NID. */
record KernelLnet(HostFiles files) {
    private static final String NIS = "sys/kernel/debug/lnet/nis";

    /**
     * Returns the evidence that the kernel holds a NID, or null if there is none.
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

    /** Makes a claim give way when the kernel takes its NID. The kernel asks nobody, and each would evict the other. */
    Host.Claim givingWay(Host.Claim claim, Nid nid, boolean primary) {
        return new Host.Claim() {
            @Override
            public @Nullable String renew() {
                String requester = claim.renew();
                return requester != null ? requester : evidence(nid, primary);
            }

            @Override
            public void close() {
                claim.close();
            }
        };
    }

    private boolean listensOn(byte[] address) {
        long port = files.number("sys/module/lnet/parameters/accept_port", 988);
        return ProcSocket.tcpListeners(files, port).anyMatch(socket -> socket.isBoundTo(address));
    }
}
