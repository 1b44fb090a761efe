package io.jlnet.socket.internal.sockets;

import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;

/** An IPv4 address and a port. */
public record Endpoint(int address, int port) {
    public static final int HIGHEST_LOW_PORT = 1023;

    public static Endpoint of(Nid nid, int port) {
        return new Endpoint((int) nid.toLong(), port);
    }

    /** Returns whether the port is one that takes privilege to bind. */
    public boolean isLow() {
        return port <= HIGHEST_LOW_PORT;
    }

    public byte[] addressBytes() {
        return ByteBuffer.allocate(4).putInt(address).array();
    }

    public String addressText() {
        return (address >>> 24) + "." + (address >>> 16 & 0xff) + "." + (address >>> 8 & 0xff) + "." + (address & 0xff);
    }

    @Override
    public String toString() {
        return addressText() + ":" + port;
    }
}
