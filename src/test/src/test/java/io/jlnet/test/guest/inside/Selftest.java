package io.jlnet.test.guest.inside;

import static java.util.Objects.requireNonNull;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.test.guest.inside.Srpc.Service;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A selftest session with one kernel node, in which jlnet is the console and one end of the bulk test. */
final class Selftest {
    private static final long BATCH = 1;
    private static final int RUN = 1;
    private static final int QUERY = 3;

    private final Node node;
    private final Srpc srpc;
    private final long self;
    private final long stamp = System.currentTimeMillis();

    /** Starts the session, which ends any earlier one. */
    Selftest(Node node, Nid kernel) throws Exception {
        this.node = node;
        srpc = new Srpc(node, kernel);
        self = node.nids().get(0).toLong();
        call(
                Service.MAKE_SESSION,
                request(Service.MAKE_SESSION, 32).putInt(48, 1).put(52, (byte) 'j'));
    }

    /** Asks for all transfers at once, which the kernel starts: a PUT for a read, a GET for a write. */
    void asClient(Brw brw, int count) throws Exception {
        call(Service.TEST, test(brw, count));
        List<Buffer> buffers = new ArrayList<>();
        List<CompletableFuture<?>> pending = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Buffer buffer = node.buffers().allocate(brw.length());
            buffers.add(buffer);
            if (!brw.read()) {
                Brw.fill(buffer);
            }
            ByteBuffer request = Service.BRW.request();
            request.putInt(40, brw.operation()).putInt(44, brw.length()).putInt(48, Brw.FULL_CHECK);
            pending.add(srpc.expose(request, Srpc.BULK_ID, buffer, brw.read() ? MatchOption.PUT : MatchOption.GET));
            pending.add(srpc.call(Service.BRW, request));
        }
        for (CompletableFuture<?> future : pending) {
            Srpc.await(future);
        }
        for (Buffer buffer : buffers) {
            Brw.verify(buffer);
            buffer.close();
        }
    }

    /**
     * Has the kernel ask for transfers, which jlnet starts: a PUT for a read, an exact GET for a write.
     *
     * @param spoil whether to get the last byte of each read wrong
     * @return the number of errors that the kernel counted
     */
    int asServer(Brw brw, int count, boolean spoil) throws Exception {
        BlockingQueue<ByteBuffer> requests = new LinkedBlockingQueue<>();
        ByteBuffer inbox = Srpc.bytes(count * Srpc.MESSAGE_SIZE);
        node.newMatchEntry()
                .portal(Srpc.TEST_PORTAL)
                .matchBits(Service.BRW.id)
                .buffer(node.buffers().wrap(inbox))
                .options(MatchOption.PUT)
                .threshold(count)
                .attach(event -> requests.add(
                        inbox.slice((int) event.offset(), Srpc.MESSAGE_SIZE).order(ByteOrder.LITTLE_ENDIAN)));

        ByteBuffer destinations = Srpc.bytes(12).putLong(0, self).putInt(8, Node.PID);
        ByteBuffer test = test(brw, count).put(76, (byte) 1).putInt(78, 1);
        var fetched = srpc.expose(test, Srpc.BULK_ID, node.buffers().wrap(destinations), MatchOption.GET);
        call(Service.TEST, test);
        Srpc.await(fetched);
        batch(RUN);
        for (int i = 0; i < count; i++) {
            serve(brw, requireNonNull(requests.poll(Srpc.TIMEOUT_SECONDS, TimeUnit.SECONDS), "no request came"), spoil);
        }
        for (int polls = 0; batch(QUERY).getInt(44) != 0; polls++) {
            if (polls == 10 * Srpc.TIMEOUT_SECONDS) {
                throw new TimeoutException("the kernel's batch does not end");
            }
            Thread.sleep(100);
        }
        return call(Service.STAT, request(Service.STAT, 32)).getInt(56);
    }

    private void serve(Brw brw, ByteBuffer request, boolean spoil) throws Exception {
        try (Buffer buffer = node.buffers().allocate(brw.length())) {
            long bulkId = request.getLong(Srpc.BULK_ID);
            if (brw.read()) {
                Brw.fill(buffer);
                if (spoil) {
                    buffer.bytes().put(brw.length() - 1, (byte) 0);
                }
                Srpc.await(srpc.transfer(Srpc.REPLY_PORTAL, bulkId, buffer).put());
            } else {
                Srpc.await(srpc.transfer(Srpc.REPLY_PORTAL, bulkId, buffer)
                        .exactLength(true)
                        .get());
                Brw.verify(buffer);
            }
        }
        Srpc.await(srpc.send(
                Srpc.REPLY_PORTAL, request.getLong(Srpc.BODY), node.buffers().wrap(Service.BRW.reply())));
    }

    /** Describes a test for a server: its batch, service, loops, concurrency and bulk parameters. */
    private ByteBuffer test(Brw brw, int count) {
        return request(Service.TEST, 40)
                .putLong(56, BATCH)
                .putInt(64, Service.BRW.id)
                .putInt(68, count)
                .putInt(72, 1)
                .putShort(82, (short) brw.operation())
                .putShort(84, (short) Brw.FULL_CHECK)
                .putInt(86, brw.length());
    }

    private ByteBuffer batch(int operation) throws Exception {
        return call(Service.BATCH, request(Service.BATCH, 32).putLong(48, BATCH).putInt(56, operation));
    }

    private ByteBuffer request(Service service, int sessionOffset) {
        return service.request().putLong(sessionOffset, self).putLong(sessionOffset + 8, stamp);
    }

    private ByteBuffer call(Service service, ByteBuffer request) throws Exception {
        return Srpc.await(srpc.call(service, request));
    }
}
