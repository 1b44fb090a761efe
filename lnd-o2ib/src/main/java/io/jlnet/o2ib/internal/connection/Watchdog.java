package io.jlnet.o2ib.internal.connection;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.concurrent.TimeUnit;

/** Closes an established connection whose peer has stalled. */
final class Watchdog {
    /** Connections that are made this close together are one set, or the two sides of a race. */
    private static final long SAME_SET_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long VERIFY_NANOS = TimeUnit.SECONDS.toNanos(4);
    private static final int CHECKS_PER_TIMEOUT = 4;

    private final Connection connection;
    private final Nid peer;
    private final LinkResources resources;
    private final Outbox outbox;
    private final Timer check = new Timer(this::check);
    private final Timer verifyTimeout = new Timer(this::onVerifyTimeout);

    Watchdog(Connection connection, Nid peer, LinkResources resources, Outbox outbox) {
        this.connection = connection;
        this.resources = resources;
        this.outbox = outbox;
        this.peer = peer;
    }

    void start() {
        resources.scheduler.schedule(check, resources.timeoutNanos() / CHECKS_PER_TIMEOUT);
    }

    void stop() {
        resources.scheduler.cancel(check);
        resources.scheduler.cancel(verifyTimeout);
    }

    private void check() {
        String overdue = outbox.overdue();
        if (overdue == null) {
            // A flush also sends the keepalive, when one is due.
            outbox.flushSoon();
            start();
        } else {
            connection.close(
                    resources.stalled(peer, overdue + " within " + Timeouts.describe(resources.timeoutNanos())));
        }
    }

    /** Sends a keepalive to check that the peer still has this connection, and closes it if no completion follows. */
    void verifyPeer() {
        if (!isVerifyingPeer() && resources.scheduler.now() - connection.createdAt > SAME_SET_NANOS) {
            resources.scheduler.schedule(verifyTimeout, VERIFY_NANOS);
            outbox.keepAliveNow();
        }
    }

    boolean isVerifyingPeer() {
        return verifyTimeout.isSet();
    }

    void onCompletion() {
        if (isVerifyingPeer()) {
            resources.scheduler.cancel(verifyTimeout);
        }
    }

    private void onVerifyTimeout() {
        connection.close(new Fault(Reason.CONNECTION_LOST, "the peer has replaced the connection with a new one"));
    }
}
