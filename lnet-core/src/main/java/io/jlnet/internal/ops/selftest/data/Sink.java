package io.jlnet.internal.ops.selftest.data;

import io.jlnet.internal.ops.selftest.wire.Check;
import io.jlnet.lnet.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Memory that one checked transfer at a time arrives in. */
public final class Sink {
    public final Buffer buffer;

    private final Patterns patterns;
    private final ByteBuffer bytes;

    Sink(Buffer buffer, Patterns patterns) {
        this.buffer = buffer;
        this.patterns = patterns;
        this.bytes = buffer.bytes().order(ByteOrder.LITTLE_ENDIAN);
    }

    public void poison(int length, Check check) {
        patterns.poison(bytes, length, check);
    }

    /** Returns the offset of the first word that fails the check, or -1. */
    public int firstWrong(int length, Check check, ByteOrder sender) {
        return patterns.firstWrong(bytes, length, check, sender);
    }
}
