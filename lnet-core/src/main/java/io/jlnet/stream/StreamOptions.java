package io.jlnet.stream;

import java.time.Duration;

/**
 * The settings of a node's streams.
 *
 * @param sendBytes the most of the node's buffer pool that unacknowledged bytes take
 * @param receiveBytes the most of it that received bytes take, until their chunks are closed
 * @param peerTimeout how long a peer may be silent before its streams fail, from a second to a day
 */
public record StreamOptions(long sendBytes, long receiveBytes, Duration peerTimeout) {
    /** Checks the values. */
    public StreamOptions {
        if (sendBytes < 0 || receiveBytes < 0) {
            throw new IllegalArgumentException("a budget cannot be negative: " + Math.min(sendBytes, receiveBytes));
        }
        if (peerTimeout.compareTo(Duration.ofSeconds(1)) < 0 || peerTimeout.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException("peerTimeout is from a second to a day, not " + peerTimeout);
        }
    }

    /** Returns 64 MiB for each direction, and 30 seconds. */
    public static StreamOptions defaults() {
        return new StreamOptions(64 << 20, 64 << 20, Duration.ofSeconds(30));
    }
}
