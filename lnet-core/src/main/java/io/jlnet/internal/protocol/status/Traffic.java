package io.jlnet.internal.protocol.status;

import io.jlnet.internal.protocol.wire.MessageType;
import java.util.Arrays;

/** Messages counted by type, and their payload bytes. Mutable on the loop; others get copies. */
public final class Traffic {
    private final long[] messages = new long[4];
    private long bytes;

    public void count(MessageType type, long payloadBytes) {
        messages[type.code]++;
        bytes += payloadBytes;
    }

    /** Adds another's counts to this one, and returns it. */
    public Traffic add(Traffic other) {
        Arrays.setAll(messages, i -> messages[i] + other.messages[i]);
        bytes += other.bytes;
        return this;
    }

    public Traffic copy() {
        return new Traffic().add(this);
    }

    public long messages(MessageType type) {
        return messages[type.code];
    }

    public long messages() {
        return Arrays.stream(messages).sum();
    }

    public long bytes() {
        return bytes;
    }
}
