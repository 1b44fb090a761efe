package io.jlnet.internal.stream;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A run of a stream that is announced but not yet delivered: on offer, being pulled, or here too early. Reusable. */
final class Piece extends Linked<Piece> implements TransferListener {
    /** The stream's own timer repeats a GET. */
    private static final Duration NO_TIMEOUT = Duration.ofNanos(Timeouts.LONGEST_NANOS);

    long offset;
    int length;
    long key;

    /** Where in the offer it starts. */
    int position;

    boolean isFin;
    boolean arrived;
    boolean pulling;

    /** When its GET started, or it or an earlier one to its peer last made progress. */
    long movedAt;

    @Nullable
    Block block;

    private final Endpoint endpoint;
    private @Nullable Transfer transfer;
    private @Nullable Receiver receiver;
    private @Nullable LnetException failure;

    Piece(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    Piece set(long newOffset, int newLength, long newKey, int newPosition) {
        offset = newOffset;
        length = newLength;
        key = newKey;
        position = newPosition;
        isFin = false;
        arrived = false;
        return this;
    }

    long end() {
        return offset + length;
    }

    /** Starts the GET into its block, or returns false. */
    boolean pull(Connection connection) {
        failure = null;
        try {
            if (transfer == null) {
                transfer = endpoint.node
                        .newTransfer()
                        .portal(Frame.PORTAL)
                        .exactLength(true)
                        .timeout(NO_TIMEOUT);
            }
            pulling = transfer.preferFrom(connection.returnFrom)
                    .to(connection.returnTo, connection.pid)
                    .matchBits(key)
                    .remoteOffset(position)
                    .buffer(requireNonNull(block).buffer, 0, length)
                    .get(this);
        } catch (IllegalStateException e) {
            // The node is closing.
        }
        receiver = pulling ? connection.receiver : null;
        return pulling;
    }

    boolean isMoving() {
        return pulling && requireNonNull(transfer).isMoving();
    }

    /** Call once it has left its stream's queue. A GET may write to its block until the release. */
    void retire() {
        receiver = null;
        if (pulling) {
            requireNonNull(transfer).cancel();
            return;
        }
        if (block != null) {
            block.close();
            block = null;
        }
        endpoint.recycle(this);
    }

    @Override
    public void onSuccess(Transfer done, long moved) {}

    @Override
    public void onFailure(Transfer done, LnetException why) {
        failure = why;
        if (receiver != null) {
            receiver.onPullFailed(this, why);
        }
    }

    @Override
    public void onRelease(Transfer done) {
        Receiver owner = receiver;
        pulling = false;
        receiver = null;
        if (owner == null || failure != null) {
            retire();
        } else {
            owner.onPulled(this);
        }
    }
}
