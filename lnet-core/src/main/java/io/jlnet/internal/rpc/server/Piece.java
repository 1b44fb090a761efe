package io.jlnet.internal.rpc.server;

import io.jlnet.internal.loop.ClosedException;
import io.jlnet.internal.rpc.wire.Checksums;
import io.jlnet.internal.rpc.wire.Frame;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Moves one piece of bulk at a time, again if it may have been lost: writing the same bytes twice does no harm. */
final class Piece implements TransferListener {
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    /** A dial-only caller cannot be dialled, but comes back with its next resend, which these outlast. */
    private static final int MOST_REFUSED_DIALS = 16;

    private final BulkMove move;
    private final ServedCall call;
    private final Transfer transfer;
    private final Alarm retry;
    private Duration patience = Duration.ZERO;
    private long offset;
    private long length;
    private boolean underWay;
    private boolean arrived;
    private boolean hasSum;
    private int expectedSum;
    private int refusedDials;
    private long pauseNanos;

    Piece(BulkMove move) {
        this.move = move;
        this.call = move.call;
        this.transfer = call.node.newTransfer().portal(Frame.BULK_PORTAL).exactLength(true);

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
        patience = move.patience();
        try {
            call.path
                    .address(transfer)
                    .matchBits(call.bulkKey + offset / Frame.WINDOW)
                    .remoteOffset(offset % Frame.WINDOW)
                    .buffer(move.buffer, offset - move.start, length)
                    .headerData(move.push && call.checksums ? Integer.toUnsignedLong(sum()) : 0)
                    .timeout(patience);
            underWay = move.push ? transfer.put(this) : transfer.get(this);
        } catch (LnetException | RuntimeException e) {
            move.fail(unusable(e));
            return;
        }
        if (!underWay) {
            retry.set(PAUSE_NANOS);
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
        arrived = moved == length;
        if (!arrived) {
            move.fail(failure(Reason.SHORT_REPLY, "were not all taken by the caller"));
        }
    }

    @Override
    public void onFailure(Transfer done, LnetException failure) {
        if (failure.reason() == Reason.TIMED_OUT) {
            move.onTimeout(patience);
        } else if (failure.reason() == Reason.NOT_LISTENING && ++refusedDials <= MOST_REFUSED_DIALS) {
            pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS);
        } else if (failure.reason() != Reason.CONNECTION_LOST) {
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
            // If the checksum was lost, another GET brings another.
            retry.set(patience.toNanos());
        }
    }

    void onChecksum(long ofOffset, long ofLength, int sum) {
        if (!move.push && ofOffset == offset && ofLength == length) {
            hasSum = true;
            expectedSum = sum;
            if (arrived && !underWay && !move.hasFailed()) {
                retry.cancel();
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
