/** Converts between an established connection's bytes and LNet messages. */
package io.jlnet.socket.internal.frames;
