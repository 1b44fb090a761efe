package io.jlnet.internal.rpc.client;

import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Loop;
import java.util.concurrent.TimeUnit;

/** The calls of one operation of one binding, and how many may be sent. Other operations pass them. On the loop. */
final class OperationQueue extends Linked<OperationQueue> {
    /** Their replies are at most 4 MiB, which is well within what a server lets wait for one peer. */
    private static final int MOST_RECENT = 256;

    private static final long PROBE_INTERVAL = TimeUnit.MILLISECONDS.toNanos(200);
    private static final int UNLIMITED = Integer.MAX_VALUE;

    final LinkedQueue<SendWindow.Slot> waiting = new LinkedQueue<>();
    /** The calls that are with the server. */
    int sent;
    /** Those of them that count against the {@link SendWindow}. */
    int recent;

    private final SendWindow window;
    private final Alarm probe;
    private int limit = UNLIMITED;
    private int step;

    OperationQueue(Loop loop, SendWindow window) {
        this.window = window;
        this.probe = loop.newAlarm(this::raiseLimit);
    }

    boolean hasRoom() {
        return recent < MOST_RECENT && sent < limit;
    }

    /** The server takes no more than it has now. */
    void throttle() {
        limit = sent;
        step = 1;
        probe.set(PROBE_INTERVAL);
    }

    /** The server's room also grows when the calls of others end, of which it says nothing. */
    private void raiseLimit() {
        if (waiting.isEmpty()) {
            limit = UNLIMITED;
            return;
        }
        limit = Math.min(limit, sent) + step;
        step = Math.min(2 * step, MOST_RECENT);
        probe.set(PROBE_INTERVAL);
        window.review(this);
    }
}
