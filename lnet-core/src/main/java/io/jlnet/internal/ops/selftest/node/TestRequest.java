package io.jlnet.internal.ops.selftest.node;

import io.jlnet.internal.ops.selftest.data.Payloads;
import io.jlnet.internal.ops.selftest.srpc.Srpc;
import io.jlnet.internal.ops.selftest.traffic.Destination;
import io.jlnet.internal.ops.selftest.traffic.TestClient;
import io.jlnet.internal.ops.selftest.wire.SessionId;
import io.jlnet.internal.ops.selftest.wire.SrpcLayout;
import io.jlnet.internal.ops.selftest.wire.SrpcMessage;
import io.jlnet.internal.ops.selftest.wire.SrpcService;
import io.jlnet.internal.ops.selftest.wire.SrpcStatus;
import io.jlnet.internal.ops.selftest.wire.Workload;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;

/** A console's request to add a test. */
final class TestRequest {
    /** What one page holds. A kernel console garbles a longer list. */
    private static final int MAX_DESTINATIONS = 341;

    private static final int DESTINATION_BYTES = 12;

    private final SrpcMessage message;
    private final long batchId;
    private final int loops;
    private final int concurrency;
    private final int destinations;

    TestRequest(SrpcMessage message) {
        this.message = message;
        batchId = message.bytes.getLong(SrpcLayout.TEST_BATCH);
        loops = message.bytes.getInt(SrpcLayout.TEST_LOOPS);
        concurrency = message.bytes.getInt(SrpcLayout.TEST_CONCURRENCY);
        destinations = isClient() ? message.bytes.getInt(SrpcLayout.TEST_DESTINATIONS) : 0;
    }

    boolean isClient() {
        return message.bytes.get(SrpcLayout.TEST_IS_CLIENT) != 0;
    }

    /** Returns room for a client's list of servers, which it fetches from the console. */
    ByteBuffer newList() {
        return ByteBuffer.allocate(destinations * DESTINATION_BYTES).order(message.bytes.order());
    }

    /** Returns why the test cannot be added now, or {@link SrpcStatus#OK}. */
    int validate(TestSessions sessions) {
        SessionId id = message.session(SrpcLayout.TEST_SESSION);
        SrpcService service = SrpcService.withId(message.bytes.getInt(SrpcLayout.TEST_SERVICE));
        if (loops == 0
                || concurrency < 1
                || concurrency > Workload.MAX_CONCURRENCY
                || !id.isValid()
                || (service != SrpcService.BRW && service != SrpcService.PING)
                || (isClient() && (destinations < 1 || destinations > MAX_DESTINATIONS))) {
            return SrpcStatus.EINVAL;
        }
        TestSession session = sessions.named(id);
        if (session == null) {
            return SrpcStatus.ENOENT;
        }
        TestBatch batch = session.batch(batchId);
        if (batch != null && batch.activeTests() > 0) {
            return SrpcStatus.EBUSY;
        }
        return session.hasRoom(batchId, (long) destinations * concurrency) ? SrpcStatus.OK : SrpcStatus.ENOMEM;
    }

    void addServer(TestSession session) {
        session.reserve(batchId, 0).addServer();
    }

    /** Returns a status. */
    int addClient(TestSession session, ByteBuffer list, Srpc srpc, Payloads payloads) {
        Workload workload = Workload.askedBy(message);
        if (workload == null) {
            return SrpcStatus.EINVAL;
        }
        TestClient client = new TestClient(
                srpc, payloads, workload, session.features, (server, failure) -> session.countError(workload.kind()));
        while (list.hasRemaining()) {
            Destination server = new Destination(Nid.fromLong(list.getLong()), list.getInt());
            if (server.nid().equals(Nid.ANY) || server.pid() == -1) {
                return SrpcStatus.EINVAL;
            }
            client.addUnits(server, concurrency);
        }
        session.reserve(batchId, destinations * concurrency)
                .addClient(client, loops, message.bytes.get(SrpcLayout.TEST_STOP_ON_ERROR) != 0);
        return SrpcStatus.OK;
    }
}
