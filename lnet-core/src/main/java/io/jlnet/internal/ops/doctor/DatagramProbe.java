package io.jlnet.internal.ops.doctor;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;

/**
 * Tries the IP path to a peer's host without its LNet. A datagram to a closed UDP port is answered with an ICMP error.
 * That takes no privilege, and Linux sends the datagram unfragmented if it fits the path's MTU.
 */
record DatagramProbe(InetAddress from, InetAddress to) {
    static final int SMALL = 64;

    /** Linux sends one ICMP error a second to a host, so of two tries in a row the second is within that limit. */
    private static final int WAIT_MILLIS = 1100;

    /** That of traceroute, where nothing is meant to listen. */
    private static final int PORT = 33434;

    /** Returns whether an IP packet of this size gets an answer. Throws if it cannot be sent. */
    boolean isAnswered(int packetBytes, int tries) throws IOException {
        int headers = to.getAddress().length == 4 ? 28 : 48;
        byte[] payload = new byte[Math.min(packetBytes, 65_535) - headers];
        try (DatagramSocket socket = new DatagramSocket(0, from)) {
            socket.connect(new InetSocketAddress(to, PORT));
            socket.setSoTimeout(WAIT_MILLIS);
            for (int i = 0; i < tries; i++) {
                socket.send(new DatagramPacket(payload, payload.length));
                if (answers(socket)) {
                    return true;
                }
            }
            return false;
        }
    }

    private static boolean answers(DatagramSocket socket) throws IOException {
        try {
            socket.receive(new DatagramPacket(new byte[1], 1));
            return true;
        } catch (SocketTimeoutException e) {
            return false;
        } catch (SocketException icmpError) {
            // Also a firewall's rejection, and a router's "fragmentation needed", which TCP follows.
            return true;
        }
    }
}
