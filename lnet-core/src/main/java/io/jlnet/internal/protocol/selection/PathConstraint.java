package io.jlnet.internal.protocol.selection;

/** How closely a message's path must keep to the NIDs that were named for it. */
public enum PathConstraint {
    /** From that source to that destination. */
    EXACT_PAIR,
    /** To that destination, from any source. */
    EXACT_DESTINATION,
    /** To that destination while it works, and otherwise to another NID of its peer. */
    PREFER_DESTINATION,
    /** Any path to the peer. A source, if one is named, is the NID that the peer has just sent to. */
    ANY_PATH
}
