package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.transport.PullProgress;
import io.jlnet.internal.rpc.wire.BulkArea;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.reuse.UseFutures;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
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
    /** Is told the failure or null, on the loop and in place of the future. */
    @Nullable
    Consumer<@Nullable Exception> onEnd;

    private final List<BulkChunk> chunks = new ArrayList<>();
    /** Null unless it pulls from the source. */
    private final @Nullable PullProgress progress;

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
        this.progress = push || start == BulkArea.BODY.start ? null : call.source.pulls.begin(buffer);
        this.done = UseFutures.failWithNode(call.node.loop().<Void>newFuture());
    }

    /** Starts as many chunks as may be in flight. It is called again when more of the source is ready. */
    void start() {
        try {
            while (chunks.size() < DEPTH && canAssign()) {
                BulkChunk chunk = new BulkChunk(this);
                chunks.add(chunk);
                assign(chunk);
            }
        } catch (IllegalStateException e) {
            fail(new LnetException(Reason.SHUT_DOWN, "the node was closed", e));
        }
        endIfIdle();
    }

    private boolean canAssign() {
        return failure == null
                && assigned < buffer.length()
                && (progress == null || call.source.isReady(start + assigned + nextLength(), this));
    }

    private long nextLength() {
        long inWindow = RpcHeader.WINDOW - (start + assigned) % RpcHeader.WINDOW;
        return Math.min(Math.min(Node.MTU, buffer.length() - assigned), inWindow);
    }

    private void assign(BulkChunk chunk) {
        long offset = start + assigned;
        long length = nextLength();
        assigned += length;
        chunk.start(offset, length);
    }

    /** The chunk no longer uses the buffer. */
    void onIdle(BulkChunk chunk) {
        if (canAssign()) {
            assign(chunk);
        } else {
            chunks.remove(chunk);
        }
        if (progress != null && failure == null) {
            long arrived = assigned;
            for (BulkChunk unfinished : chunks) {
                arrived = Math.min(arrived, unfinished.offset() - start);
            }
            progress.advance(arrived);
        }
        endIfIdle();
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
            if (progress != null) {
                progress.fail(why);
            }
            List.copyOf(chunks).forEach(BulkChunk::abort);
            endIfIdle();
        }
    }

    private void endIfIdle() {
        if (ended || !chunks.isEmpty() || (failure == null && assigned < buffer.length())) {
            return;
        }
        ended = true;
        if (progress != null && failure == null) {
            call.source.pulls.onFilled(progress);
        }
        call.transfers.onTransferEnded(this);
        Exception why = failure;
        if (onEnd != null) {
            done.complete(null);
            onEnd.accept(why);
            return;
        }
        call.node.executor().execute(() -> {
            if (why == null) {
                done.complete(null);
            } else {
                done.completeExceptionally(why);
            }
        });
    }
}
