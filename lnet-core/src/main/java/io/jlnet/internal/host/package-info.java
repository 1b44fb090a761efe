/**
 * What the machine shows: interfaces, addresses, routes, RDMA devices and limits. {@code checks} turns a snapshot of
 * that into findings.
 *
 * <p>May use {@code io.jlnet.lnet}, {@code cause} and {@code runtime}.
 */
package io.jlnet.internal.host;
