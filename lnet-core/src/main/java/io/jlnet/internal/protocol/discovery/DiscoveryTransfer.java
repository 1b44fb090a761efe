package io.jlnet.internal.protocol.discovery;

import io.jlnet.internal.protocol.engine.CallerAdmission;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Stage;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One ping or push, on LNet's reserved portal. */
final class DiscoveryTransfer implements TransferListener {
    static final int PORTAL = 0;
    static final long MATCH_BITS = Long.MIN_VALUE;

    private final Transfer transfer;
    private final Nid peer;
    private final ByteBuffer bytes;
    private final Consumer<ByteBuffer> onDone;
    private final Consumer<LnetException> onError;

    DiscoveryTransfer(
            Engine engine,
            Nid peer,
            Nid source,
            Duration timeout,
            ByteBuffer bytes,
            Consumer<ByteBuffer> onDone,
            Consumer<LnetException> onError) {
        this.transfer = engine.newTransfer(PORTAL)
                .to(peer)
                .from(source)
                .portal(PORTAL)
                .matchBits(MATCH_BITS)
                .timeout(timeout)
                .buffer(Memory.wrap(bytes));
        this.peer = peer;
        this.bytes = bytes;
        this.onDone = onDone;
        this.onError = onError;
    }

    void get() {
        start(() -> transfer.get(this));
    }

    void put() {
        start(() -> transfer.put(this));
    }

    private void start(BooleanSupplier starter) {
        try {
            if (!starter.getAsBoolean()) {
                onError.accept(CallerAdmission.QUEUE_FULL.toException(Stage.QUEUE, peer));
            }
        } catch (ClosedException e) {
            onError.accept(Engine.CLOSED.toException(Stage.QUEUE, peer));
        }
    }

    @Override
    public void onSuccess(Transfer done, long length) {
        onDone.accept(bytes.slice(0, (int) length));
    }

    @Override
    public void onFailure(Transfer done, LnetException failure) {
        onError.accept(failure);
    }

    @Override
    public void onRelease(Transfer done) {}
}
