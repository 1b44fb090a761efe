package io.jlnet.internal.rpc.transport;

import io.jlnet.internal.rpc.wire.Metadata;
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
 * Receives the RPC messages for one set of match bits, packed end to end into buffers that are reposted once full. A
 * zero-length entry behind them catches any message that finds no free buffer, so its loss is noticed. On the loop.
 */
public final class MessageReceiver {
    /** The match bit that is not compared. */
    public static final long IGNORED = 1;
    /** Leaves a later version room for a longer header. */
    private static final int MAX_MESSAGE = RpcHeader.MAX_BODY + 1024;

    private static final int BUFFER_BYTES = 128 << 10;
    private static final int FIRST_BUFFERS = 2;
    private static final int MAX_BUFFERS = 128;
    private static final int MESSAGES_PER_BUFFER = BUFFER_BYTES / MAX_MESSAGE;

    /** How many messages of the largest size it can make room for. One buffer may be partly used. */
    public static final int MAX_EXPECTED = (MAX_BUFFERS - 1) * MESSAGES_PER_BUFFER;

    /** Handles the messages. The event, the header and the body are valid only during the call. */
    public interface Reader {
        void onMessage(MatchEvent event, RpcHeader header, ByteBuffer body);

        /** A message was dropped: with {@code noRoom} for lack of a buffer or during close, otherwise as malformed. */
        void onDropped(MatchEvent event, boolean noRoom);

        /** The receiver, or its node, has closed. */
        void onClosed();
    }

    private final Node node;
    private final int portal;
    private final long matchBits;
    private final int maxMessage;
    private final Reader reader;
    private final RpcHeader header = new RpcHeader();
    private final List<MatchEntry> entries = new ArrayList<>();
    private boolean closed;
    /** The bytes that have overflowed, less the buffer space that has been added for them. */
    private long shortfall;

    private @Nullable ReceiveBuffer lastUsed;

    public MessageReceiver(Node node, int portal, long matchBits, Reader reader) {
        this.node = node;
        this.portal = portal;
        this.matchBits = matchBits;
        this.maxMessage = MAX_MESSAGE + (portal == RpcHeader.REQUEST_PORTAL ? Metadata.MAX_SIZE : 0);
        this.reader = reader;
    }

    /** Callable from any thread, once. */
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

    /** Makes room for this many messages at once, up to {@link #MAX_EXPECTED}. */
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
        if (closed || buffers() >= MAX_BUFFERS) {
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
        entry.buffer(node.buffers().wrap(bytes)).maxSize(maxMessage).attach(new ReceiveBuffer(entry, bytes));
    }

    private final class ReceiveBuffer implements MatchListener {
        private final ByteBuffer bytes;
        private final ByteBuffer body;
        private final MatchEntry entry;
        private boolean unlinkedEarly;

        ReceiveBuffer(MatchEntry entry, ByteBuffer bytes) {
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
                reader.onDropped(event, true);
                return;
            }
            int at = (int) event.offset();
            int length = (int) event.length();
            if (length == event.requestedLength() && header.decode(bytes, at, length)) {
                reader.onMessage(
                        event,
                        header,
                        body.order(ByteOrder.BIG_ENDIAN).limit(at + length).position(at + header.headerSize));
            } else {
                reader.onDropped(event, false);
            }
        }

        @Override
        public void onUnlink(MatchEntry unlinked) {
            if (closed) {
                return;
            }
            entry.attach(this);
            // This buffer is first again. Repost the one that took over too, or the spare buffers would slowly fill up.
            if (!unlinkedEarly && lastUsed != null && lastUsed != this) {
                lastUsed.unlinkedEarly = true;
                lastUsed.entry.unlink();
            }
            unlinkedEarly = false;
        }
    }

    private final class Overflow implements MatchListener {
        @Override
        public void onEvent(MatchEvent event) {
            reader.onDropped(event, true);
            shortfall += Math.min(event.requestedLength(), maxMessage);
            if (shortfall > 0 && grow()) {
                shortfall -= BUFFER_BYTES - maxMessage;
            }
        }

        @Override
        public void onUnlink(MatchEntry entry) {
            close();
            reader.onClosed();
        }
    }
}
