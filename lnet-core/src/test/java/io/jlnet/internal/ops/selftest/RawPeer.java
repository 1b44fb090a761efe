package io.jlnet.internal.ops.selftest;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The other end of selftest, byte by byte. It shares no code or constant with the product. */
final class RawPeer implements AutoCloseable {
    static final long MAGIC_WORD = 0xeeb0eeb1eeb2eeb3L;

    /** A request that came, and its service. */
    record Asked(int service, ByteBuffer bytes) {}

    final Node node;
    final ByteOrder order;
    private final Nid other;
    private final BlockingQueue<Asked> requests = new LinkedBlockingQueue<>();
    private long nextId = 1;

    RawPeer(Node node, Nid other, ByteOrder order) {
        this.node = node;
        this.other = other;
        this.order = order;
    }

    /** Reads a message whose trailing zeros are left out. */
    static ByteBuffer hex(String digits) {
        return ByteBuffer.wrap(Arrays.copyOf(HexFormat.of().parseHex(digits), 160))
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    ByteBuffer bytes(int length) {
        return ByteBuffer.allocate(length).order(order);
    }

    ByteBuffer message(int type) {
        return bytes(160).putInt(0, 0xeeb0f00d).putInt(4, 1).putInt(8, type).putInt(20, 1);
    }

    ByteBuffer pattern(int length) {
        ByteBuffer data = bytes(length);
        for (int at = 0; at < length; at += 8) {
            data.putLong(at, MAGIC_WORD);
        }
        return data;
    }

    /** Opens memory to one PUT or GET, under a fresh id that goes into a request. */
    CompletableFuture<ByteBuffer> expose(ByteBuffer request, int idAt, ByteBuffer memory) {
        request.putLong(idAt, nextId);
        var used = new CompletableFuture<ByteBuffer>();
        node.newMatchEntry()
                .portal(52)
                .matchBits(nextId++)
                .threshold(1)
                .options(MatchOption.PUT, MatchOption.GET)
                .buffer(node.buffers().wrap(memory))
                .attach(event -> used.complete(memory));
        return used;
    }

    CompletableFuture<ByteBuffer> send(int service, ByteBuffer request) {
        var reply = expose(request, 24, ByteBuffer.allocate(160).order(ByteOrder.LITTLE_ENDIAN));
        put(service > 10 ? 50 : 51, service, request);
        return reply;
    }

    ByteBuffer call(int service, ByteBuffer request) {
        return send(service, request).orTimeout(20, TimeUnit.SECONDS).join();
    }

    int status(int service, ByteBuffer request) {
        return call(service, request).getInt(24);
    }

    void put(int portal, long bits, ByteBuffer data) {
        transfer(portal, bits, data).put().join();
    }

    ByteBuffer get(long bits, int length) {
        ByteBuffer data = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
        transfer(52, bits, data).get().join();
        return data;
    }

    private Transfer transfer(int portal, long bits, ByteBuffer data) {
        return node.newTransfer()
                .to(other)
                .portal(portal)
                .matchBits(bits)
                .acknowledged(false)
                .buffer(node.buffers().wrap(data));
    }

    /** Queues the requests of both portals for {@link #next}. */
    RawPeer listen() {
        for (int portal : List.of(50, 51)) {
            ByteBuffer inbox = ByteBuffer.allocate(1 << 20);
            node.newMatchEntry()
                    .portal(portal)
                    .ignoreBits(-1)
                    .options(MatchOption.PUT)
                    .buffer(node.buffers().wrap(inbox))
                    .attach(event -> requests.add(new Asked(
                            (int) event.matchBits(),
                            inbox.slice((int) event.offset(), (int) event.length())
                                    .order(ByteOrder.LITTLE_ENDIAN))));
        }
        return this;
    }

    /** Returns the next request, which must be for this service. Keep-alives are passed over unless asked for. */
    ByteBuffer next(int service) throws InterruptedException {
        Asked asked;
        do {
            asked = requireNonNull(requests.poll(20, TimeUnit.SECONDS), "no request came");
        } while (asked.service == 0 && service != 0);
        assertThat(asked.service).isEqualTo(service);
        return asked.bytes;
    }

    /** Returns the services of the requests that {@link #next} has not taken. */
    List<Integer> waitingServices() {
        return requests.stream().map(Asked::service).toList();
    }

    void answer(ByteBuffer request, ByteBuffer reply) {
        put(52, request.getLong(24), reply);
    }

    /** Answers with status 0 and nothing more. */
    void agree(ByteBuffer request) {
        answer(request, message(request.getInt(8) + 1));
    }

    static void eventually(BooleanSupplier condition) {
        for (int tries = 0; !condition.getAsBoolean(); tries++) {
            assertThat(tries).as("tries before the condition held").isLessThan(4000);
            LockSupport.parkNanos(5_000_000);
        }
    }

    @Override
    public void close() {
        node.close();
    }
}
