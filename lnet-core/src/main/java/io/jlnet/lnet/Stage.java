package io.jlnet.lnet;

/** How far an operation had come when it failed. Later releases may add stages. */
public enum Stage {
    /** Setting something up on this node: a net, a buffer. */
    SETUP,
    /** Waiting on this node, for a path or for credits. Nothing was sent. */
    QUEUE,
    /** With the driver, waiting for a connection or for its turn on one. Nothing was sent. */
    CONNECT,
    /** On its way to the peer. */
    SEND,
    /** Sent, and waiting for the peer's answer. */
    RESPONSE,
    /** Turned down by an RPC server, which did not execute it. */
    REFUSED
}
