package io.jlnet.internal.rpc.server;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.collections.LongMap;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records which calls have been executed, within limits, and up to which id records were evicted. On the loop. */
final class ExecutionHistory {
    private static final int MAX_SESSIONS = 1 << 16;
    private static final int MAX_POOLED = 1024;
    /** Roughly the memory that a record takes besides its body. */
    private static final int RECORD_BYTES = 256;

    private final SplittableRandom random;
    private final LongMap<ClientSession> sessions = new LongMap<>();
    /** One map for all sessions, so that the budget bounds it: a map never shrinks. */
    private final LongMap<Execution> executions = new LongMap<>();

    private final LinkedQueue<ClientSession> leastRecentFirst = new LinkedQueue<>();
    private final LinkedQueue<Execution.CacheNode> oldestReplyFirst = new LinkedQueue<>();
    private final ArrayDeque<Execution> pool = new ArrayDeque<>();
    private final long budget;
    private long cachedBytes;

    ExecutionHistory(long budget, long seed) {
        this.random = new SplittableRandom(seed);
        this.budget = budget;
    }

    @Nullable
    ClientSession find(long client) {
        return sessions.get(client);
    }

    /** Returns a call's record. By rare chance or by malice it may be another session's, with the same key. */
    @Nullable
    Execution find(ClientSession session, long id) {
        return executions.get(keyOf(session, id));
    }

    private static long keyOf(ClientSession session, long id) {
        return session.incarnation + id;
    }

    ClientSession sessionOf(long client) {
        ClientSession session = sessions.get(client);
        if (session == null) {
            makeRoomForSession();
            session = new ClientSession(client, random.nextLong() | 1);
            sessions.put(client, session);
        }
        leastRecentFirst.remove(session);
        leastRecentFirst.add(session);
        return session;
    }

    /** Returns the least recent first. */
    List<ClientSession> sessions() {
        return Stream.iterate(leastRecentFirst.peek(), Objects::nonNull, ClientSession::next)
                .toList();
    }

    private void makeRoomForSession() {
        ClientSession oldest = sessions.size() < MAX_SESSIONS ? null : leastRecentFirst.peek();
        while (oldest != null && oldest.running > 0) {
            oldest = oldest.next();
        }
        if (oldest != null) {
            evict(oldest);
        }
    }

    /** None of its calls may be running. */
    void evict(ClientSession session) {
        leastRecentFirst.remove(session);
        sessions.remove(session.client);
        for (Execution first; (first = session.executions.peek()) != null; ) {
            forget(first);
        }
    }

    /** Drops the records below the client's watermark, and cancels those calls that still run. */
    void advance(ClientSession session, long watermark) {
        session.watermark = Math.max(session.watermark, watermark);
        for (Execution first; (first = session.executions.peek()) != null && first.id < session.watermark; ) {
            if (first.parked) {
                session.executions.remove(first);
            } else if (first.call != null) {
                first.call.abandon();
            } else {
                forget(first);
            }
        }
    }

    /** The reply will take the return path of the session's latest request. */
    Execution begin(ClientSession session, long id) {
        Execution execution = pool.isEmpty() ? new Execution() : pool.removeLast();
        execution.belongTo(session);
        execution.id = id;
        execution.parked = false;
        execution.path.copyFrom(session.path);
        executions.put(keyOf(session, id), execution);
        session.executions.add(execution);
        session.running++;
        return execution;
    }

    /** Caches the reply, as far as the budget allows. The caller must not use the record afterwards. */
    void finish(Execution execution, ReplyStatus status, int code, ByteBuffer body) {
        execution.call = null;
        execution.status = status;
        execution.code = code;
        execution.body.set(body);
        execution.session().running--;
        oldestReplyFirst.add(execution.cacheNode);
        cachedBytes += costOf(execution);
        while (cachedBytes > budget) {
            Execution oldest = requireNonNull(oldestReplyFirst.peek()).execution();
            oldest.session().forgottenUpTo = Math.max(oldest.session().forgottenUpTo, oldest.id);
            forget(oldest);
        }
    }

    /** The client has ended a parked call, so its record is needed only to stop a late copy. */
    void finishParked(Execution execution) {
        execution.parked = false;
        if (execution.isQueued()) {
            finish(execution, ReplyStatus.ABANDONED, 0, OutgoingMessage.NO_BODY);
        } else {
            forget(execution);
        }
    }

    private void forget(Execution execution) {
        ClientSession session = execution.session();
        if (oldestReplyFirst.remove(execution.cacheNode)) {
            cachedBytes -= costOf(execution);
        } else {
            session.running--;
        }
        executions.remove(keyOf(session, execution.id));
        session.executions.remove(execution);
        execution.belongTo(null);
        execution.path.peer = Nid.ANY;
        execution.call = null;
        if (pool.size() < MAX_POOLED) {
            pool.add(execution);
        }
    }

    private static int costOf(Execution execution) {
        return RECORD_BYTES + execution.body.capacity();
    }
}
