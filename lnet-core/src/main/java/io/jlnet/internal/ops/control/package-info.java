/**
 * The control socket; see docs/control-socket.md. {@code Commands} hands each request to {@code commands},
 * {@code files}, {@code selftest} or the doctor. What a client runs, here and in {@code message} and {@code text},
 * avoids lambdas and logging, which would each add to the start of every {@code jlnetctl} command.
 */
package io.jlnet.internal.ops.control;
