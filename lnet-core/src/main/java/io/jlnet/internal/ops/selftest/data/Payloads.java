package io.jlnet.internal.ops.selftest.data;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Buffers;
import io.jlnet.lnet.LnetException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The memory of bulk tests: one source for all, one sink for all unchecked data, and a budget of checked sinks. */
public final class Payloads {
    /** A test that waits for a checked sink. */
    public interface Borrower {
        int sinkBytes();

        void onSink(Sink sink);
    }

    static final int SINK_BUDGET = 32 << 20;
    private static final int SMALLEST_SINK = 4096;

    public final Buffer source;
    public final Buffer uncheckedSink;

    private final Buffers buffers;
    private final Patterns patterns = new Patterns();
    private final Set<Sink> sinks = new HashSet<>();
    /** By the power of two that is their size. */
    private final List<ArrayDeque<Sink>> idle =
            Stream.generate(ArrayDeque<Sink>::new).limit(Integer.SIZE).toList();

    private final ArrayDeque<Borrower> waiting = new ArrayDeque<>();
    private long sinkBytes;
    private boolean lending;
    private boolean closed;

    /** Best called off the loop, where memory is pinned at once. */
    public Payloads(Buffers buffers, int sourceBytes, int uncheckedBytes) {
        this.buffers = buffers;
        source = allocate(sourceBytes);
        uncheckedSink = allocate(uncheckedBytes);
        if (sourceBytes > 0) {
            patterns.fill(source.bytes());
        }
    }

    private Buffer allocate(int length) {
        try {
            return length == 0 ? buffers.wrap(ByteBuffer.allocate(0)) : buffers.allocate(length);
        } catch (LnetException poolIsFull) {
            // Under a low locked-memory limit a test keeps its concurrency, at the price of a copy.
            return buffers.wrap(ByteBuffer.allocate(length));
        }
    }

    /** Lends a sink now, or in turn as others come back. */
    public void borrow(Borrower borrower) {
        waiting.add(borrower);
        lend();
    }

    /** Returns whether the borrower was still waiting. */
    public boolean withdraw(Borrower borrower) {
        return waiting.remove(borrower);
    }

    public void giveBack(Sink sink) {
        if (!closed) {
            idleOf((int) sink.buffer.length()).add(sink);
            lend();
        }
    }

    /** A loop, not a recursion: a borrower may give its sink straight back. */
    private void lend() {
        if (lending) {
            return;
        }
        lending = true;
        try {
            for (Sink sink; !closed && !waiting.isEmpty() && (sink = take(waiting.element())) != null; ) {
                waiting.remove().onSink(sink);
            }
        } finally {
            lending = false;
        }
    }

    private @Nullable Sink take(Borrower borrower) {
        int size = Math.max(SMALLEST_SINK, Integer.highestOneBit(borrower.sinkBytes() - 1) << 1);
        Sink sink = idleOf(size).pollLast();
        if (sink == null && sinkBytes + size > SINK_BUDGET) {
            trim();
        }
        if (sink == null && sinkBytes + size <= SINK_BUDGET) {
            sink = new Sink(allocate(size), patterns);
            sinks.add(sink);
            sinkBytes += size;
        }
        return sink;
    }

    private ArrayDeque<Sink> idleOf(int size) {
        return idle.get(Integer.numberOfTrailingZeros(size));
    }

    /** Frees the idle checked sinks. */
    public void trim() {
        for (int power = 0; power < idle.size(); power++) {
            for (Sink sink; (sink = idle.get(power).poll()) != null; ) {
                sinks.remove(sink);
                sinkBytes -= sink.buffer.length();
                sink.buffer.close();
            }
        }
    }

    /** Frees each buffer once no transfer uses it. Borrowers must no longer read their sinks. */
    public void close() {
        if (!closed) {
            closed = true;
            trim();
            sinks.forEach(sink -> sink.buffer.close());
            source.close();
            uncheckedSink.close();
        }
    }
}
