package io.jlnet.internal.stream;

import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchListener;
import io.jlnet.lnet.MatchOption;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Receives all frames, packed end to end into buffers that take turns. A lost frame adds buffers. On the loop. */
final class FrameReceiver {
    private static final int BUFFER_BYTES = 256 << 10;
    private static final int FIRST_BUFFERS = 4;
    private static final int MAX_BUFFERS = 64;

    private final Endpoint endpoint;
    private final Frame frame = new Frame();
    private int buffers;

    /** The bytes that found no buffer, less the room that has been added for them. */
    private long shortfall;

    FrameReceiver(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** From any thread, once. */
    void open() {
        while (buffers < FIRST_BUFFERS) {
            addBuffer();
        }
        newEntry()
                .options(MatchOption.PUT, MatchOption.TRUNCATE, MatchOption.FALLBACK, MatchOption.FIRST)
                .attach(new Overflow());
    }

    private MatchEntry newEntry() {
        return endpoint.node.newMatchEntry().portal(Frame.PORTAL).matchBits(Frame.MATCH_BITS);
    }

    private void addBuffer() {
        buffers++;
        ByteBuffer bytes = ByteBuffer.allocate(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        newEntry()
                .options(MatchOption.PUT)
                .buffer(endpoint.node.buffers().wrap(bytes))
                .maxSize(Frame.SIZE + Frame.MAX_DATA)
                .attach(new ReceiveBuffer(bytes));
    }

    private final class ReceiveBuffer implements MatchListener {
        private final ByteBuffer bytes;

        ReceiveBuffer(ByteBuffer bytes) {
            this.bytes = bytes;
        }

        @Override
        public void onEvent(MatchEvent event) {
            int at = (int) event.offset();
            if (event.failure() == null && frame.decode(bytes, at, (int) event.length())) {
                endpoint.onFrame(event, frame, bytes, at + Frame.SIZE);
            }
        }

        @Override
        public void onUnlink(MatchEntry entry) {
            try {
                entry.attach(this);
            } catch (IllegalStateException e) {
                // The node is closing.
            }
        }
    }

    private final class Overflow implements MatchListener {
        @Override
        public void onEvent(MatchEvent event) {
            if (event.requestedLength() > Frame.SIZE + Frame.MAX_DATA || buffers == MAX_BUFFERS) {
                return;
            }
            shortfall += event.requestedLength();
            if (shortfall > 0) {
                shortfall -= BUFFER_BYTES / 2;
                try {
                    addBuffer();
                } catch (IllegalStateException e) {
                    // The node is closing.
                }
            }
        }

        @Override
        public void onUnlink(MatchEntry entry) {
            endpoint.stop();
        }
    }
}
