package io.jlnet.socket.internal.frames;

import io.jlnet.internal.runtime.memory.FileSegment;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.socket.internal.sockets.Scratch;
import io.jlnet.socket.internal.sockets.Stream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** What one write offers: bytes copied into a buffer, and then at most one run that the socket takes where it lies. */
final class WriteBatch {
    private @Nullable ByteBuffer direct;
    private @Nullable FileSegment file;
    private int fileOffset;
    private int fileCount;
    private int offered;

    /** Adds as much of a payload as fits. Returns whether it has met a run that is not copied, which ends the batch. */
    boolean addPayload(Scratch scratch, Memory memory, long offset, int length, boolean zeroCopy) {
        ByteBuffer out = scratch.bytes();
        for (int done = 0; done < length && out.hasRemaining(); ) {
            long at = offset + done;
            int index = memory.indexAt(at);
            int run = memory.runAt(index, at, length - done);
            if (length - done >= Staging.MIN_DIRECT_RUN) {
                direct = Staging.directWindow(memory, at, length - done, scratch.view());
                if (direct != null) {
                    return true;
                }
                if (zeroCopy && ZeroCopySends.startsFileRun(memory, at, length - done)) {
                    file = (FileSegment) memory.segment(index);
                    fileOffset = (int) (at - memory.startOf(index));
                    fileCount = run;
                    return true;
                }
            }
            int count = Math.min(run, out.remaining());
            memory.copyTo(at, out, out.position(), count);
            out.position(out.position() + count);
            done += count;
        }
        return false;
    }

    /** Returns how many bytes the socket has taken. A file's run is left for the next batch if bytes precede it. */
    int write(Scratch scratch, Stream stream) throws IOException {
        ByteBuffer out = scratch.bytes().flip();
        ByteBuffer payload = direct;
        FileSegment source = file;
        direct = null;
        file = null;
        offered = out.remaining();
        if (payload != null) {
            offered += payload.remaining();
            return out.hasRemaining() ? stream.write(out, payload) : stream.write(payload);
        }
        if (source != null && offered == 0) {
            offered = fileCount;
            return stream.write(source, fileOffset, fileCount);
        }
        return stream.write(out);
    }

    /** Returns how many bytes the last write offered. */
    int offered() {
        return offered;
    }
}
