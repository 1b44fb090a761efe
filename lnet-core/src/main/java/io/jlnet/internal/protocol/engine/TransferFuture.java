package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.runtime.reuse.UseFutures;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;

/** Adapts a transfer's callbacks to futures. */
final class TransferFuture extends UseFutures<Long> implements TransferListener {
    TransferFuture(Engine engine) {
        super(engine.newFuture(), engine.executor);
    }

    @Override
    public void onSuccess(Transfer transfer, long length) {
        succeed(length);
    }

    @Override
    public void onFailure(Transfer transfer, LnetException failure) {
        fail(failure);
    }

    @Override
    public void onRelease(Transfer transfer) {
        release();
    }
}
