package io.jlnet.internal.selftest.node;

import io.jlnet.internal.selftest.srpc.Srpc;
import io.jlnet.internal.selftest.wire.Frame;
import io.jlnet.internal.selftest.wire.Layout;
import io.jlnet.internal.selftest.wire.SessionId;
import io.jlnet.internal.selftest.wire.Status;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Counters;
import io.jlnet.lnet.Loop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one session that a node can have, and the requests that begin, describe and end it. Each returns a status. */
final class Sessions {
    private final Srpc srpc;
    private final Loop loop;
    private final Duration timeout;
    private final Runnable onEnd;
    private final Alarm expiry;
    private final List<Session> windingDown = new ArrayList<>();
    private @Nullable Session current;
    private long mostActive;

    Sessions(Srpc srpc, Duration timeout, Runnable onEnd) {
        this.srpc = srpc;
        this.loop = srpc.node.loop();
        this.timeout = timeout;
        this.onEnd = onEnd;
        this.expiry = loop.newAlarm(this::end);
    }

    @Nullable
    Session current() {
        return current;
    }

    /** Returns the session, if it is the one that a request names. */
    @Nullable
    Session named(SessionId id) {
        return current != null && current.id.equals(id) ? current : null;
    }

    void keepAlive() {
        if (current != null) {
            expiry.set(timeout.toNanos());
        }
    }

    int make(Frame request, Frame reply) {
        SessionId id = request.session(Layout.SESSION);
        if (!id.isValid()) {
            return Status.EINVAL;
        }
        Session session = current;
        if (session != null && session.id.equals(id)) {
            session.uses++;
        } else if (session == null || request.bytes.getInt(Layout.MAKE_FORCE) != 0) {
            end();
            session = new Session(id, request.name(Layout.MAKE_NAME), request.features(), loop.nanoTime());
            current = session;
            keepAlive();
        }
        reply.bytes.putInt(Layout.MAKE_REPLY_TIMEOUT, (int) timeout.toSeconds());
        if (session.id.equals(id)) {
            return Status.OK;
        }
        reply.setName(Layout.MAKE_REPLY_NAME, session.name);
        return Status.EBUSY;
    }

    int remove(Frame request) {
        SessionId id = request.session(Layout.SESSION);
        Session session = named(id);
        if (session == null) {
            return !id.isValid() ? Status.EINVAL : current == null ? Status.ESRCH : Status.EBUSY;
        }
        if (--session.uses == 0) {
            end();
        }
        return Status.OK;
    }

    int describe(Frame reply) {
        if (current == null) {
            return Status.ESRCH;
        }
        reply.bytes.putInt(Layout.DEBUG_REPLY_TIMEOUT, (int) timeout.toSeconds());
        reply.setName(Layout.DEBUG_REPLY_NAME, current.name);
        return Status.OK;
    }

    int report(Frame request, Frame reply) {
        SessionId id = request.session(Layout.SESSION);
        Session session = named(id);
        if (session == null) {
            return id.isValid() ? Status.ESRCH : Status.EINVAL;
        }
        session.reportIn(reply, loop.nanoTime());
        srpc.reportIn(reply);
        forgetEnded();
        Counters counters = srpc.node.counters();
        mostActive = Math.max(mostActive, counters.active());
        reply.bytes
                .putInt(Layout.STAT_ZOMBIE_SESSIONS, windingDown.size())
                .putInt(Layout.STAT_LNET_ACTIVE, (int) counters.active())
                .putInt(Layout.STAT_LNET_MOST_ACTIVE, (int) mostActive)
                .putInt(Layout.STAT_LNET_ERRORS, (int) counters.failed())
                .putInt(Layout.STAT_LNET_SENT, (int) counters.sent())
                .putInt(Layout.STAT_LNET_RECEIVED, (int) counters.received())
                .putInt(Layout.STAT_LNET_DROPPED, (int) counters.dropped())
                .putLong(Layout.STAT_LNET_SENT_BYTES, counters.sentBytes())
                .putLong(Layout.STAT_LNET_RECEIVED_BYTES, counters.receivedBytes());
        return Status.OK;
    }

    void end() {
        Session session = current;
        if (session != null) {
            current = null;
            expiry.cancel();
            session.abort();
            windingDown.add(session);
            forgetEnded();
            onEnd.run();
        }
    }

    private void forgetEnded() {
        windingDown.removeIf(session -> session.activeBatches() == 0);
    }
}
