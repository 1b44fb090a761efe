package io.jlnet.lnet;

/** The options of a match entry's memory descriptor. */
public enum MatchOption {
    /** Peers may write the buffer. */
    PUT,
    /** Peers may read the buffer. */
    GET,
    /** Each request says where in the buffer it starts. Without this, each starts where the last one ended. */
    REMOTE_OFFSET,
    /** A request longer than the room for it is cut short. Without this, it is dropped. */
    TRUNCATE,
    /** A PUT is not acknowledged, even if its sender asks. */
    NO_ACK,
    /** The entry stays attached, and inactive, when it is used up. Without this, it unlinks itself. */
    RETAIN,
    /** The entry goes ahead of those that the portal has. */
    FIRST,
    /** The entry takes only the requests that no entry without this option accepts. */
    FALLBACK
}
