package io.jlnet.internal.rpc.transport;

import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchListener;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Node;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Receives the RPC messages for one set of match bits, packed end to end into buffers that are used again once full.
 * An entry with no room stands behind them, so that even a message which finds none free is noticed. On the loop.
 */
public final class MessageReceiver {
    /** The match bit that is not compared. */
    public static final long IGNORED = 1;
    /** Leaves a later version room for a longer header. */
    private static final int MAX_MESSAGE = RpcHeader.MAX_BODY + 1024;

    private static final int BUFFER_BYTES = 128 << 10;
    private static final int FIRST_BUFFERS = 2;
    private static final int MOST_BUFFERS = 128;
    private static final int MESSAGES_PER_BUFFER = BUFFER_BYTES / MAX_MESSAGE;

    /** How many messages of the largest size it can make room for. One buffer may be partly used. */
    public static final int MOST_EXPECTED = (MOST_BUFFERS - 1) * MESSAGES_PER_BUFFER;

    /** Takes the mail. The event, the frame and the body are lent for one call. */
    public interface Reader {
        void onMessage(MatchEvent event, RpcHeader frame, ByteBuffer body);

        /** A message that was lost: for want of room or to the close, or else because it made no sense. */
        void onUnread(MatchEvent event, boolean noRoom);

        /** The mailbox, or its node, has closed. */
        void onClosed();
    }

    private final Node node;
    private final int portal;
    private final long matchBits;
    private final Reader reader;
    private final RpcHeader frame = new RpcHeader();
    private final List<MatchEntry> entries = new ArrayList<>();
    private boolean closed;
    /** The bytes that have overflowed, less the room that has been added for them. */
    private long shortfall;

    private @Nullable Tray lastUsed;

    public MessageReceiver(Node node, int portal, long matchBits, Reader reader) {
        this.node = node;
        this.portal = portal;
        this.matchBits = matchBits;
        this.reader = reader;
    }

    /** From any thread, once. */
    public void open() {
        List<MatchEntry> first =
                Stream.generate(this::newEntry).limit(1 + FIRST_BUFFERS).toList();
        entries.addAll(first);
        first.get(0).attach(new Overflow());
        first.stream().skip(1).forEach(this::attachBuffer);
    }

    public void close() {
        closed = true;
        entries.forEach(MatchEntry::unlink);
    }

    /** Makes room for so many messages at once, up to {@link #MOST_EXPECTED}. */
    public void expect(int messages) {
        while ((buffers() - 1) * MESSAGES_PER_BUFFER < messages) {
            if (!grow()) {
                return;
            }
        }
    }

    private int buffers() {
        return entries.size() - 1;
    }

    private boolean grow() {
        if (closed || buffers() >= MOST_BUFFERS) {
            return false;
        }
        try {
            MatchEntry entry = newEntry();
            attachBuffer(entry);
            return entries.add(entry);
        } catch (IllegalStateException e) {
            // The node is closing.
            return false;
        }
    }

    private MatchEntry newEntry() {
        return node.newMatchEntry()
                .portal(portal)
                .matchBits(matchBits)
                .ignoreBits(IGNORED)
                .options(MatchOption.PUT, MatchOption.TRUNCATE, MatchOption.FIRST);
    }

    private void attachBuffer(MatchEntry entry) {
        ByteBuffer bytes = ByteBuffer.allocate(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        entry.buffer(node.buffers().wrap(bytes)).maxSize(MAX_MESSAGE).attach(new Tray(entry, bytes));
    }

    private final class Tray implements MatchListener {
        private final ByteBuffer bytes;
        private final ByteBuffer body;
        private final MatchEntry entry;
        private boolean recalled;

        Tray(MatchEntry entry, ByteBuffer bytes) {
            this.entry = entry;
            this.bytes = bytes;
            this.body = bytes.asReadOnlyBuffer();
        }

        @Override
        public void onEvent(MatchEvent event) {
            lastUsed = this;
            if (event.failure() != null) {
                return;
            }
            if (closed) {
                reader.onUnread(event, true);
                return;
            }
            int at = (int) event.offset();
            int length = (int) event.length();
            if (length == event.requestedLength() && frame.decode(bytes, at, length)) {
                reader.onMessage(
                        event,
                        frame,
                        body.order(ByteOrder.BIG_ENDIAN).limit(at + length).position(at + frame.headerSize));
            } else {
                reader.onUnread(event, false);
            }
        }

        @Override
        public void onUnlink(MatchEntry unlinked) {
            if (closed) {
                return;
            }
            entry.attach(this);
            // This one is in front again. The one that took over must be emptied too, or the reserve would silt up.
            if (!recalled && lastUsed != null && lastUsed != this) {
                lastUsed.recalled = true;
                lastUsed.entry.unlink();
            }
            recalled = false;
        }
    }

    private final class Overflow implements MatchListener {
        @Override
        public void onEvent(MatchEvent event) {
            reader.onUnread(event, true);
            shortfall += Math.min(event.requestedLength(), MAX_MESSAGE);
            if (shortfall > 0 && grow()) {
                shortfall -= BUFFER_BYTES - MAX_MESSAGE;
            }
        }

        @Override
        public void onUnlink(MatchEntry entry) {
            close();
            reader.onClosed();
        }
    }
}
