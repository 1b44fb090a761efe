package io.jlnet.socket.internal.frames;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.socket.internal.sockets.Scratch;
import io.jlnet.socket.internal.sockets.Stream;
import io.jlnet.socket.internal.wire.FrameHeader;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The rest of one payload, which an I/O thread reads into its sink. The next headers come with it if they are there. */
final class LentRead extends Loan {
    /** Why the sink could not take the last bytes that were read. For the loop, once the loan has stopped. */
    @Nullable
    Fault sinkFault;

    private final Part payload = new Part();
    private final int headersSize;
    private final byte[] beyond = new byte[FrameHeader.MAX_HEADERS_SIZE];
    private int beyondLength;

    LentRead(Stream stream, Lending lending, int headersSize) {
        super(stream, lending);
        this.headersSize = headersSize;
    }

    void lend(Memory sink, long offset, int length) {
        sinkFault = null;
        beyondLength = 0;
        payload.set(sink, offset, length);
        add(payload);
    }

    /** Adds what was read beyond the payload to a buffer. */
    ByteBuffer takeBeyond(ByteBuffer to) {
        return to.put(beyond, 0, beyondLength);
    }

    @Override
    public boolean writes() {
        return false;
    }

    @Override
    int move(Part part, Scratch scratch) throws IOException {
        long offset = part.offset + part.done;
        int left = part.length - part.done;
        ByteBuffer direct = Staging.directWindow(part.memory, offset, left, scratch.view());
        ByteBuffer copied = scratch.bytes().clear();
        int count;
        if (direct == null) {
            count = stream.read(copied.limit(Math.min(left + headersSize, copied.capacity())));
        } else {
            count = direct.remaining() == left ? stream.read(direct, copied.limit(headersSize)) : stream.read(direct);
        }
        blocked = (direct != null ? direct : copied).hasRemaining();
        if (count < 0) {
            stop();
            return 0;
        }
        if (count > left) {
            beyondLength = count - left;
            copied.get(copied.position() - beyondLength, beyond, 0, beyondLength);
            count = left;
        }
        if (direct == null) {
            try {
                part.memory.copyFrom(offset, copied, 0, count);
            } catch (RuntimeException e) {
                sinkFault = Fault.ofMemory(e);
                stop();
            }
        }
        return count;
    }
}
