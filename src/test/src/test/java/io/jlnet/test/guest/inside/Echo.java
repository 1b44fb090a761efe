package io.jlnet.test.guest.inside;

import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import java.io.IOException;
import java.nio.ByteBuffer;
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
