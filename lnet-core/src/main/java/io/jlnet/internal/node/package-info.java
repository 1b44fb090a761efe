/**
 * A running node: its life cycle and interfaces, the administrator's view of it ({@code admin}), and its metrics. It
 * knows no file format and no command.
 *
 * <p>May use {@code io.jlnet.lnet}, {@code cause}, {@code runtime}, {@code host}, {@code driver} and {@code protocol};
 * {@code rpc.metrics}; and {@code rpc.server} and {@code stream}, so that every node refuses the calls and streams that
 * it does not serve.
 */
package io.jlnet.internal.node;
