package io.jlnet.socket.internal.link;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Listing;
import io.jlnet.lnet.Node;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.sockets.Stream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The rows of {@code conn_list} and {@code peer_list}, with lctl's lines. */
final class Listings {
    private Listings() {}

    static Listing of(Connection connection, SocketPeer peer, long now) {
        Stream stream = connection.handshake.stream();
        String id = processId(peer);
        int sendBuffer = stream.sendBufferSize();
        int receiveBuffer = stream.receiveBufferSize();
        Map<String, Object> fields = addresses(peer, stream.local(), stream.remote());
        fields.put("type", connection.type().name().toLowerCase(Locale.ROOT));
        fields.put("tx_buffer_size", sendBuffer);
        fields.put("rx_buffer_size", receiveBuffer);
        fields.put("nagle", false);
        String line = String.format(
                Locale.ROOT,
                "%-20s %c[0]%s->%s %d/%d nonagle",
                id,
                connection.type().letter,
                stream.local().addressText(),
                stream.remote(),
                sendBuffer,
                receiveBuffer);
        String state = peer.isEnding() ? "closing" : connection.isPaused() ? "paused" : "established";
        return new Listing(line, fields, details(peer, state, now - connection.openedAt, List.of(connection), 0));
    }

    static Listing of(SocketPeer peer, LinkContext link) {
        List<Connection> all = peer.set.all();
        String id = processId(peer);
        Endpoint local = Endpoint.of(link.nid(), 0);
        Endpoint remote = link.dial().endpointOf(peer.nid);
        Map<String, Object> fields = addresses(peer, local, remote);
        fields.put("connections", all.size());
        String line = String.format(Locale.ROOT, "%-20s [1]%s->%s #%d", id, local.addressText(), remote, all.size());
        String state = peer.isEnding() ? "closing" : all.isEmpty() ? "connecting" : "established";
        return new Listing(line, fields, details(peer, state, peer.ageNanos(), all, peer.waitingCount()));
    }

    private static String processId(SocketPeer peer) {
        int pid = peer.set.isEmpty()
                ? Node.PID
                : peer.set.all().get(0).handshake.hello().sourcePid();
        // The top bit marks a user's process.
        return (pid < 0 ? "U" : "") + (pid & Integer.MAX_VALUE) + "-" + peer.nid;
    }

    private static Map<String, Object> addresses(SocketPeer peer, Endpoint local, Endpoint remote) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("peer", peer.nid.toString());
        fields.put("local_address", local.addressText());
        fields.put("remote_address", remote.addressText());
        fields.put("remote_port", remote.port());
        return fields;
    }

    private static Map<String, Object> details(
            SocketPeer peer, String state, long ageNanos, List<Connection> connections, int waiting) {
        long sent = 0;
        long received = 0;
        int queued = waiting;
        int version = 0;
        for (Connection connection : connections) {
            sent += connection.writer.bytesWritten();
            received += connection.reader.bytesRead();
            queued += connection.writer.queuedMessages();
            version = connection.handshake.hello().version();
        }
        Fault fault = peer.lastFault();
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("state", state);
        details.put("age_seconds", TimeUnit.NANOSECONDS.toSeconds(ageNanos));
        details.put("tx_bytes", sent);
        details.put("rx_bytes", received);
        details.put("queued", queued);
        details.put("version", version);
        details.put("last_error", fault == null ? "none" : fault.detail());
        return details;
    }
}
