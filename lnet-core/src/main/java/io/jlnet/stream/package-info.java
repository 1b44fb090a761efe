/**
 * Ordered, reliable byte streams between nodes, which outlive a rail. Start from {@link io.jlnet.Streams}. Applications
 * implement only the listener and the filler; later releases may add methods to the other interfaces.
 */
package io.jlnet.stream;
