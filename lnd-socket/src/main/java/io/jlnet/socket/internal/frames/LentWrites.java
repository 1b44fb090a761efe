package io.jlnet.socket.internal.frames;

import io.jlnet.internal.driver.Outbound;
import io.jlnet.socket.internal.sockets.Scratch;
import io.jlnet.socket.internal.sockets.Stream;
import io.jlnet.socket.internal.wire.FrameHeader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Whole frames that an I/O thread writes. It gets several, so that it need not wait for the loop between them. */
final class LentWrites extends Loan {
    static final int MAX_FRAMES = 8;

    private static final class Frame extends Part {
        final ByteBuffer headers =
                ByteBuffer.allocate(FrameHeader.MAX_HEADERS_SIZE).order(ByteOrder.LITTLE_ENDIAN);
        boolean zeroCopy;
    }

    private final WriteBatch batch = new WriteBatch();
    /** The frames that are lent come first, in their order. Only the loop uses this array and the count. */
    private final Frame[] frames = new Frame[MAX_FRAMES];

    private int count;

    LentWrites(Stream stream, Lending lending, int headersSize) {
        super(stream, lending);
        for (int i = 0; i < MAX_FRAMES; i++) {
            frames[i] = new Frame();
            frames[i].headersSize = headersSize;
        }
    }

    /** Returns how many frames are lent and not yet accounted for. */
    int count() {
        return count;
    }

    /** Returns where the headers of the next frame go. */
    ByteBuffer nextHeaders() {
        return frames[count].headers;
    }

    void lend(Outbound message, boolean zeroCopy) {
        Frame frame = frames[count++];
        frame.set(message.memory, message.offset, message.header.payloadLength);
        frame.zeroCopy = zeroCopy;
        add(frame);
    }

    /** Takes back the frame at an index if nothing of it has left. */
    boolean withdraw(int index) {
        if (!withdraw(frames[index])) {
            return false;
        }
        forget(index);
        return true;
    }

    /** The frame at an index is no longer lent. */
    void forget(int index) {
        Frame frame = frames[index];
        System.arraycopy(frames, index + 1, frames, index, --count - index);
        frames[count] = frame;
    }

    @Override
    public boolean writes() {
        return true;
    }

    @Override
    int move(Part part, Scratch scratch) throws IOException {
        Frame frame = (Frame) part;
        int headersLeft = Math.max(0, frame.headersSize - frame.done);
        int skip = Math.max(0, frame.done - frame.headersSize);
        frame.memory.requirePresent(frame.offset + skip, frame.length - skip);
        scratch.bytes()
                .clear()
                .put(0, frame.headers, frame.headersSize - headersLeft, headersLeft)
                .position(headersLeft);
        batch.addPayload(scratch, frame.memory, frame.offset + skip, frame.length - skip, frame.zeroCopy);
        int taken = batch.write(scratch, stream);
        blocked = taken < batch.offered();
        return taken;
    }
}
