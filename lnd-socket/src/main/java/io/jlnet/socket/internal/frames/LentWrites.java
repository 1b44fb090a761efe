package io.jlnet.socket.internal.frames;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.socket.internal.sockets.Scratch;
import io.jlnet.socket.internal.sockets.Stream;
import io.jlnet.socket.internal.wire.FrameHeader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** The first frames of a queue, while an I/O thread writes them. It gets several, so that it need not wait for the loop. */
final class LentWrites extends Loan {
    static final int MAX_FRAMES = 8;

    private static final class Frame extends Part {
        final ByteBuffer headers =
                ByteBuffer.allocate(FrameHeader.MAX_HEADERS_SIZE).order(ByteOrder.LITTLE_ENDIAN);
        boolean zeroCopy;
    }

    private final LinkedQueue<Outbound> queue;
    private final WriteBatch batch = new WriteBatch();
    /** The frames that are lent come first, in their order. Only the loop uses this, the count and the queue. */
    private final Frame[] frames = new Frame[MAX_FRAMES];

    private int count;

    LentWrites(Stream stream, Lending lending, LinkedQueue<Outbound> queue, int headersSize) {
        super(stream, lending);
        this.queue = queue;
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

    @Nullable
    Outbound firstNotLent() {
        Outbound message = queue.peek();
        for (int left = count; left > 0; left--) {
            message = requireNonNull(message).next();
        }
        return message;
    }

    /** Returns -1 for a message that is not lent. */
    private int indexOf(Outbound message) {
        Outbound each = queue.peek();
        for (int index = 0; index < count; index++) {
            if (each == message) {
                return index;
            }
            each = requireNonNull(each).next();
        }
        return -1;
    }

    /** For a message that is about to leave the queue. Returns false if the thread has begun to write it. */
    boolean takeBack(Outbound message) {
        int index = indexOf(message);
        return index < 0 || takeBack(index);
    }

    /** Takes back the messages from one on, as far as they have not begun. Returns the first of them that is not lent. */
    @Nullable
    Outbound takeBackFrom(Outbound message) {
        int index = indexOf(message);
        while (index >= 0 && count > index) {
            if (!takeBack(count - 1)) {
                return firstNotLent();
            }
        }
        return message;
    }

    private boolean takeBack(int index) {
        if (!withdraw(frames[index])) {
            return false;
        }
        forget(index);
        return true;
    }

    /** So many frames are written or recalled. */
    void forgetFirst(int ended) {
        for (int left = ended; left > 0; left--) {
            forget(0);
        }
    }

    private void forget(int index) {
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
