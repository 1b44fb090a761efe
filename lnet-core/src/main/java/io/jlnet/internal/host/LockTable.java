package io.jlnet.internal.host;

import io.jlnet.internal.runtime.text.AddressText;
import io.jlnet.lnet.Nid;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who holds and who requests one NID's {@link NidLock}, as /proc/net shows it at one moment. */
final class LockTable {
    enum Holder {
        NONE,
        /** The socket is connected to itself. */
        NODE,
        /** The socket is connected to {@link NidLock#CLIENT_REMOTE_PORT}. */
        CLIENT,
        OTHER_PROGRAM
    }

    private static final String ROOT = "0";

    private final HostFiles files;
    private final Nid nid;
    private final String address;
    private final int lockPort;
    private final int port;
    private final List<ProcSocket> sockets;
    private final @Nullable ProcSocket lock;

    /** The port is the one at which this process dials plain NIDs of that net, and listens if it does. */
    LockTable(HostFiles files, Nid nid, int port) {
        this.files = files;
        this.nid = nid;
        this.port = port;
        this.address = AddressText.of(nid.inetAddress());
        this.lockPort = NidLock.port(nid.net());
        this.sockets = ProcSocket.udp(files)
                .filter(socket -> socket.port() == lockPort || socket.ownRemotePort() == lockPort)
                .filter(this::coversAddress)
                .toList();
        this.lock = sockets.stream()
                .filter(socket -> socket.port() == lockPort)
                .findFirst()
                .orElse(null);
    }

    private boolean coversAddress(ProcSocket socket) {
        return socket.address().equals(address) || socket.address().equals("*");
    }

    Holder holder() {
        if (lock == null) {
            return Holder.NONE;
        }
        if (lock.ownRemotePort() == lockPort) {
            return Holder.NODE;
        }
        return lock.ownRemotePort() == NidLock.CLIENT_REMOTE_PORT ? Holder.CLIENT : Holder.OTHER_PROGRAM;
    }

    String describeHolder() {
        String what = switch (holder()) {
            case NONE, NODE -> "another node on this host holds " + nid + " (its lock is UDP port " + lockPort + ")";
            case CLIENT -> "a client on this host is using " + nid;
            case OTHER_PROGRAM -> "another program has UDP port " + lockPort + ", which is the lock of " + nid;
        };
        return lock == null ? what : what + ": " + new PortHolders(files).ownerOf(lock);
    }

    /**
     * Names a node that has the NID without its lock, or waits for it; or returns null. A request counts only from root,
     * this user, or a process that could listen in our place, so that no other user can take the NID away.
     */
    @Nullable
    String requester() {
        return sockets.stream()
                .filter(socket -> socket.port() != lockPort)
                .filter(socket -> isTrustedUser(socket) || isTrustedPort(socket.port()))
                .findFirst()
                .map(socket -> "another node on this host holds " + nid + ": " + new PortHolders(files).ownerOf(socket))
                .orElse(null);
    }

    /** Says what keeps a plain node from starting, or returns null. A client does not, since it gives way. */
    @Nullable
    String obstacle(boolean listens) {
        return blocks(listens) ? describeHolder() : requester();
    }

    /** Returns whether the lock's holder is such an obstacle. */
    boolean blocks(boolean listens) {
        return switch (holder()) {
            case NONE, CLIENT -> false;
            case NODE -> !listens || !outranksHolder();
            case OTHER_PROGRAM -> !listens;
        };
    }

    /** Returns whether we are root, and the holder has no privilege and does not listen on our port. */
    private boolean outranksHolder() {
        return lock != null
                && new ProcessLimits(files).uid().equals(ROOT)
                && !isTrustedUser(lock)
                && !new PortHolders(files).mayBindLowPorts(lock)
                && ProcSocket.tcpListeners(files, port)
                        .filter(this::coversAddress)
                        .map(ProcSocket::uid)
                        .noneMatch(lock.uid()::equals);
    }

    private boolean isTrustedUser(ProcSocket socket) {
        return socket.uid().equals(ROOT) || socket.uid().equals(new ProcessLimits(files).uid());
    }

    private boolean isTrustedPort(int from) {
        return from == port || from < 1024;
    }
}
