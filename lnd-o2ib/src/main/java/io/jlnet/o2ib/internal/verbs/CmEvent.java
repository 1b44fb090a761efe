package io.jlnet.o2ib.internal.verbs;

import java.nio.ByteBuffer;

/**
 * A connection-manager event.
 *
 * @param id for a request, a new id that the receiver must destroy
 * @param listenerId for a request, the listener; otherwise 0
 * @param requester for a request, the IPv4 address that it came from; otherwise 0
 * @param requesterPort for a request, its source port; otherwise 0
 * @param status a negative errno, or for a rejection its InfiniBand reason
 * @param privateData a little-endian heap copy, perhaps padded with zeros
 */
public record CmEvent(
        Kind kind, long id, long listenerId, int requester, int requesterPort, int status, ByteBuffer privateData)
        implements ControlEvent {
    /** The status of a rejection because nobody listens. */
    public static final int REJECT_NO_LISTENER = 8;
    /** The status of a rejection because the peer's connection manager remembers an old connection. */
    public static final int REJECT_STALE_CONNECTION = 10;
    /** The status of a rejection by the peer's program, which alone has private data. */
    public static final int REJECT_BY_CONSUMER = 28;

    /** The events that matter to the driver. The rest are {@code OTHER}. */
    public enum Kind {
        ADDRESS_RESOLVED,
        ADDRESS_ERROR,
        ROUTE_RESOLVED,
        ROUTE_ERROR,
        CONNECT_REQUEST,
        CONNECT_ERROR,
        UNREACHABLE,
        REJECTED,
        ESTABLISHED,
        DISCONNECTED,
        DEVICE_REMOVAL,
        ADDRESS_CHANGE,
        OTHER
    }
}
