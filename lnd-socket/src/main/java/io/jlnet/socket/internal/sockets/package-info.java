/** All that the protocol needs of TCP, so that it runs as well on simulated sockets as on the host's. */
package io.jlnet.socket.internal.sockets;
