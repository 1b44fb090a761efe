package io.jlnet.o2ib.internal.connection;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.o2ib.internal.device.QueuePairResources;
import io.jlnet.o2ib.internal.verbs.MemoryWindow;
import java.util.ArrayDeque;
import java.util.List;

/** A connection's memory windows. Their number doubles when a transfer finds none, or before keys would repeat. */
final class WindowPool {
    private static final int FIRST_WINDOWS = 2;
    /** Each doubling gives the first windows half as many again, so they reach the limit with under half their keys. */
    private static final int BINDS_PER_WINDOW = 32;

    private static final int BINDS_BEFORE_RETRY = 256;

    /** A window, and the key it was last bound with. */
    static final class ReusableWindow {
        final MemoryWindow window;
        int key;

        ReusableWindow(MemoryWindow window) {
            this.window = window;
            this.key = window.firstKey();
        }
    }

    private final EstablishedConnection connection;
    private final QueuePairResources qpResources;
    // Used round-robin, so that a key, of which we choose only 8 bits, repeats as late as possible.
    private final ArrayDeque<ReusableWindow> free = new ArrayDeque<>();
    private final LinkedQueue<RdmaTransfer> waiting = new LinkedQueue<>();
    private final int limit;
    private int made;
    private long binds;
    private long noGrowthBefore;
    private boolean growing;

    WindowPool(EstablishedConnection connection, QueuePairResources qpResources) {
        this.connection = connection;
        this.qpResources = qpResources;
        this.limit = qpResources.maxWindows();
        add(qpResources.windows());
    }

    /** Queues the transfer's message once it has a window. */
    void request(RdmaTransfer transfer) {
        waiting.add(transfer);
        grant();
    }

    void release(ReusableWindow window) {
        free.add(window);
        grant();
    }

    private void grant() {
        for (RdmaTransfer transfer; !free.isEmpty() && (transfer = waiting.poll()) != null; binds++) {
            ReusableWindow window = free.remove();
            window.key = MemoryWindow.keyAfter(window.key);
            transfer.window = window;
            transfer.needsBind = true;
            transfer.key = window.key;
            connection.outbox.enqueue(transfer);
        }
        if (made < limit
                && !growing
                && binds >= noGrowthBefore
                && connection.isOpen()
                && (!waiting.isEmpty() || binds > (long) made * BINDS_PER_WINDOW)) {
            grow(Math.min(limit - made, Math.max(FIRST_WINDOWS, made)));
        }
    }

    private void grow(int count) {
        growing = true;
        connection.resources.control.submit(() -> qpResources.addWindows(count), this::onGrown, this::onCannotGrow);
    }

    private void onGrown(List<MemoryWindow> windows) {
        growing = false;
        add(windows);
        grant();
    }

    private void add(List<MemoryWindow> windows) {
        windows.forEach(window -> free.add(new ReusableWindow(window)));
        made += windows.size();
    }

    /** With any window, transfers take turns. With none they fail, and the next one tries again. */
    private void onCannotGrow(Fault why) {
        growing = false;
        if (made > 0) {
            noGrowthBefore = binds + BINDS_BEFORE_RETRY;
            return;
        }
        for (int left = waiting.size(); left > 0; left--) {
            RdmaTransfer transfer = waiting.poll();
            if (transfer != null) {
                connection.sinks.onCannotExpose(transfer, why);
            }
        }
    }
}
