package io.jlnet.cli.internal.demo;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Transfer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Writes random megabytes to the server and reads them back, comparing every byte after each move. */
final class Bulk {
    private static final int PORTAL = 10;
    private static final int MIN_ROUNDS = 2;
    private static final int MAX_ROUNDS = 128;
    private static final Duration TARGET_DURATION = Duration.ofSeconds(2);

    /** What was moved each way, and the time that the transfers alone took. */
    record Outcome(int mebibytes, long putNanos, long getNanos) {}

    private Bulk() {}

    static Outcome move(DemoNodes nodes) throws LnetException {
        try (Buffer store = nodes.server().buffers().allocate(Node.MTU);
                Buffer local = nodes.client().buffers().allocate(Node.MTU)) {
            MatchEntry entry = nodes.server()
                    .newMatchEntry()
                    .portal(PORTAL)
                    .from(nodes.clientNid())
                    .buffer(store)
                    .options(MatchOption.PUT, MatchOption.GET, MatchOption.REMOTE_OFFSET);
            entry.attach(event -> {});
            // The server's loop runs this after the attach, so the entry is attached when it returns.
            nodes.server().counters();
            try {
                return move(
                        nodes.client()
                                .newTransfer()
                                .to(nodes.serverNid())
                                .portal(PORTAL)
                                .buffer(local)
                                .exactLength(true),
                        local,
                        store);
            } finally {
                entry.unlink();
            }
        }
    }

    private static Outcome move(Transfer transfer, Buffer local, Buffer store) throws LnetException {
        SplittableRandom random = new SplittableRandom();
        byte[] expected = new byte[Node.MTU];
        byte[] zeros = new byte[Node.MTU];
        long start = System.nanoTime();
        long putNanos = 0;
        long getNanos = 0;
        int rounds = 0;
        while (rounds < MIN_ROUNDS || (rounds < MAX_ROUNDS && System.nanoTime() - start < TARGET_DURATION.toNanos())) {
            random.nextBytes(expected);
            local.bytes().put(expected);
            putNanos += checked("PUT", transfer::put, store, expected);
            local.bytes().put(zeros);
            getNanos += checked("GET", transfer::get, local, expected);
            rounds++;
        }
        return new Outcome(rounds, putNanos, getNanos);
    }

    private static long checked(String name, Supplier<CompletableFuture<Long>> transfer, Buffer sink, byte[] expected)
            throws LnetException {
        long start = System.nanoTime();
        long length = Futures.await(transfer.get());
        long nanos = System.nanoTime() - start;
        int wrongAt = sink.bytes().slice(0, (int) length).mismatch(ByteBuffer.wrap(expected));
        if (wrongAt >= 0) {
            throw new LnetException(Reason.PROTOCOL_ERROR, "the data of a " + name + " is wrong from byte " + wrongAt);
        }
        return nanos;
    }
}
