package io.jlnet.internal.engine;

import io.jlnet.internal.loop.LoopFuture;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;

/** The future form of a transfer, over the callback form. */
final class TransferFuture implements TransferListener {
    final LoopFuture<Long> outcome;
    final LoopFuture<Void> released;
    private long moved = -1;

    TransferFuture(Engine engine) {
        outcome = engine.newFuture();
        released = engine.newFuture();
    }

    void onCancel(Runnable action) {
        var unused = outcome.whenComplete((length, failure) -> {
            if (outcome.isCancelled()) {
                action.run();
            }
        });
    }

    @Override
    public void onSuccess(Transfer transfer, long length) {
        moved = length;
    }

    @Override
    public void onFailure(Transfer transfer, LnetException failure) {
        outcome.fail(failure);
    }

    @Override
    public void onRelease(Transfer transfer) {
        if (moved >= 0) {
            outcome.succeed(moved);
        }
        released.succeed(null);
    }
}
