package io.jlnet.o2ib.internal.wire;

import java.nio.ByteBuffer;

/** o2iblnd's connection parameters, as offered, granted or sent with a rejection. */
public record ConnectionParams(int depth, int fragments, int messageSize) {
    private static final int FRAGMENTS = Layout.AT_MAX_FRAGMENTS - Layout.AT_QUEUE_DEPTH;
    private static final int MESSAGE_SIZE = Layout.AT_MAX_MESSAGE - Layout.AT_QUEUE_DEPTH;

    public ConnectionParams(int depth, int fragments) {
        this(depth, fragments, Layout.MAX_MESSAGE);
    }

    static ConnectionParams read(ByteBuffer from, int at) {
        return new ConnectionParams(from.getChar(at), from.getChar(at + FRAGMENTS), from.getInt(at + MESSAGE_SIZE));
    }

    void write(ByteBuffer to, int at) {
        to.putShort(at, (short) depth)
                .putShort(at + FRAGMENTS, (short) fragments)
                .putInt(at + MESSAGE_SIZE, messageSize);
    }

    /** Returns whether a connection could work with these at all. */
    public boolean areUsable() {
        return depth >= 1 && fragments >= 1 && Integer.compareUnsigned(messageSize, Layout.MAX_MESSAGE) <= 0;
    }

    public ConnectionParams withDepth(int newDepth) {
        return new ConnectionParams(newDepth, fragments);
    }

    @Override
    public String toString() {
        return "queue depth " + depth + ", " + fragments + " fragments, messages of "
                + Integer.toUnsignedString(messageSize) + " bytes";
    }
}
