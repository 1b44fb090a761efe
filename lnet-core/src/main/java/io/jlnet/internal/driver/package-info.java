/**
 * The contract between the engine and a network driver (an LND). A {@link DriverProvider} makes one {@link Driver} for
 * a node, which opens one {@link Link} for each interface. Methods run on the loop unless they say otherwise.
 *
 * <p>The engine never calls a listener from inside these interfaces, but it may call {@link Link#send} from inside any
 * call that a driver makes to it.
 *
 * <p>The drivers that need no I/O, {@code lo} and {@code inprocess}, are here too. The group may use
 * {@code io.jlnet.lnet}, {@code cause}, {@code runtime} and {@code host}. Of {@code protocol} it may use only
 * {@code wire} and {@code policy}.
 */
package io.jlnet.internal.driver;
