package io.jlnet.internal.rpc.client;

import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Loop;
import java.util.concurrent.TimeUnit;

/** Queues and limits the calls of one operation of one binding. Other operations can overtake them. On the loop. */
final class OperationQueue extends Linked<OperationQueue> {
    /** Their replies total at most 4 MiB, well within what a server queues for one peer. */
    private static final int MAX_RECENT = 256;

    private static final long PROBE_INTERVAL = TimeUnit.MILLISECONDS.toNanos(200);
    private static final int UNLIMITED = Integer.MAX_VALUE;

    final LinkedQueue<SendWindow.Slot> waiting = new LinkedQueue<>();
    /** The count of calls that are sent and not yet answered. */
    int sent;
    /** How many of those count against the {@link SendWindow}. */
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
        return recent < MAX_RECENT && sent < limit;
    }

    /** Limits the calls to those already sent, since the server takes no more. */
    void throttle() {
        limit = sent;
        step = 1;
        probe.set(PROBE_INTERVAL);
    }

    /** Probes for room, since the server does not announce when other clients' calls end. */
    private void raiseLimit() {
        if (waiting.isEmpty()) {
            limit = UNLIMITED;
            return;
        }
        limit = Math.min(limit, sent) + step;
        step = Math.min(2 * step, MAX_RECENT);
        probe.set(PROBE_INTERVAL);
        window.review(this);
    }
}
