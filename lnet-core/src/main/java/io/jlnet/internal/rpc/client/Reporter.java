package io.jlnet.internal.rpc.client;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.rpc.metrics.CallMeter;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.lnet.LnetException;
import io.jlnet.rpc.CallListener;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Gives a call's listener one outcome for each send, and then one release. On the loop. */
final class Reporter {
    private final Client client;
    private final CallState call;
    private @Nullable CallListener listener;
    private @Nullable CallMeter meter;
    private int meteredOperation;
    private boolean pending;
    /**
     * True from begin to release. {@link #listener} cannot tell this: the next sender's thread may have set it already.
     */
    private boolean held;

    Reporter(Client client, CallState call) {
        this.client = client;
        this.call = call;
    }

    /** On the sender's thread, before {@link #begin}. */
    void reportTo(CallListener next) {
        listener = next;
    }

    void begin() {
        if (meter == null || meteredOperation != call.operation) {
            meter = client.meters.of(call.target.service(), call.operation);
            meteredOperation = call.operation;
        }
        call.counted.begin(meter, client.loop.nanoTime());
        pending = true;
        held = true;
    }

    boolean isPending() {
        return pending;
    }

    void complete() {
        pending = false;
    }

    void report(ByteBuffer body, @Nullable LnetException failure) {
        call.counted.endAtClient(failure, client.loop.nanoTime());
        try {
            if (failure == null) {
                requireNonNull(listener).onReply(call.owner, body);
            } else {
                requireNonNull(listener).onFailure(call.owner, failure);
            }
        } catch (RuntimeException | Error e) {
            rethrowLater(e);
        }
    }

    void releaseIfComplete() {
        if (held && !pending) {
            CallListener last = requireNonNull(listener);
            held = false;
            listener = null;
            call.release();
            try {
                last.onRelease(call.owner);
            } catch (RuntimeException | Error e) {
                rethrowLater(e);
            }
        }
    }

    /** Hands a listener's exception to the loop, which counts and logs it, without unwinding the client. */
    private void rethrowLater(Throwable thrown) {
        // A listener that sends its next call cannot know that the client is closing.
        if (!(thrown instanceof ClosedException)) {
            client.loop
                    .newAlarm(() -> {
                        throw new IllegalStateException("a call's listener threw", thrown);
                    })
                    .set(0);
        }
    }
}
