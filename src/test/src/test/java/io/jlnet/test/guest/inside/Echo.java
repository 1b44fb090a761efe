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
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.SplittableRandom;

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

    /** Moves a file there and back, from a read-only mapping into a writable one, and compares the two. */
    static void checkMapped(Node node, Nid peer) throws Exception {
        byte[] bytes = new byte[Node.MTU];
        new SplittableRandom(1).nextBytes(bytes);
        Path from = Files.write(Files.createTempFile("source", ""), bytes);
        Path to = Files.createTempFile("sink", "");
        try (var in = FileChannel.open(from);
                var out = FileChannel.open(to, StandardOpenOption.READ, StandardOpenOption.WRITE);
                Buffer source = node.buffers().register(in.map(MapMode.READ_ONLY, 0, Node.MTU));
                Buffer sink = node.buffers().register(out.map(MapMode.READ_WRITE, 0, Node.MTU))) {
            Transfer transfer = node.newTransfer().to(peer).portal(PORTAL);
            transfer.buffer(source).put().get();
            transfer.buffer(sink).exactLength(true).get().get();
            if (Files.mismatch(from, to) >= 0) {
                throw new IOException("first difference at " + Files.mismatch(from, to));
            }
        } finally {
            Files.delete(from);
            Files.delete(to);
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
