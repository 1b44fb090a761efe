package io.jlnet.lnet;

/** A reusable timer on a node's {@link Loop}, to be set and cancelled there only. It does not outlive the node. */
public interface Alarm {
    /** Runs the task once, after a delay. An earlier setting is replaced. */
    void set(long delayNanos);

    /** Stops it, if it is set. */
    void cancel();
}
