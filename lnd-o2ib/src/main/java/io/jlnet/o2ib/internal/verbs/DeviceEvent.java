package io.jlnet.o2ib.internal.verbs;

/**
 * An asynchronous event. Every channel that uses the device gets it, so it may be about another node's queue.
 *
 * @param subject a queue pair's number, a completion queue's handle or a port's number
 */
public record DeviceEvent(Kind kind, long context, long subject) implements ControlEvent {
    /** The events that matter to the driver. The rest are never returned. */
    public enum Kind {
        COMMUNICATION_ESTABLISHED,
        QUEUE_PAIR_ERROR,
        COMPLETION_QUEUE_ERROR,
        PORT_ACTIVE,
        PORT_ERROR,
        DEVICE_FATAL
    }
}
