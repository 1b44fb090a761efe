/**
 * Lets this module read state that the API classes keep private.
 *
 * <p>May use nothing else of jlnet. It is the only internal package that {@code io.jlnet.lnet} and {@code io.jlnet.rpc}
 * may use.
 */
package io.jlnet.internal.access;
