package io.jlnet.internal.selftest.node;

import io.jlnet.internal.selftest.data.Payloads;
import io.jlnet.internal.selftest.srpc.Srpc;
import io.jlnet.internal.selftest.traffic.Destination;
import io.jlnet.internal.selftest.traffic.Traffic;
import io.jlnet.internal.selftest.wire.Frame;
import io.jlnet.internal.selftest.wire.Layout;
import io.jlnet.internal.selftest.wire.Service;
import io.jlnet.internal.selftest.wire.SessionId;
import io.jlnet.internal.selftest.wire.Status;
import io.jlnet.internal.selftest.wire.Workload;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;

/** A console's request to add a test. */
final class TestRequest {
    /** What one page holds. A kernel console garbles a longer list. */
    private static final int MOST_DESTINATIONS = 341;

    private static final int DESTINATION_BYTES = 12;

    private final Frame frame;
    private final long batchId;
    private final int loops;
    private final int concurrency;
    private final int destinations;

    TestRequest(Frame frame) {
        this.frame = frame;
        batchId = frame.bytes.getLong(Layout.TEST_BATCH);
        loops = frame.bytes.getInt(Layout.TEST_LOOPS);
        concurrency = frame.bytes.getInt(Layout.TEST_CONCURRENCY);
        destinations = isClient() ? frame.bytes.getInt(Layout.TEST_DESTINATIONS) : 0;
    }

    boolean isClient() {
        return frame.bytes.get(Layout.TEST_IS_CLIENT) != 0;
    }

    /** Returns room for a client's list of servers, which it fetches from the console. */
    ByteBuffer newList() {
        return ByteBuffer.allocate(destinations * DESTINATION_BYTES).order(frame.bytes.order());
    }

    /** Returns why the test cannot be added now, or {@link Status#OK}. */
    int obstacle(Sessions sessions) {
        SessionId id = frame.session(Layout.TEST_SESSION);
        Service service = Service.withId(frame.bytes.getInt(Layout.TEST_SERVICE));
        if (loops == 0
                || concurrency < 1
                || concurrency > Workload.MOST_CONCURRENCY
                || !id.isValid()
                || (service != Service.BRW && service != Service.PING)
                || (isClient() && (destinations < 1 || destinations > MOST_DESTINATIONS))) {
            return Status.EINVAL;
        }
        Session session = sessions.named(id);
        if (session == null) {
            return Status.ENOENT;
        }
        Batch batch = session.batch(batchId);
        if (batch != null && batch.activeTests() > 0) {
            return Status.EBUSY;
        }
        return session.hasRoom(batchId, (long) destinations * concurrency) ? Status.OK : Status.ENOMEM;
    }

    void addServer(Session session) {
        session.makeRoom(batchId, 0).addServer();
    }

    /** Returns a status. */
    int addClient(Session session, ByteBuffer list, Srpc srpc, Payloads payloads) {
        Workload workload = Workload.askedBy(frame);
        if (workload == null) {
            return Status.EINVAL;
        }
        Traffic traffic = new Traffic(
                srpc, payloads, workload, session.features, (server, failure) -> session.countError(workload.kind()));
        while (list.hasRemaining()) {
            Destination server = new Destination(Nid.fromLong(list.getLong()), list.getInt());
            if (server.nid().equals(Nid.ANY) || server.pid() == -1) {
                return Status.EINVAL;
            }
            traffic.addUnits(server, concurrency);
        }
        session.makeRoom(batchId, destinations * concurrency)
                .addClient(traffic, loops, frame.bytes.get(Layout.TEST_STOP_ON_ERROR) != 0);
        return Status.OK;
    }
}
