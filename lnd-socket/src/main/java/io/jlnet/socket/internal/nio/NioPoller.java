package io.jlnet.socket.internal.nio;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.runtime.loop.Poller;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Selects, and then calls handlers. What {@link #await} finds is kept, so that waking up costs no second select. */
final class NioPoller implements Poller {
    private static final long NANOS_PER_MILLI = 1_000_000;

    /** Direct reads before a socket bypasses the selector: enough to pay for the two system calls that this costs. */
    static final int HITS_BEFORE_BYPASS = 64;

    /** A bypassed socket costs a read in every poll, so it returns to the selector after this many empty ones. */
    private static final int MAX_EMPTY_POLLS = 64;

    final Selector selector;
    final IoThreads threads;
    private final List<Watched> found = new ArrayList<>();
    private final Consumer<SelectionKey> remember = this::remember;
    // The selector's own wake-up is not enough, since a poll would consume it.
    private volatile boolean woken;

    private boolean hasAwaited;
    private @Nullable Watched lastOnly;
    /** The only ready stream in each of the last two selects. */
    private @Nullable NioStream likely;

    /** Direct reads that have returned data since the last sleep, or the last event on another socket. */
    private int hits;

    private int emptyPolls;

    NioPoller(Selector selector, IoThreads threads) {
        this.threads = threads;
        this.selector = selector;
    }

    private void remember(SelectionKey key) {
        Watched watched = (Watched) key.attachment();
        watched.ready = key.readyOps();
        found.add(watched);
    }

    @Override
    public int poll() {
        if (found.isEmpty() && !hasAwaited) {
            selectNow(remember);
        }
        hasAwaited = false;
        int count = found.size();
        if (count == 0) {
            return isBypassing() ? pollBypassed() : 0;
        }
        Watched only = count == 1 ? found.get(0) : null;
        if (only != likely || isBypassing()) {
            stopBypassing();
        }
        likely = only == lastOnly && only instanceof NioStream stream ? stream : null;
        lastOnly = only;
        try {
            for (int i = 0; i < count; i++) {
                found.get(i).dispatch();
            }
        } finally {
            found.clear();
        }
        return count;
    }

    /** Reading the likely socket directly saves a select, about a tenth of a round trip on loopback. */
    @Override
    public int pollRecent() {
        return likely == null || !found.isEmpty() ? poll() : readLikely();
    }

    private int pollBypassed() {
        int count = readLikely();
        if (count == 0 && ++emptyPolls == MAX_EMPTY_POLLS) {
            stopBypassing();
        }
        return count;
    }

    private int readLikely() {
        NioStream stream = requireNonNull(likely);
        if (!stream.tryRead()) {
            return 0;
        }
        emptyPolls = 0;
        if (!isBypassing() && ++hits == HITS_BEFORE_BYPASS) {
            // Telling the selector of each packet delays the read by about 0.1 µs.
            stream.bypassSelector(SelectionKey.OP_READ);
        }
        return 1;
    }

    private boolean isBypassing() {
        return hits == HITS_BEFORE_BYPASS;
    }

    private void stopBypassing() {
        if (isBypassing()) {
            requireNonNull(likely).bypassSelector(0);
        }
        hits = 0;
    }

    /** A channel that was registered keeps its descriptor until the next select. */
    void releaseClosed() {
        selectNow(key -> {});
    }

    private void selectNow(Consumer<SelectionKey> action) {
        try {
            selector.selectNow(action);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean isInBulk() {
        return threads.isBusy();
    }

    @Override
    public boolean arm() {
        stopBypassing();
        return found.isEmpty();
    }

    @Override
    public void await(long timeoutNanos) {
        try {
            if (!woken && timeoutNanos > 0 && found.isEmpty()) {
                selector.select(remember, (timeoutNanos - 1) / NANOS_PER_MILLI + 1);
                hasAwaited = true;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            woken = false;
        }
    }

    @Override
    public void wake() {
        woken = true;
        selector.wakeup();
    }

    @Override
    public boolean canBeWatched() {
        return false;
    }
}
