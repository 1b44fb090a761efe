package io.jlnet.internal.selftest.node;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.selftest.data.Payloads;
import io.jlnet.internal.selftest.srpc.Callee;
import io.jlnet.internal.selftest.srpc.Srpc;
import io.jlnet.internal.selftest.wire.Frame;
import io.jlnet.internal.selftest.wire.Layout;
import io.jlnet.internal.selftest.wire.Service;
import io.jlnet.internal.selftest.wire.SessionId;
import io.jlnet.internal.selftest.wire.Status;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Serves a console's requests. */
final class FrameworkHandler implements Callee.Handler {
    private static final int RUN = 1;
    private static final int STOP = 2;
    private static final int QUERY = 3;

    private final Callee callee;
    private final Sessions sessions;
    private final Srpc srpc;
    private final Payloads payloads;
    private @Nullable ByteBuffer servers;

    FrameworkHandler(Callee callee, Sessions sessions, Srpc srpc, Payloads payloads) {
        this.callee = callee;
        this.sessions = sessions;
        this.srpc = srpc;
        this.payloads = payloads;
    }

    @Override
    public void onRequest(Service service) {
        sessions.keepAlive();
        Frame request = callee.request;
        Session session = sessions.current();
        boolean agreed = (service == Service.MAKE_SESSION || service == Service.DEBUG)
                ? request.hasKnownFeatures()
                : session == null || session.features == request.features();
        if (!agreed) {
            answer(Status.EPROTO);
            return;
        }
        switch (service) {
            case DEBUG -> answer(sessions.describe(callee.reply));
            case MAKE_SESSION -> answer(sessions.make(request, callee.reply));
            case REMOVE_SESSION -> answer(sessions.remove(request));
            case STAT -> answer(sessions.report(request, callee.reply));
            case BATCH -> controlBatch(request.bytes);
            case TEST -> addTest(new TestRequest(request));
            case BRW, PING -> callee.drop();
        }
    }

    private void controlBatch(ByteBuffer request) {
        Session session = sessions.named(callee.request.session(Layout.SESSION));
        Batch batch = session == null ? null : session.batch(request.getLong(Layout.BATCH_ID));
        if (batch == null) {
            answer(session == null ? Status.ESRCH : Status.ENOENT);
            return;
        }
        switch (request.getInt(Layout.BATCH_OPERATION)) {
            case RUN -> {
                batch.run();
                answer(Status.OK);
            }
            case STOP -> {
                batch.stop(request.getInt(Layout.BATCH_ARGUMENT) != 0);
                answer(Status.OK);
            }
            case QUERY -> answer(query(batch, request.getInt(Layout.BATCH_TEST_INDEX)));
            default -> callee.drop();
        }
    }

    private int query(Batch batch, int test) {
        if (test < 0 || !batch.hasTest(test)) {
            return test < 0 ? Status.EINVAL : Status.ENOENT;
        }
        callee.reply.bytes.putInt(Layout.BATCH_REPLY_ACTIVE, test == 0 ? batch.activeTests() : batch.activeUnits(test));
        return Status.OK;
    }

    private void addTest(TestRequest test) {
        int status = test.obstacle(sessions);
        if (status != Status.OK) {
            answer(status);
        } else if (test.isClient()) {
            ByteBuffer list = test.newList();
            servers = list;
            callee.fetch(srpc.node.buffers().wrap(list), list.capacity());
        } else {
            test.addServer(requireNonNull(sessions.current()));
            answer(Status.OK);
        }
    }

    @Override
    public void onBulkEnd(boolean moved) {
        if (!moved) {
            callee.drop();
            return;
        }
        // Other requests have been served meanwhile.
        TestRequest test = new TestRequest(callee.request);
        int status = test.obstacle(sessions);
        answer(
                status != Status.OK
                        ? status
                        : test.addClient(requireNonNull(sessions.current()), requireNonNull(servers), srpc, payloads));
    }

    /** A reply names the node's own session, from which the console tells whose the node is. */
    private void answer(int status) {
        Session session = sessions.current();
        callee.reply.setSession(Layout.REPLY_SESSION, session == null ? SessionId.NONE : session.id);
        if (session != null && status != Status.EPROTO) {
            callee.reply.setFeatures(session.features);
        }
        callee.answer(status);
    }
}
