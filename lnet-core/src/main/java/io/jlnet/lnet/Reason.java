package io.jlnet.lnet;

import java.util.Locale;

/** Why something failed. Later releases add reasons, so a {@code switch} over them needs a default. */
public enum Reason {
    /** A setting or an argument is not valid. */
    BAD_ARGUMENT(22),
    /** This host has no such interface. */
    NO_SUCH_INTERFACE(19),
    /** The interface is down. */
    INTERFACE_DOWN(100),
    /** The interface has no usable address, or not the one asked for. */
    NO_ADDRESS(99),
    /** No driver for this type of net is on the class path or module path. */
    NO_DRIVER(93),
    /** libibverbs, librdmacm or jlnet's own native library cannot be loaded. */
    NO_RDMA_LIBRARY(79),
    /** No usable RDMA device is behind the interface. */
    NO_RDMA_DEVICE(19),
    /** The RDMA device failed, went away or refused a request. */
    DEVICE_ERROR(5),
    /** Something else listens on the port. */
    PORT_IN_USE(98),
    /** Another node on this host or kernel LNet holds the NID, or it belongs to another peer. */
    NID_IN_USE(98),
    /** This node already has the NID. */
    NET_EXISTS(17),
    /** This node has no such net or NID. */
    NO_SUCH_NET(2),
    /** This node knows no such peer. */
    NO_SUCH_PEER(2),
    /** This node already has a route to that net through that gateway. */
    ROUTE_EXISTS(17),
    /** A memory budget or the locked-memory limit is used up. */
    OUT_OF_MEMORY(12),
    /** This node has no interface on the peer's net, or the host has no route to its address. */
    NO_ROUTE(113),
    /** Nothing answers at the peer's address. */
    PEER_UNREACHABLE(113),
    /** The peer's host is up, but nothing listens on the port. */
    NOT_LISTENING(111),
    /** The peer listens, but turned this node down. */
    PEER_REFUSED(111),
    /** The peer is not on this node's allow-list. */
    NOT_ALLOWED(13),
    /** The peer restarted. */
    PEER_RESTARTED(116),
    /** An established connection ended. */
    CONNECTION_LOST(104),
    /** The peer broke the protocol. */
    PROTOCOL_ERROR(71),
    /** The peer has no match entry for a GET. Most drivers cannot tell, and time out instead. */
    NO_MATCH(61),
    /** A GET of exact length brought fewer bytes. */
    SHORT_REPLY(90),
    /** The peer reported an error of its own. */
    REMOTE_ERROR(121),
    /** The deadline passed. */
    TIMED_OUT(110),
    /** The caller cancelled. */
    CANCELLED(125),
    /** The node was closed or the net removed. */
    SHUT_DOWN(108),
    /** Too many operations are under way. */
    QUEUE_FULL(11),
    /** One of this node's {@link Limit}s is reached, or a service's bound on parked calls. The message names it. */
    LIMIT_REACHED(105),
    /** The service is overloaded, or what was to be deleted is in use. */
    BUSY(16),
    /** The node has no service of that name. */
    NO_SUCH_SERVICE(6),
    /** The service has no operation with that code. */
    NO_SUCH_OPERATION(95),
    /** The service's handler gave an error of its own. */
    SERVICE_ERROR(121),
    /** The service's handler threw something else. */
    HANDLER_FAILED(121),
    /** The server restarted or has forgotten the call, which may or may not have been executed. */
    OUTCOME_UNKNOWN(116),
    /** Bulk data changed between its source and its sink. */
    BAD_CHECKSUM(74),
    /** The operating system reported an error that has no reason of its own here. */
    SYSTEM_ERROR(5),
    /** A source or sink of this node cannot be read or written, as when its file is too short or its disk fails. */
    BAD_BUFFER(14),
    /** The service is closing, and has not executed the call. */
    CLOSING(108),
    /** The peer runs an older jlnet, which lacks a feature that the call needs. The call was not executed. */
    UNSUPPORTED(95),
    /** The body of a request or a reply is larger than the client or the service takes. */
    TOO_LARGE(90),
    /** The service is closing, and has ended a call that its handler had parked. Make the call anew. */
    CALL_AGAIN(11);

    private final int errno;

    Reason(int errno) {
        this.errno = errno;
    }

    /** Returns the nearest Linux errno, positive. */
    public int errno() {
        return errno;
    }

    /** Returns the stable name that {@code jlnetctl} prints, such as {@code no-such-interface}. */
    public String code() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
