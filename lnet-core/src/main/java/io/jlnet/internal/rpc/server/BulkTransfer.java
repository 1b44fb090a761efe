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

/** One pull or push, split into chunks of at most 1 MiB, several of which are in flight at once. On the loop. */
final class BulkTransfer {
    private static final int DEPTH = 8;

    final CompletableFuture<Void> done;
    final ServedCall call;
    final LossDetectors lossDetectors;
    final boolean push;
    final Buffer buffer;
    /** Where the buffer starts in the caller's bulk. */
    final long start;

    private final List<BulkChunk> chunks = new ArrayList<>();
    private long assigned;
    private @Nullable Exception failure;
    private boolean ended;

    /** Callable from any thread. */
    BulkTransfer(ServedCall call, LossDetectors lossDetectors, boolean push, long start, Buffer buffer) {
        this.lossDetectors = lossDetectors;
        this.call = call;
        this.push = push;
        this.start = start;
        this.buffer = buffer;
        this.done = UseFutures.failWithNode(call.node.loop().<Void>newFuture());
    }

    void start() {
        try {
            while (chunks.size() < DEPTH && failure == null && assigned < buffer.length()) {
                BulkChunk chunk = new BulkChunk(this);
                chunks.add(chunk);
                assign(chunk);
            }
        } catch (IllegalStateException e) {
            fail(new LnetException(Reason.SHUT_DOWN, "the node was closed", e));
        }
        endIfIdle();
    }

    private void assign(BulkChunk chunk) {
        long offset = start + assigned;
        long length =
                Math.min(Math.min(Node.MTU, buffer.length() - assigned), RpcHeader.WINDOW - offset % RpcHeader.WINDOW);
        assigned += length;
        chunk.start(offset, length);
    }

    /** The chunk no longer uses the buffer. */
    void onIdle(BulkChunk chunk) {
        if (failure == null && assigned < buffer.length()) {
            assign(chunk);
        } else {
            chunks.remove(chunk);
            endIfIdle();
        }
    }

    void onChecksum(long offset, long length, int sum) {
        List.copyOf(chunks).forEach(chunk -> chunk.onChecksum(offset, length, sum));
    }

    boolean hasFailed() {
        return failure != null;
    }

    void fail(Exception why) {
        if (failure == null) {
            failure = why;
            List.copyOf(chunks).forEach(BulkChunk::abort);
            endIfIdle();
        }
    }

    private void endIfIdle() {
        if (ended || !chunks.isEmpty()) {
            return;
        }
        ended = true;
        call.onTransferEnded(this);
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
