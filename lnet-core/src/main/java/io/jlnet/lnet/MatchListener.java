package io.jlnet.lnet;

/** Receives the events of a {@link MatchEntry}. Runs on the node's loop, so it must not block. */
@FunctionalInterface
public interface MatchListener {
    /** A peer's PUT or GET has ended. The event is valid only during this call. */
    void onEvent(MatchEvent event);

    /** The last call for each attach: the buffer and the entry are the caller's again. */
    default void onUnlink(MatchEntry entry) {}
}
