package io.jlnet.lnet;

/** What to do about a failure of which only the reason is known. */
final class UsualFixes {
    private UsualFixes() {}

    static String of(Reason reason) {
        return switch (reason) {
            // Its message says what is expected.
            case BAD_ARGUMENT -> "";
            case NO_SUCH_INTERFACE -> "name an interface that 'ip link' lists";
            case INTERFACE_DOWN -> "set the interface up and check its cable; 'ip link' shows its state";
            case NO_ADDRESS -> "use an address that 'ip address' shows as ready, or add one to the interface";
            case NO_DRIVER -> "use a tcp or o2ib net, with its driver on the class path or module path";
            case NO_RDMA_LIBRARY -> "install libibverbs and librdmacm, or use a tcp net";
            case NO_RDMA_DEVICE -> "use an interface that 'rdma link' shows a device for, or a tcp net";
            case DEVICE_ERROR -> "look for the device in the kernel's log, and check its state with 'rdma link'";
            case PORT_IN_USE -> "stop what is there already, or choose another port or socket";
            case NID_IN_USE -> "use another NID, or take this one from its holder first";
            case NET_EXISTS -> "keep what the node has, or remove that first";
            case NO_SUCH_NET -> "name a net or NID of this node, which 'jlnetctl net show' lists";
            case NO_SUCH_PEER -> "name a peer of this node, which 'jlnetctl peer show' lists";
            case ROUTE_EXISTS -> "keep the route, or delete it first to change it";
            case OUT_OF_MEMORY -> "keep less in flight, or raise the limit that is used up";
            case NO_ROUTE -> "add an interface on the peer's net or a route to it, and check the host's IP routes";
            case PEER_UNREACHABLE -> "check that the peer's host is up, and that no firewall is in between";
            case NOT_LISTENING -> "start LNet on the peer, and check that both sides use the same port";
            case PEER_REFUSED -> "check the NID and its net number; the peer's log says why it refused";
            case QUEUE_FULL -> "let some operations finish, then try again";
            case NO_SUCH_SERVICE -> "check the service's name, and that the server has started it";
            case CLOSING -> "repeat the call at another server, or at this one once it is back";
            case OUTCOME_UNKNOWN -> "repeat the call only if it is safe to execute twice";
            case NOT_ALLOWED -> "get the permission that the message names, or work through whoever has it";
            case PEER_RESTARTED -> "set up again what the peer has lost, and repeat what is safe to repeat";
            case CONNECTION_LOST ->
                "repeat what is safe to repeat; if it recurs, see the peer's log and check the link";
            case PROTOCOL_ERROR -> "check what runs at the other end, and its version";
            case NO_MATCH -> "check the portal and the match bits, and that the peer has posted its buffer";
            case SHORT_REPLY -> "ask for no more than the peer's buffer holds, or accept a shorter reply";
            case REMOTE_ERROR, HANDLER_FAILED -> "see the peer's log";
            case TIMED_OUT -> "check that the other end still answers, or allow more time";
            case CANCELLED -> "start it again if it is still wanted";
            case SHUT_DOWN -> "start what was closed or removed again, or finish the work before closing it";
            case LIMIT_REACHED -> "raise the limit that the message names, or use less of it";
            case BUSY -> "try again later, or end what is using it";
            case NO_SUCH_OPERATION -> "check the operation's code, and that the server's version has it";
            case SERVICE_ERROR -> "look up the error in the service's own documentation";
            case BAD_CHECKSUM -> "leave the buffer unchanged until it is released; if it was, check memory and links";
            case SYSTEM_ERROR -> "remove the fault that the message names; if it names none, report it with the log";
            case BAD_BUFFER -> "check the file or memory behind the buffer, and keep it whole until it is released";
            case UNSUPPORTED -> "upgrade the peer, or do without the feature";
            case TOO_LARGE -> "send the data as bulk, or raise withMaxBodyBytes at both ends";
            case CALL_AGAIN -> "make the call anew, at another server or once this one is back";
        };
    }
}
