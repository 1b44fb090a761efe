package io.jlnet.socket.internal.frames;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.socket.internal.sockets.Scratch;
import io.jlnet.socket.internal.sockets.Stream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The rest of one payload, which an I/O thread reads into its sink. */
final class LentRead extends Loan {
    /** Why the sink could not take the last bytes that were read. For the loop, once the loan has stopped. */
    @Nullable
    Fault sinkFault;

    private final Part payload = new Part();

    LentRead(Stream stream, Lending lending) {
        super(stream, lending);
    }

    void lend(Memory sink, long offset, int length) {
        sinkFault = null;
        payload.set(sink, offset, length);
        add(payload);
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
        ByteBuffer to = direct != null
                ? direct
                : scratch.bytes().clear().limit(Math.min(left, scratch.bytes().capacity()));
        int count = stream.read(to);
        blocked = to.hasRemaining();
        if (count < 0) {
            stop();
            return 0;
        }
        if (direct == null) {
            try {
                part.memory.copyFrom(offset, to, 0, count);
            } catch (RuntimeException e) {
                sinkFault = Fault.ofMemory(e);
                stop();
            }
        }
        return count;
    }
}
