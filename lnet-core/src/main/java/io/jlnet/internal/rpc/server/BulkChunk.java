package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.wire.Checksums;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Moves one piece of bulk at a time, again if it may have been lost: writing the same bytes twice does no harm. */
final class BulkChunk extends Linked<BulkChunk> implements TransferListener {
    /** The call's deadline ends a piece, and a {@link LossDetector} repeats it. */
    private static final Duration NO_TIMEOUT = Duration.ofNanos(Timeouts.LONGEST_NANOS);

    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    /** A dial-only caller cannot be dialled, but comes back with its next resend, which these outlast. */
    private static final int MOST_REFUSED_DIALS = 16;

    // For its detector.
    long serial;
    long sentAt;
    long movedAt;

    private final BulkTransfer move;
    private final ServedCall call;
    private final Transfer transfer;
    private final Alarm retry;
    private @Nullable LossDetector detector;
    private long offset;
    private long length;
    private boolean underWay;
    private boolean arrived;
    private boolean hasSum;
    private int expectedSum;
    private int refusedDials;
    private long pauseNanos;

    BulkChunk(BulkTransfer move) {
        this.move = move;
        this.call = move.call;
        this.transfer = call.node.newTransfer().portal(RpcHeader.BULK_PORTAL).exactLength(true);

        this.retry = call.node.loop().newAlarm(this::send);
    }

    void move(long bulkOffset, long count) {
        offset = bulkOffset;
        length = count;
        hasSum = false;
        refusedDials = 0;
        pauseNanos = PAUSE_NANOS;
        send();
    }

    private void send() {
        arrived = false;
        try {
            call.path
                    .address(transfer)
                    .matchBits(call.bulkKey + offset / RpcHeader.WINDOW)
                    .remoteOffset(offset % RpcHeader.WINDOW)
                    .buffer(move.buffer, offset - move.start, length)
                    .headerData(move.push && call.checksums ? Integer.toUnsignedLong(sum()) : 0)
                    .timeout(NO_TIMEOUT);
            underWay = move.push ? transfer.put(this) : transfer.get(this);
        } catch (LnetException | RuntimeException e) {
            move.fail(unusable(e));
            return;
        }
        if (underWay) {
            watch();
        } else {
            retry.set(PAUSE_NANOS);
        }
    }

    private void watch() {
        detector = move.losses.watch(call.peer(), this);
    }

    private void stopWatching() {
        if (detector != null) {
            detector.forget(this);
            detector = null;
        }
    }

    boolean isMoving() {
        return transfer.isMoving();
    }

    /** The piece or its checksum may have been lost. */
    void onLost() {
        stopWatching();
        if (move.hasFailed()) {
            return;
        }
        if (underWay) {
            transfer.cancel();
        } else {
            retry.set(0);
        }
    }

    private int sum() throws LnetException {
        return Checksums.of(move.buffer, offset - move.start, length);
    }

    private static LnetException unusable(Exception thrown) {
        if (thrown instanceof LnetException known) {
            return known;
        }
        Reason reason = thrown instanceof ClosedException ? Reason.SHUT_DOWN : Reason.BAD_ARGUMENT;
        return new LnetException(reason, "cannot move the bulk: " + thrown.getMessage(), thrown);
    }

    @Override
    public void onSuccess(Transfer done, long moved) {
        if (detector != null) {
            detector.onAnswered(this);
        }
        call.onProgress();
        arrived = moved == length;
        if (!arrived) {
            move.fail(failure(Reason.SHORT_REPLY, "were not all taken by the caller"));
        }
    }

    @Override
    public void onFailure(Transfer done, LnetException failure) {
        stopWatching();
        Reason reason = failure.reason();
        if (reason == Reason.NOT_LISTENING && ++refusedDials <= MOST_REFUSED_DIALS) {
            pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS);
        } else if (reason != Reason.CONNECTION_LOST && reason != Reason.TIMED_OUT && reason != Reason.CANCELLED) {
            move.fail(failure);
        }
    }

    @Override
    public void onRelease(Transfer done) {
        underWay = false;
        if (move.hasFailed()) {
            move.onIdle(this);
        } else if (!arrived) {
            retry.set(pauseNanos);
        } else if (move.push || !call.checksums) {
            move.onIdle(this);
        } else if (hasSum) {
            verify();
        } else {
            // The checksum may be behind all that was asked for since. If it was lost, another GET brings another.
            watch();
        }
    }

    void onChecksum(long ofOffset, long ofLength, int sum) {
        if (!move.push && ofOffset == offset && ofLength == length) {
            hasSum = true;
            expectedSum = sum;
            if (arrived && !underWay && !move.hasFailed()) {
                retry.cancel();
                stopWatching();
                verify();
            }
        }
    }

    private void verify() {
        boolean right;
        try {
            right = sum() == expectedSum;
        } catch (LnetException | RuntimeException e) {
            move.fail(unusable(e));
            return;
        }
        if (right) {
            move.onIdle(this);
        } else {
            move.fail(failure(Reason.BAD_CHECKSUM, "are not those in the caller's source"));
        }
    }

    void giveUp() {
        stopWatching();
        retry.cancel();
        if (underWay) {
            transfer.cancel();
        } else {
            move.onIdle(this);
        }
    }

    private LnetException failure(Reason reason, String what) {
        return new LnetException(
                reason, Stage.RESPONSE, call.path.peer, "the " + length + " bytes at offset " + offset + " " + what);
    }
}
