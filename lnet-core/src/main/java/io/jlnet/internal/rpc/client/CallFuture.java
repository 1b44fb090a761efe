package io.jlnet.internal.rpc.client;

import io.jlnet.internal.rpc.mail.Bytes;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.CallListener;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The future form of a call, over the callback form. */
final class CallFuture implements CallListener {
    final CompletableFuture<ByteBuffer> outcome;
    final CompletableFuture<Void> released;
    private final Executor executor;
    private @Nullable ByteBuffer reply;

    CallFuture(Node node) {
        outcome = node.loop().newFuture();
        released = node.loop().newFuture();
        executor = node.executor();
    }

    void onCancel(Runnable action) {
        var unused = outcome.whenComplete((body, failure) -> {
            if (outcome.isCancelled()) {
                action.run();
            }
        });
    }

    @Override
    public void onReply(Call call, ByteBuffer body) {
        reply = Bytes.copyOf(body);
    }

    @Override
    public void onFailure(Call call, LnetException failure) {
        executor.execute(() -> outcome.completeExceptionally(failure));
    }

    @Override
    public void onRelease(Call call) {
        executor.execute(() -> {
            released.complete(null);
            if (reply != null) {
                outcome.complete(reply);
            }
        });
    }
}
