package io.jlnet.test.reliability;

import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.Request;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import io.jlnet.rpc.ServiceException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Takes and gives bulk whose bytes follow from the call's id, and enters each execution in the journal. */
final class CheckedService implements AutoCloseable {
    static final String NAME = "checked";
    static final int WRITE = 1;
    static final int READ = 2;
    static final int CALLS_PER_PEER = 64;

    private static final int SHIFTS = 500_009;
    private static final byte[] NOISE = new byte[2 << 20];

    static {
        new Random(5).nextBytes(NOISE);
    }

    private final Node node;
    private final Journal journal;
    private final ExecutorService threads = Executors.newFixedThreadPool(2);
    private final AtomicInteger running = new AtomicInteger();
    private final RpcServer server;

    CheckedService(Node node, Journal journal) {
        this.node = node;
        this.journal = journal;
        this.server = Rpc.serve(
                node,
                Service.named(NAME)
                        .with(WRITE, request -> handle(request, true))
                        .with(READ, request -> handle(request, false))
                        .withQuotas(2048, CALLS_PER_PEER)
                        .withExecutor(threads));
    }

    static ByteBuffer contentOf(long id, Buffer buffer) {
        return ByteBuffer.wrap(NOISE, (int) (id * 8 % SHIFTS), (int) buffer.length());
    }

    private void handle(Request request, boolean write) throws LnetException {
        long id = request.body().getLong(0);
        journal.onExecuted(id);
        Buffer buffer = node.buffers().allocate((int) request.bulkLength());
        if (!write) {
            buffer.bytes().put(contentOf(id, buffer));
        }
        CompletableFuture<Void> moved = write ? request.pull(0, buffer) : request.push(0, buffer);
        running.incrementAndGet();
        var unused = moved.whenComplete((nothing, failure) -> {
            try (buffer) {
                if (failure == null && !buffer.bytes().equals(contentOf(id, buffer))) {
                    journal.fault("call " + id + " left wrong bytes with the server");
                }
            }
            running.decrementAndGet();
            if (failure == null) {
                request.reply(request.body());
            } else {
                request.fail(new ServiceException(1, failure.toString()));
            }
        });
    }

    /** Returns how many calls hold a buffer. */
    int running() {
        return running.get();
    }

    @Override
    public void close() {
        server.close(Duration.ZERO);
        threads.shutdown();
    }
}
