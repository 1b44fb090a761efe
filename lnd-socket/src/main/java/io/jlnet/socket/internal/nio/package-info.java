/** The host's sockets, through {@code java.nio.channels}. No other package of this driver touches them. */
package io.jlnet.socket.internal.nio;
