package io.jlnet.socket.internal.handshake;

/**
 * How a link dials.
 *
 * @param tos -1 to leave it to the system
 */
public record DialSettings(Identity self, int port, boolean fromLowPort, int tos, long timeoutNanos) {}
