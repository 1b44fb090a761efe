/**
 * Cause codes, and the findings that several groups report.
 *
 * <p>May use {@code io.jlnet.lnet} and no other group.
 */
package io.jlnet.internal.cause;
