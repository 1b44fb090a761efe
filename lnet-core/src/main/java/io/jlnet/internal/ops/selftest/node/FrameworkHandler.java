package io.jlnet.internal.ops.selftest.node;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.ops.selftest.data.Payloads;
import io.jlnet.internal.ops.selftest.srpc.ServerRpc;
import io.jlnet.internal.ops.selftest.srpc.Srpc;
import io.jlnet.internal.ops.selftest.wire.SessionId;
import io.jlnet.internal.ops.selftest.wire.SrpcLayout;
import io.jlnet.internal.ops.selftest.wire.SrpcMessage;
import io.jlnet.internal.ops.selftest.wire.SrpcService;
import io.jlnet.internal.ops.selftest.wire.SrpcStatus;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Serves a console's requests. */
final class FrameworkHandler implements ServerRpc.Handler {
    private static final int RUN = 1;
    private static final int STOP = 2;
    private static final int QUERY = 3;

    private final ServerRpc rpc;
    private final TestSessions sessions;
    private final Srpc srpc;
    private final Payloads payloads;
    private @Nullable ByteBuffer servers;

    FrameworkHandler(ServerRpc rpc, TestSessions sessions, Srpc srpc, Payloads payloads) {
        this.rpc = rpc;
        this.sessions = sessions;
        this.srpc = srpc;
        this.payloads = payloads;
    }

    @Override
    public void onRequest(SrpcService service) {
        sessions.keepAlive();
        SrpcMessage request = rpc.request;
        TestSession session = sessions.current();
        boolean agreed = (service == SrpcService.MAKE_SESSION || service == SrpcService.DEBUG)
                ? request.hasKnownFeatures()
                : session == null || session.features == request.features();
        if (!agreed) {
            answer(SrpcStatus.EPROTO);
            return;
        }
        switch (service) {
            case DEBUG -> answer(sessions.describe(rpc.reply));
            case MAKE_SESSION -> answer(sessions.make(request, rpc.reply));
            case REMOVE_SESSION -> answer(sessions.remove(request));
            case STAT -> answer(sessions.report(request, rpc.reply));
            case BATCH -> controlBatch(request.bytes);
            case TEST -> addTest(new TestRequest(request));
            case BRW, PING -> rpc.drop();
        }
    }

    private void controlBatch(ByteBuffer request) {
        TestSession session = sessions.named(rpc.request.session(SrpcLayout.SESSION));
        TestBatch batch = session == null ? null : session.batch(request.getLong(SrpcLayout.BATCH_ID));
        if (batch == null) {
            answer(session == null ? SrpcStatus.ESRCH : SrpcStatus.ENOENT);
            return;
        }
        switch (request.getInt(SrpcLayout.BATCH_OPERATION)) {
            case RUN -> {
                batch.run();
                answer(SrpcStatus.OK);
            }
            case STOP -> {
                batch.stop(request.getInt(SrpcLayout.BATCH_ARGUMENT) != 0);
                answer(SrpcStatus.OK);
            }
            case QUERY -> answer(query(batch, request.getInt(SrpcLayout.BATCH_TEST_INDEX)));
            default -> rpc.drop();
        }
    }

    private int query(TestBatch batch, int test) {
        if (test < 0 || !batch.hasTest(test)) {
            return test < 0 ? SrpcStatus.EINVAL : SrpcStatus.ENOENT;
        }
        rpc.reply.bytes.putInt(
                SrpcLayout.BATCH_REPLY_ACTIVE, test == 0 ? batch.activeTests() : batch.activeUnits(test));
        return SrpcStatus.OK;
    }

    private void addTest(TestRequest test) {
        int status = test.validate(sessions);
        if (status != SrpcStatus.OK) {
            answer(status);
        } else if (test.isClient()) {
            ByteBuffer list = test.newList();
            servers = list;
            rpc.fetch(srpc.node.buffers().wrap(list), list.capacity());
        } else {
            test.addServer(requireNonNull(sessions.current()));
            answer(SrpcStatus.OK);
        }
    }

    @Override
    public void onBulkEnd(boolean moved) {
        if (!moved) {
            rpc.drop();
            return;
        }
        // Check again: other requests may have changed the session during the fetch.
        TestRequest test = new TestRequest(rpc.request);
        int status = test.validate(sessions);
        answer(
                status != SrpcStatus.OK
                        ? status
                        : test.addClient(requireNonNull(sessions.current()), requireNonNull(servers), srpc, payloads));
    }

    /** A reply names the node's own session, so a console can tell whether another console holds the node. */
    private void answer(int status) {
        TestSession session = sessions.current();
        rpc.reply.setSession(SrpcLayout.REPLY_SESSION, session == null ? SessionId.NONE : session.id);
        if (session != null && status != SrpcStatus.EPROTO) {
            rpc.reply.setFeatures(session.features);
        }
        rpc.answer(status);
    }
}
