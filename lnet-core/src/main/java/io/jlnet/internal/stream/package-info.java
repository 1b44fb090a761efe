/**
 * Byte streams. They reach a node through the public API alone.
 *
 * <p>May use {@code io.jlnet.lnet}, {@code io.jlnet.stream}, and those helpers in {@code runtime} that know nothing of a
 * node.
 */
package io.jlnet.internal.stream;
