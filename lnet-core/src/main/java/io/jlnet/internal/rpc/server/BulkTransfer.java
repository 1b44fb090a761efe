package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.reuse.UseFutures;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One pull or push, cut into pieces of at most 1 MiB of which several are on their way at once. On the loop. */
final class BulkTransfer {
    private static final int DEPTH = 8;

    final CompletableFuture<Void> done;
    final ServedCall call;
    final LossDetectors losses;
    final boolean push;
    final Buffer buffer;
    /** Where the buffer starts in the caller's bulk. */
    final long start;

    private final List<BulkChunk> pieces = new ArrayList<>();
    private long assigned;
    private @Nullable Exception failure;
    private boolean ended;

    /** From any thread. */
    BulkTransfer(ServedCall call, LossDetectors losses, boolean push, long start, Buffer buffer) {
        this.losses = losses;
        this.call = call;
        this.push = push;
        this.start = start;
        this.buffer = buffer;
        this.done = UseFutures.failWithNode(call.node.loop().<Void>newFuture());
    }

    void start() {
        try {
            while (pieces.size() < DEPTH && failure == null && assigned < buffer.length()) {
                BulkChunk piece = new BulkChunk(this);
                pieces.add(piece);
                assign(piece);
            }
        } catch (IllegalStateException e) {
            fail(new LnetException(Reason.SHUT_DOWN, "the node was closed", e));
        }
        endIfIdle();
    }

    private void assign(BulkChunk piece) {
        long offset = start + assigned;
        long length =
                Math.min(Math.min(Node.MTU, buffer.length() - assigned), RpcHeader.WINDOW - offset % RpcHeader.WINDOW);
        assigned += length;
        piece.move(offset, length);
    }

    /** The piece has let go of the buffer. */
    void onIdle(BulkChunk piece) {
        if (failure == null && assigned < buffer.length()) {
            assign(piece);
        } else {
            pieces.remove(piece);
            endIfIdle();
        }
    }

    void onChecksum(long offset, long length, int sum) {
        List.copyOf(pieces).forEach(piece -> piece.onChecksum(offset, length, sum));
    }

    boolean hasFailed() {
        return failure != null;
    }

    void fail(Exception why) {
        if (failure == null) {
            failure = why;
            List.copyOf(pieces).forEach(BulkChunk::giveUp);
            endIfIdle();
        }
    }

    private void endIfIdle() {
        if (ended || !pieces.isEmpty()) {
            return;
        }
        ended = true;
        call.onMoved(this);
        Exception why = failure;
        call.node.executor().execute(() -> {
            if (why == null) {
                done.complete(null);
            } else {
                done.completeExceptionally(why);
            }
        });
    }
}
