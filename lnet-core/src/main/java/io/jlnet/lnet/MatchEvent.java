package io.jlnet.lnet;

import org.jspecify.annotations.Nullable;

/** One PUT or GET by a peer. Valid during one call of a listener; later use throws {@link IllegalStateException}. */
public interface MatchEvent {
    /** Returns the entry that took the request. */
    MatchEntry entry();

    /** Returns true for a PUT and false for a GET. */
    boolean isPut();

    /** Returns why the bytes did not all move, or null if they did. */
    @Nullable
    LnetException failure();

    /** Returns the sender's primary NID. */
    Nid initiator();

    /** Returns whether the sender is the node that has a NID, whichever of its NIDs the request came from. */
    boolean isFrom(Nid peer);

    /** Returns the NID that the request came from, which is where to answer. */
    Nid source();

    /** Returns the sender's pid. */
    int sourcePid();

    /** Returns the NID of this node that the request was sent to. */
    Nid target();

    /** Returns the request's match bits, ignored ones included. */
    long matchBits();

    /** Returns a PUT's header data, and 0 for a GET. */
    long headerData();

    /** Returns where the bytes start, counted from the start of the entry's memory. */
    long offset();

    /** Returns how many bytes moved. */
    long length();

    /** Returns how many bytes the peer asked to move. */
    long requestedLength();

    /** Returns the offset that the request named, whether the entry uses it or not. */
    long requestedOffset();
}
