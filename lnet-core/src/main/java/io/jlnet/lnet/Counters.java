package io.jlnet.lnet;

/** A snapshot of what a node has counted since it started. Bytes are payload bytes. */
public interface Counters {
    /** Returns the messages sent, ACKs and REPLYs included. */
    long sent();

    /** Returns the bytes sent. */
    long sentBytes();

    /** Returns the messages received. */
    long received();

    /** Returns the bytes received. */
    long receivedBytes();

    /** Returns the messages that arrived but were dropped: they matched nothing, came too late or were refused. */
    long dropped();

    /** Returns the operations that failed, time-outs included. */
    long failed();

    /** Returns the operations that ran out of time. */
    long timedOut();

    /** Returns how often a peer broke the protocol. */
    long protocolErrors();

    /** Returns the exceptions that listeners threw, or the node's own code. */
    long exceptions();

    /** Returns the operations that are under way now. */
    long active();
}
