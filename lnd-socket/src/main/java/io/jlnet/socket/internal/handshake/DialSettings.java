package io.jlnet.socket.internal.handshake;

import io.jlnet.lnet.Nid;
import io.jlnet.socket.internal.sockets.Endpoint;
import java.util.function.LongSupplier;

/**
 * How a link dials.
 *
 * @param tos -1 to leave it to the system
 * @param timeoutNanos may change while the link runs
 */
public record DialSettings(Identity self, int port, boolean fromLowPort, int tos, LongSupplier timeoutNanos) {

    public Endpoint endpointOf(Nid peer) {
        return Endpoint.of(peer, peer.port() >= 0 ? peer.port() : port);
    }
}
