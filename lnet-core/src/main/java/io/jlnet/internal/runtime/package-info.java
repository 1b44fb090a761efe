/**
 * What a node runs on, with no LNet protocol in it: the event loop and its thread, buffers, collections, logging, and
 * the guards against a full heap.
 *
 * <p>May use {@code io.jlnet.lnet} and {@code cause}.
 */
package io.jlnet.internal.runtime;
