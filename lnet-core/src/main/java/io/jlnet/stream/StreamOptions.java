package io.jlnet.stream;

import java.time.Duration;

/** The settings of a node's streams. Immutable. */
public final class StreamOptions {
    private final long sendBytes;
    private final long receiveBytes;
    private final Duration peerTimeout;

    private StreamOptions(long sendBytes, long receiveBytes, Duration peerTimeout) {
        if (sendBytes < 0 || receiveBytes < 0) {
            throw new IllegalArgumentException("a budget cannot be negative: " + Math.min(sendBytes, receiveBytes));
        }
        if (peerTimeout.compareTo(Duration.ofSeconds(1)) < 0 || peerTimeout.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException("peerTimeout is from a second to a day, not " + peerTimeout);
        }
        this.sendBytes = sendBytes;
        this.receiveBytes = receiveBytes;
        this.peerTimeout = peerTimeout;
    }

    /** Returns 64 MiB for each direction, and 30 seconds. */
    public static StreamOptions defaults() {
        return new StreamOptions(64 << 20, 64 << 20, Duration.ofSeconds(30));
    }

    /** Sets the most of the node's buffer pool that unacknowledged bytes take. */
    public StreamOptions withSendBytes(long bytes) {
        return new StreamOptions(bytes, receiveBytes, peerTimeout);
    }

    /** Sets the most of the node's buffer pool that received bytes take, until their chunks are closed. */
    public StreamOptions withReceiveBytes(long bytes) {
        return new StreamOptions(sendBytes, bytes, peerTimeout);
    }

    /** Sets how long a peer may be silent before its streams fail, from a second to a day. */
    public StreamOptions withPeerTimeout(Duration timeout) {
        return new StreamOptions(sendBytes, receiveBytes, timeout);
    }

    /** Returns the budget for sending. */
    public long sendBytes() {
        return sendBytes;
    }

    /** Returns the budget for receiving. */
    public long receiveBytes() {
        return receiveBytes;
    }

    /** Returns how long a peer may be silent. */
    public Duration peerTimeout() {
        return peerTimeout;
    }
}
