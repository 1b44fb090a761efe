/** Ordered, reliable byte streams between nodes, which outlive a rail. Start with {@code io.jlnet.Streams}. */
@NullMarked
package io.jlnet.stream;

import org.jspecify.annotations.NullMarked;
