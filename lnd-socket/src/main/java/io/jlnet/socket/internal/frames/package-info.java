/** Turns an agreed connection's bytes into messages, and messages into bytes. */
package io.jlnet.socket.internal.frames;
