package io.jlnet.internal.protocol.status;

import io.jlnet.internal.protocol.wire.MessageType;

/** Messages counted by type, and their payload bytes. Mutable on the loop; others get copies. */
public final class Traffic {
    private long acks;
    private long puts;
    private long gets;
    private long replies;
    private long bytes;

    public void count(MessageType type, long payloadBytes) {
        if (type == MessageType.PUT) {
            puts++;
        } else if (type == MessageType.ACK) {
            acks++;
        } else if (type == MessageType.GET) {
            gets++;
        } else {
            replies++;
        }
        bytes += payloadBytes;
    }

    /** Counts a message at both ends of its path. */
    public static void count(Traffic local, Traffic remote, MessageType type, long payloadBytes) {
        local.count(type, payloadBytes);
        remote.count(type, payloadBytes);
    }

    /** Adds another's counts to this one, and returns it. */
    public Traffic add(Traffic other) {
        acks += other.acks;
        puts += other.puts;
        gets += other.gets;
        replies += other.replies;
        bytes += other.bytes;
        return this;
    }

    public Traffic copy() {
        return new Traffic().add(this);
    }

    public long messages(MessageType type) {
        if (type == MessageType.PUT) {
            return puts;
        }
        if (type == MessageType.ACK) {
            return acks;
        }
        return type == MessageType.GET ? gets : replies;
    }

    public long messages() {
        return acks + puts + gets + replies;
    }

    public long bytes() {
        return bytes;
    }
}
