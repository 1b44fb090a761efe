package io.jlnet.lnet;

/**
 * A match entry with its memory descriptor: a buffer that peers can PUT to or GET from, and the requests that reach it.
 * Describe it, attach it, and use it again after it is unlinked; the settings stay.
 *
 * <p>The first entry that accepts a request takes it, and entries with ignore bits are tried first. One thread at a
 * time may describe and attach an entry. Changing it while attached throws {@link IllegalStateException}. Only
 * {@link #unlink} is for any thread at any time.
 */
public interface MatchEntry {
    /** Sets the portal, 1 to 63. */
    MatchEntry portal(int portal);

    /** Sets the bits that a request must have. */
    MatchEntry matchBits(long bits);

    /** Sets the bits that are not compared. */
    MatchEntry ignoreBits(long bits);

    /** Takes requests only from the peer that has this NID, at any pid. The default is {@link Nid#ANY}. */
    MatchEntry from(Nid peer);

    /** Takes requests only from the peer that has this NID, at this pid; -1 is any pid. */
    MatchEntry from(Nid peer, int pid);

    /** Sets the memory. Empty by default. */
    MatchEntry buffer(Buffer buffer);

    /** As {@link #buffer(Buffer)}, for a part of the buffer. */
    MatchEntry buffer(Buffer buffer, long offset, long length);

    /** Sets the options, which must include {@link MatchOption#PUT} or {@link MatchOption#GET}. */
    MatchEntry options(MatchOption... options);

    /** Sets after how many requests the entry is used up. The default, -1, is never. */
    MatchEntry threshold(long requests);

    /** Limits each request to this many bytes, and counts the entry used up once less is left. 0 is no limit. */
    MatchEntry maxSize(long bytes);

    /**
     * Opens the buffer to every request that a peer sends after this returns. The buffer is the node's
     * until {@link MatchListener#onUnlink}. Allocates nothing.
     */
    void attach(MatchListener listener);

    /** Takes no more requests. Those under way finish first. Does nothing unless the entry is attached. */
    void unlink();
}
