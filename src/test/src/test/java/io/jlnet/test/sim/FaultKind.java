package io.jlnet.test.sim;

/** What can go wrong. A run counts each when it takes effect, not when it is planned. */
enum FaultKind {
    /** A node drops some of the messages that reach it. */
    MESSAGE_LOSS,
    /** A node holds some of them back. */
    MESSAGE_DELAY,
    PACKET_DELAY,
    /** Of one interface, one machine, or the ways between two machines. */
    PARTITION,
    /** A TCP connection is reset after any number of bytes, in its handshake or later. */
    RESET,
    BROKEN_QUEUE_PAIR,
    SIMULTANEOUS_CONNECT,
    RESTART,
    /** A restart of which peers hear nothing. */
    CRASH,
    PAUSE,
    FAILED_VERBS_CALL,
    PORT_DOWN,
    DEVICE_REMOVAL,
    INTERFACE_REMOVAL,
    FULL_POOL,
    FULL_PIN_BUDGET,
    NO_DESCRIPTORS,
    /** One of the limits on what peers can make a node hold is set very low. */
    LOW_LIMIT,
    ROUTING_OFF,
    CANCEL,
    /** The RPC service closes in good order and starts again, while its node runs on. */
    SERVICE_RESTART;

    boolean canStrike(Machine machine) {
        return switch (this) {
            case RESET, NO_DESCRIPTORS -> machine.hasNet(false);
            case BROKEN_QUEUE_PAIR, FAILED_VERBS_CALL, FULL_PIN_BUDGET -> machine.hasNet(true);
            case DEVICE_REMOVAL -> machine.hasNet(true) && !machine.sharesHost();
            case ROUTING_OFF -> machine.plan.isRouter();
            case SERVICE_RESTART -> !machine.plan.isRouter();
            default -> true;
        };
    }
}
