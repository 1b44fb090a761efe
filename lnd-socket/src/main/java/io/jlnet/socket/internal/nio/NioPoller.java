package io.jlnet.socket.internal.nio;

import io.jlnet.internal.loop.Poller;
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

    final Selector selector;
    private final List<Watched> found = new ArrayList<>();
    private final Consumer<SelectionKey> remember = this::remember;
    // The selector's own wake-up is not enough, since a poll would use it up.
    private volatile boolean woken;

    private @Nullable Watched lastOnly;
    /** The stream that alone was ready, twice running. */
    private @Nullable NioStream likely;

    NioPoller(Selector selector) {
        this.selector = selector;
    }

    private void remember(SelectionKey key) {
        Watched watched = (Watched) key.attachment();
        watched.ready = key.readyOps();
        found.add(watched);
    }

    @Override
    public int poll() {
        if (found.isEmpty()) {
            selectNow(remember);
        }
        int count = found.size();
        if (count > 0) {
            Watched only = count == 1 ? found.get(0) : null;
            likely = only == lastOnly && only instanceof NioStream stream ? stream : null;
            lastOnly = only;
        }
        try {
            for (int i = 0; i < count; i++) {
                found.get(i).dispatch();
            }
        } finally {
            found.clear();
        }
        return count;
    }

    /** Reading a socket outright saves the select before it, about a tenth of a round trip on loopback. */
    @Override
    public int glance() {
        if (likely == null || !found.isEmpty()) {
            return poll();
        }
        return likely.tryRead() ? 1 : 0;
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
    public boolean arm() {
        return found.isEmpty();
    }

    @Override
    public void await(long timeoutNanos) {
        try {
            if (!woken && timeoutNanos > 0 && found.isEmpty()) {
                selector.select(remember, (timeoutNanos - 1) / NANOS_PER_MILLI + 1);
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
