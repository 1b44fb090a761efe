/** From a new socket to an agreed connection, in either role. */
package io.jlnet.socket.internal.handshake;
