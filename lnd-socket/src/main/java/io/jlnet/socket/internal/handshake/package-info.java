/** The socklnd handshake, on the dialling and on the accepting side. */
package io.jlnet.socket.internal.handshake;
