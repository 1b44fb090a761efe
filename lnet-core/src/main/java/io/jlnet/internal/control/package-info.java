/**
 * The control socket and the commands behind it; see docs/control-socket.md. What a client runs here avoids lambdas and
 * logging, which would each add to the start of every {@code jlnetctl} command.
 */
package io.jlnet.internal.control;
