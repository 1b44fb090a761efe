package io.jlnet.internal.ops.selftest.node;

import io.jlnet.internal.ops.selftest.srpc.Srpc;
import io.jlnet.internal.ops.selftest.wire.SessionId;
import io.jlnet.internal.ops.selftest.wire.SrpcLayout;
import io.jlnet.internal.ops.selftest.wire.SrpcMessage;
import io.jlnet.internal.ops.selftest.wire.SrpcStatus;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Counters;
import io.jlnet.lnet.Loop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one session that a node can have, and the requests that begin, describe and end it. Each returns a status. */
final class TestSessions {
    private final Srpc srpc;
    private final Loop loop;
    private final Duration timeout;
    private final Runnable onEnd;
    private final Alarm expiry;
    private final List<TestSession> zombies = new ArrayList<>();
    private @Nullable TestSession current;
    private long maxActive;

    TestSessions(Srpc srpc, Duration timeout, Runnable onEnd) {
        this.srpc = srpc;
        this.loop = srpc.node.loop();
        this.timeout = timeout;
        this.onEnd = onEnd;
        this.expiry = loop.newAlarm(this::end);
    }

    @Nullable
    TestSession current() {
        return current;
    }

    /** Returns the session, if it is the one that a request names. */
    @Nullable
    TestSession named(SessionId id) {
        return current != null && current.id.equals(id) ? current : null;
    }

    void keepAlive() {
        if (current != null) {
            expiry.set(timeout.toNanos());
        }
    }

    int make(SrpcMessage request, SrpcMessage reply) {
        SessionId id = request.session(SrpcLayout.SESSION);
        if (!id.isValid()) {
            return SrpcStatus.EINVAL;
        }
        TestSession session = current;
        if (session != null && session.id.equals(id)) {
            session.uses++;
        } else if (session == null || request.bytes.getInt(SrpcLayout.MAKE_FORCE) != 0) {
            end();
            session = new TestSession(id, request.name(SrpcLayout.MAKE_NAME), request.features(), loop.nanoTime());
            current = session;
            keepAlive();
        }
        reply.bytes.putInt(SrpcLayout.MAKE_REPLY_TIMEOUT, (int) timeout.toSeconds());
        if (session.id.equals(id)) {
            return SrpcStatus.OK;
        }
        reply.setName(SrpcLayout.MAKE_REPLY_NAME, session.name);
        return SrpcStatus.EBUSY;
    }

    int remove(SrpcMessage request) {
        SessionId id = request.session(SrpcLayout.SESSION);
        TestSession session = named(id);
        if (session == null) {
            return !id.isValid() ? SrpcStatus.EINVAL : current == null ? SrpcStatus.ESRCH : SrpcStatus.EBUSY;
        }
        if (--session.uses == 0) {
            end();
        }
        return SrpcStatus.OK;
    }

    int describe(SrpcMessage reply) {
        if (current == null) {
            return SrpcStatus.ESRCH;
        }
        reply.bytes.putInt(SrpcLayout.DEBUG_REPLY_TIMEOUT, (int) timeout.toSeconds());
        reply.setName(SrpcLayout.DEBUG_REPLY_NAME, current.name);
        return SrpcStatus.OK;
    }

    int report(SrpcMessage request, SrpcMessage reply) {
        SessionId id = request.session(SrpcLayout.SESSION);
        TestSession session = named(id);
        if (session == null) {
            return id.isValid() ? SrpcStatus.ESRCH : SrpcStatus.EINVAL;
        }
        session.reportIn(reply, loop.nanoTime());
        srpc.reportIn(reply);
        removeEndedZombies();
        Counters counters = srpc.node.counters();
        maxActive = Math.max(maxActive, counters.active());
        reply.bytes
                .putInt(SrpcLayout.STAT_ZOMBIE_SESSIONS, zombies.size())
                .putInt(SrpcLayout.STAT_LNET_ACTIVE, (int) counters.active())
                .putInt(SrpcLayout.STAT_LNET_MAX_ACTIVE, (int) maxActive)
                .putInt(SrpcLayout.STAT_LNET_ERRORS, (int) counters.failed())
                .putInt(SrpcLayout.STAT_LNET_SENT, (int) counters.sent())
                .putInt(SrpcLayout.STAT_LNET_RECEIVED, (int) counters.received())
                .putInt(SrpcLayout.STAT_LNET_DROPPED, (int) counters.dropped())
                .putLong(SrpcLayout.STAT_LNET_SENT_BYTES, counters.sentBytes())
                .putLong(SrpcLayout.STAT_LNET_RECEIVED_BYTES, counters.receivedBytes());
        return SrpcStatus.OK;
    }

    void end() {
        TestSession session = current;
        if (session != null) {
            current = null;
            expiry.cancel();
            session.abort();
            zombies.add(session);
            removeEndedZombies();
            onEnd.run();
        }
    }

    private void removeEndedZombies() {
        zombies.removeIf(session -> session.activeBatches() == 0);
    }
}
