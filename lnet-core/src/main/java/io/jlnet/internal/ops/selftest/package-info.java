/**
 * LNet selftest, as the kernel's {@code lnet_selftest} and its {@code lst} console speak it. Built on the public API
 * alone. Unless a class says otherwise, it is for the node's loop only.
 */
package io.jlnet.internal.ops.selftest;
