/**
 * Operating a node: configuration files, the control socket with its commands, the doctor and selftest. {@link
 * NodeFactory} starts a node with them attached. No other group may use this one.
 *
 * <p>May use {@code io.jlnet.lnet}, {@code cause}, {@code runtime}, {@code host}, {@code driver} and {@code node}. Of
 * {@code protocol} it may use only {@code policy}, {@code status}, {@code wire} and {@code routing}, since it reaches
 * the engine through {@code node.admin}. Of {@code rpc} it may use only {@code metrics}.
 */
package io.jlnet.internal.ops;
