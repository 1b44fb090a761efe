package io.jlnet.internal.protocol.policy;

/** An error that a {@link FaultRule} can give an outgoing message. The health statistics have the same names. */
public enum HealthError {
    LOCAL_INTERRUPT,
    LOCAL_DROPPED,
    LOCAL_ABORTED,
    LOCAL_NO_ROUTE,
    LOCAL_TIMEOUT,
    LOCAL_ERROR,
    REMOTE_DROPPED,
    REMOTE_ERROR,
    REMOTE_TIMEOUT,
    NETWORK_TIMEOUT;

    /** Returns whether it counts against the peer alone. */
    public boolean isRemote() {
        return this == REMOTE_DROPPED || this == REMOTE_ERROR || this == REMOTE_TIMEOUT;
    }

    /** Returns whether the kernel resends a message that failed with this error. */
    public boolean allowsResend() {
        return this != LOCAL_ERROR && this != REMOTE_ERROR && this != REMOTE_TIMEOUT && this != NETWORK_TIMEOUT;
    }
}
