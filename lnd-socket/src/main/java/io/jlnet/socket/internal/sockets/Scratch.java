package io.jlnet.socket.internal.sockets;

import java.nio.ByteBuffer;

/**
 * What one thread needs for itself to move bytes.
 *
 * @param bytes a direct buffer, which keeps nothing from one call to the next
 * @param view which of a segment's views is this thread's; the loop has 0
 */
public record Scratch(ByteBuffer bytes, int view) {}
