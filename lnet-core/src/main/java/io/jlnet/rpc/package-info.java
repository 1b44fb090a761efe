/**
 * RPC over LNet: a small request and reply, executed at most once, and bulk data of any size that the server pulls or
 * pushes when it is ready. Start from {@link io.jlnet.Rpc}. Applications implement only the handlers, the interceptors and
 * the listener;
 * later releases may add methods to the other interfaces.
 */
package io.jlnet.rpc;
