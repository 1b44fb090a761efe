package io.jlnet.internal.rpc.client;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.rpc.wire.BulkArea;
import io.jlnet.internal.rpc.wire.Checksums;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchListener;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One buffer of a call, accessible to its server until the outcome. */
final class ExposedBulk implements MatchListener {
    private static final MatchOption[] SOURCE = {MatchOption.GET, MatchOption.REMOTE_OFFSET};
    private static final MatchOption[] SINK = {MatchOption.PUT, MatchOption.REMOTE_OFFSET};

    final PushedBytes pushed = new PushedBytes();

    private final Client client;
    private final CallState state;
    private final boolean isSink;
    private final Attempts call;
    private final List<MatchEntry> windows = new ArrayList<>();
    private @Nullable Buffer buffer;
    private @Nullable ArrivingSource arriving;
    private BulkArea area = BulkArea.FIRST;
    private int windowCount;
    private int attached;
    private long key;

    ExposedBulk(Client client, CallState state, boolean isSink) {
        this.client = client;
        this.state = state;
        this.isSink = isSink;
        this.call = state.attempts;
    }

    /** Runs on the caller's thread, so that an unusable buffer throws there. */
    void set(Buffer bytes) {
        if (isSink && bytes.isReadOnly()) {
            throw new IllegalArgumentException("a read-only buffer cannot be a sink");
        }
        long count = (bytes.length() + RpcHeader.WINDOW - 1) / RpcHeader.WINDOW;
        if (count > 1 << RpcHeader.WINDOW_BITS) {
            throw new IllegalArgumentException("bulk has at most 128 TiB, not " + bytes.length() + " bytes");
        }
        for (int i = 0; i < count; i++) {
            if (i == windows.size()) {
                windows.add(client.node
                        .newMatchEntry()
                        .portal(RpcHeader.BULK_PORTAL)
                        .from(state.target.server()));
            }
            long start = i * RpcHeader.WINDOW;
            windows.get(i)
                    .buffer(bytes, start, Math.min(RpcHeader.WINDOW, bytes.length() - start))
                    .options(isSink ? SINK : SOURCE);
        }
        buffer = bytes;
        windowCount = (int) count;
    }

    void clear() {
        buffer = null;
        windowCount = 0;
    }

    /** On the caller's thread. */
    void check() {
        if (buffer != null && !buffer.isOpen()) {
            throw new IllegalStateException("the call's source or sink is closed");
        }
    }

    /** Returns false if it has aborted the call instead. */
    boolean expose(BulkArea where) {
        area = where;
        key = state.bulk.key + where.start / RpcHeader.WINDOW;
        arriving = this == state.bulk.source && buffer != null
                ? ArrivingSource.of(client, state, buffer, key, this)
                : null;
        if (arriving != null) {
            return arriving.expose();
        }
        for (int i = 0; i < windowCount; i++) {
            windows.get(i).matchBits(key + i).attach(this);
            attached++;
        }
        return true;
    }

    boolean holdsRequest(Binding binding) {
        return arriving != null && arriving.holdsRequest(binding);
    }

    void describe(RpcHeader request) {
        if (arriving != null) {
            arriving.describe(request);
        }
    }

    long length() {
        return buffer == null ? 0 : buffer.length();
    }

    void withdraw() {
        if (arriving != null) {
            arriving.withdraw();
        }
        for (int i = 0; i < windowCount; i++) {
            windows.get(i).unlink();
        }
    }

    boolean isSet() {
        return buffer != null;
    }

    boolean isExposed() {
        return attached > 0 || (arriving != null && arriving.isExposed());
    }

    @Override
    public void onEvent(MatchEvent event) {
        LnetException failure = event.failure();
        if (failure != null && failure.reason() == Reason.BAD_BUFFER && call.isOpen()) {
            call.abort(Reason.BAD_BUFFER, String.valueOf(failure.getMessage()));
        }
        if (!call.isOpen() || failure != null) {
            return;
        }
        long offset = (event.matchBits() - key) * RpcHeader.WINDOW + event.offset();
        if (isSink) {
            pushed.add(offset, event.length());
        }
        if (!state.bulk.checksums) {
            return;
        }
        int sum;
        try {
            sum = Checksums.of(requireNonNull(buffer), offset, event.length());
        } catch (LnetException e) {
            call.abort(e.reason(), String.valueOf(e.getMessage()));
            return;
        } catch (IllegalStateException e) {
            call.abort(Reason.BAD_ARGUMENT, "cannot read the source or sink during the call: " + e.getMessage());
            return;
        }
        if (!event.isPut()) {
            call.sender.sendChecksum(area.start + offset, event.length(), sum);
        } else if (sum != (int) event.headerData()) {
            call.abort(
                    Reason.BAD_CHECKSUM,
                    "the " + event.length() + " bytes at offset " + offset
                            + " of the sink are not those that the server sent");
        }
    }

    @Override
    public void onUnlink(MatchEntry entry) {
        attached--;
        call.releaseIfDone();
    }
}
