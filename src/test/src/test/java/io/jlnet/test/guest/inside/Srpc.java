package io.jlnet.test.guest.inside;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Calls to the kernel's LNet selftest module, whose messages are PUTs of 160 bytes. */
final class Srpc {
    static final int MESSAGE_SIZE = 160;
    static final int TEST_PORTAL = 50;
    static final int FRAMEWORK_PORTAL = 51;
    /** Replies and bulk data, matched by the ids in the request. */
    static final int REPLY_PORTAL = 52;
    /** A request's reply id and a reply's status. */
    static final int BODY = 24;

    static final int BULK_ID = 32;
    static final long TIMEOUT_SECONDS = 100;

    private static final int MAGIC = 0xeeb0f00d;
    private static final int LENGTHS_IN_BYTES = 1;
    private static final AtomicLong IDS = new AtomicLong(System.currentTimeMillis() << 16);

    /** A service's id, and the type of its requests. Replies have the next type. */
    enum Service {
        MAKE_SESSION(1, 0),
        BATCH(3, 4),
        TEST(4, 8),
        STAT(5, 6),
        BRW(11, 12);

        final int id;
        final int requestType;

        Service(int id, int requestType) {
            this.id = id;
            this.requestType = requestType;
        }

        ByteBuffer request() {
            return message(requestType);
        }

        ByteBuffer reply() {
            return message(requestType + 1);
        }
    }

    private final Node node;
    private final Nid peer;

    Srpc(Node node, Nid peer) {
        this.node = node;
        this.peer = peer;
    }

    static ByteBuffer bytes(int length) {
        return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static ByteBuffer message(int type) {
        return bytes(MESSAGE_SIZE).putInt(0, MAGIC).putInt(4, 1).putInt(8, type).putInt(20, LENGTHS_IN_BYTES);
    }

    /** Gives the reply, which must have status 0. */
    CompletableFuture<ByteBuffer> call(Service service, ByteBuffer request) {
        ByteBuffer reply = bytes(MESSAGE_SIZE);
        var replied = expose(request, BODY, node.buffers().wrap(reply), MatchOption.PUT);
        return send(
                        service == Service.BRW ? TEST_PORTAL : FRAMEWORK_PORTAL,
                        service.id,
                        node.buffers().wrap(request))
                .thenCompose(sent -> replied)
                .thenApply(done -> {
                    if (reply.getInt(8) != service.requestType + 1 || reply.getInt(BODY) != 0) {
                        throw new IllegalStateException("%s was answered with type %d and status %d"
                                .formatted(service, reply.getInt(8), reply.getInt(BODY)));
                    }
                    return reply;
                });
    }

    CompletableFuture<Long> send(int portal, long bits, Buffer buffer) {
        return transfer(portal, bits, buffer).acknowledged(false).put();
    }

    Transfer transfer(int portal, long bits, Buffer buffer) {
        return node.newTransfer().to(peer).portal(portal).matchBits(bits).buffer(buffer);
    }

    /** Opens a buffer to one PUT or GET of its whole length, under a fresh id that goes into the request. */
    CompletableFuture<Void> expose(ByteBuffer request, int idOffset, Buffer buffer, MatchOption access) {
        long id = IDS.incrementAndGet();
        request.putLong(idOffset, id);
        var moved = new CompletableFuture<Void>();
        node.newMatchEntry()
                .portal(REPLY_PORTAL)
                .matchBits(id)
                .buffer(buffer)
                .options(access)
                .threshold(1)
                .attach(event -> {
                    if (event.failure() != null) {
                        moved.completeExceptionally(event.failure());
                    } else if (event.length() != buffer.length()) {
                        moved.completeExceptionally(
                                new IOException(event.length() + " of " + buffer.length() + " bytes"));
                    } else {
                        moved.complete(null);
                    }
                });
        return moved;
    }

    static <T> T await(Future<T> future) throws Exception {
        return future.get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
    }
}
