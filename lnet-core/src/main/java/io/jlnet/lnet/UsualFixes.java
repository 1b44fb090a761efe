package io.jlnet.lnet;

/** What to do about a failure of which only the reason is known. */
final class UsualFixes {
    private UsualFixes() {}

    static String of(Reason reason) {
        return switch (reason) {
            case NO_SUCH_INTERFACE, INTERFACE_DOWN, NO_ADDRESS, NO_RDMA_LIBRARY, NO_RDMA_DEVICE ->
                "run 'jlnetctl doctor' to see what this host has";
            case DEVICE_ERROR -> "run 'jlnetctl doctor', and look for the device in the kernel's log";
            case NO_ROUTE -> "add an interface on the peer's net or a route to it, and check the host's IP routes";
            case PEER_UNREACHABLE -> "check that the peer's host is up, and that no firewall is in between";
            case NOT_LISTENING -> "start LNet on the peer, and check that both sides use the same port";
            case PEER_REFUSED -> "check the NID and its net number; the peer's log says why it refused";
            case QUEUE_FULL -> "let some operations finish, then try again";
            case NO_SUCH_SERVICE -> "check the service's name, and that the server has started it";
            case CLOSING -> "repeat the call at another server, or at this one once it is back";
            case OUTCOME_UNKNOWN -> "repeat the call only if it is safe to execute twice";
            default -> "";
        };
    }
}
