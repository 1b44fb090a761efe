package io.jlnet.internal.driver;

import io.jlnet.internal.cause.PeerCause;
import io.jlnet.internal.protocol.wire.ClientNids;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import org.jspecify.annotations.Nullable;

/**
 * What a dialler adds to LNet's handshake when either end's NID has a port or a client id, for which that has no room.
 * Each driver sends it in a protocol version that a kernel rejects before it looks at any NID.
 *
 * @param port the dialler's, or 0
 * @param wantedPort that of the NID which it dials, or 0
 * @param secret the dialler's {@link LinkHost#secret}
 */
public record PortRequest(boolean fromClient, int port, int wantedPort, long secret) {

    /** How often a client asks for the plain NID while another client has it. */
    public static final long TURN_NANOS = 100_000_000;

    public static boolean isNeeded(Nid self, Nid peer) {
        return !self.isPlain() || !peer.isPlain();
    }

    public static PortRequest of(Nid self, Nid peer, long secret) {
        return new PortRequest(self.isClient(), Math.max(0, self.port()), Math.max(0, peer.port()), secret);
    }

    /** Returns why no dial to this NID can succeed, or null. */
    public static @Nullable Fault dialRefusal(Nid peer) {
        if (peer.isClient()) {
            return Fault.of(PeerCause.CLIENT_GONE.broken(
                    "the client " + peer + " is not connected",
                    "a client listens on no port, so only its own connections reach it",
                    "let the client connect again; one that restarts has a new NID"));
        }
        return peer.port() == 0 ? new Fault(Reason.BAD_ARGUMENT, "port 0 cannot be dialled: " + peer) : null;
    }

    /** Returns whether a client may dial again as its address's plain NID, after the peer has rejected the request. */
    public static boolean mayFallBack(Nid self, Nid peer) {
        return self.isClient() && peer.isPlain();
    }

    /** For a peer that has rejected the request's version, when {@link #mayFallBack} is false. */
    public static Fault unsupported(Nid self, Nid peer) {
        return Fault.of(PeerCause.ONE_NODE_PER_ADDRESS.broken(
                peer + " is kernel LNet or jlnet 0.1.0, which knows no NID with a port",
                "it rejected the handshake that names " + (peer.isPlain() ? self : peer),
                peer.isPlain()
                        ? "reach it from a node that has no port of its own"
                        : "name it without a port, or upgrade it"));
    }

    /** For a peer that has rejected the request's version, when the plain NID cannot be claimed. */
    public static Fault plainNidTaken(Nid self, Nid peer, String holder) {
        return Fault.of(PeerCause.ONE_NODE_PER_ADDRESS.broken(
                peer + " takes one node for each address, and this process cannot be " + self.withoutPort(),
                "it is kernel LNet, jlnet 0.1.0 or a gateway; " + holder,
                "use another address of this host, or work through the node that has this one"));
    }

    /** Returns whether the request is for an interface of the listener. A port may have been forwarded to it. */
    public boolean isFor(Nid self, Nid wanted) {
        return wantedPort == 0 ? wanted.equals(self) : wanted.net().equals(self.net());
    }

    /**
     * Returns the NID that the listener knows the dialler by. A dialler behind NAT counts as a client, since its own
     * address and port cannot be dialled and may not be unique. One that came through a forwarded port is a separate
     * client for each name that it has for the listener, so that each answer returns to the name that was asked.
     *
     * @param claimed the dialler's NID in LNet's handshake
     * @param from the address that it connects from
     * @param wanted the listener's NID in LNet's handshake
     */
    public Nid nameOfDialler(Nid claimed, Nid from, Nid wanted, Nid self) {
        Nid dialled = wantedPort == 0 ? wanted : wanted.withPort(wantedPort);
        if (!dialled.equals(self)) {
            return ClientNids.of(claimed, secret, dialled.toString());
        }
        if (fromClient || !claimed.equals(from)) {
            return ClientNids.of(claimed, secret);
        }
        return port == 0 ? claimed : claimed.withPort(port);
    }
}
