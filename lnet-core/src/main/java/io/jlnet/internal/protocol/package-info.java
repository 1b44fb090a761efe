/**
 * The LNet protocol: wire formats, the engine, matching, credits, peers, path selection, routing, discovery and health.
 * It does no I/O, owns no thread and reads no clock.
 *
 * <p>May use {@code io.jlnet.lnet}, {@code access}, {@code cause}, {@code runtime} and {@code driver}.
 */
package io.jlnet.internal.protocol;
