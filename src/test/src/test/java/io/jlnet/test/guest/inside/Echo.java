package io.jlnet.test.guest.inside;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Bulk data between two jlnet nodes: one offers a buffer, and the other writes it and reads it back. */
final class Echo {
    static final int PORTAL = 40;

    private Echo() {}

    /** Opens one MTU of memory to all peers, for as long as the node lives. */
    static void offer(Node node) throws LnetException {
        node.newMatchEntry()
                .portal(PORTAL)
                .buffer(node.buffers().allocate(Node.MTU))
                .options(MatchOption.PUT, MatchOption.GET, MatchOption.REMOTE_OFFSET)
                .attach(event -> {});
    }

    /** Sends a file many times at once, in PUTs that end when the driver says so. */
    static void sendFile(Node node, Nid peer) throws IOException {
        Path path = Files.write(Files.createTempFile("source", ""), new byte[20_000]);
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.DELETE_ON_CLOSE)) {
            Buffer region = node.buffers().file(file, 0, file.size());
            Stream.generate(() -> node.newTransfer()
                            .to(peer)
                            .portal(PORTAL)
                            .acknowledged(false)
                            .buffer(region)
                            .put())
                    .limit(100)
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    /** Moves fresh random bytes there and back in each round, and compares them. */
    static void check(Node node, Nid peer, int length, int rounds) throws Exception {
        try (Buffer source = node.buffers().allocate(length);
                Buffer sink = node.buffers().allocate(length)) {
            var random = new SplittableRandom(length);
            byte[] bytes = new byte[length];
            Transfer transfer = node.newTransfer().to(peer).portal(PORTAL);
            for (int round = 0; round < rounds; round++) {
                random.nextBytes(bytes);
                source.bytes().put(bytes);
                long stored = transfer.buffer(source).put().get();
                long fetched =
                        transfer.buffer(sink).exactLength(round % 2 == 0).get().get();
                int mismatch = sink.bytes().mismatch(ByteBuffer.wrap(bytes));
                if (stored != length || fetched != length || mismatch >= 0) {
                    throw new IOException("round %d: put %d and got %d of %d bytes; first difference at %d"
                            .formatted(round, stored, fetched, length, mismatch));
                }
            }
        }
    }
}
