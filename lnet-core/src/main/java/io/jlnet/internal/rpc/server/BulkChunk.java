package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.wire.BulkArea;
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

/** Transfers one chunk of bulk at a time, and repeats one that may have been lost, which is harmless. */
final class BulkChunk extends Linked<BulkChunk> implements TransferListener {
    /** A chunk needs no timeout: the call's deadline ends it, and a {@link LossDetector} repeats it. */
    private static final Duration NO_TIMEOUT = Duration.ofNanos(Timeouts.LONGEST_NANOS);

    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    /** A dial-only caller refuses dials, but reconnects with its next resend. This many retries last until then. */
    private static final int MAX_REFUSED_DIALS = 16;

    // These three belong to its {@link LossDetector}.
    long serial;
    long sentAt;
    long movedAt;

    private final BulkTransfer bulk;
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

    BulkChunk(BulkTransfer bulk) {
        this.bulk = bulk;
        this.call = bulk.call;
        this.transfer = call.node.newTransfer().portal(RpcHeader.BULK_PORTAL).exactLength(true);

        this.retry = call.node.loop().newAlarm(this::send);
    }

    void start(long bulkOffset, long count) {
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
                    .buffer(bulk.buffer, offset - bulk.start, length)
                    .headerData(bulk.push && call.checksums ? Integer.toUnsignedLong(sum()) : 0)
                    .timeout(NO_TIMEOUT);
            underWay = bulk.push ? transfer.put(this) : transfer.get(this);
        } catch (LnetException | RuntimeException e) {
            bulk.fail(unusable(e));
            return;
        }
        if (underWay) {
            watch();
        } else {
            retry.set(PAUSE_NANOS);
        }
    }

    private void watch() {
        detector = bulk.lossDetectors.watch(call.peer(), this);
    }

    private void stopWatching() {
        if (detector != null) {
            detector.forget(this);
            detector = null;
        }
    }

    long offset() {
        return offset;
    }

    boolean isMoving() {
        return transfer.isMoving();
    }

    /** The chunk or its checksum may have been lost. */
    void onLost() {
        stopWatching();
        if (bulk.hasFailed()) {
            return;
        }
        if (underWay) {
            transfer.cancel();
        } else {
            retry.set(0);
        }
    }

    private int sum() throws LnetException {
        return Checksums.of(bulk.buffer, offset - bulk.start, length);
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
            bulk.fail(failure(Reason.SHORT_REPLY, "were not all taken by the caller"));
        }
    }

    @Override
    public void onFailure(Transfer done, LnetException failure) {
        stopWatching();
        Reason reason = failure.reason();
        if (reason == Reason.NOT_LISTENING && ++refusedDials <= MAX_REFUSED_DIALS) {
            pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS);
        } else if (reason != Reason.CONNECTION_LOST && reason != Reason.TIMED_OUT && reason != Reason.CANCELLED) {
            bulk.fail(failure);
        }
    }

    @Override
    public void onRelease(Transfer done) {
        underWay = false;
        if (bulk.hasFailed()) {
            bulk.onIdle(this);
        } else if (!arrived) {
            retry.set(pauseNanos);
        } else if (bulk.push || !call.checksums) {
            bulk.onIdle(this);
        } else if (hasSum) {
            verify();
        } else {
            // The checksum may be queued behind later chunks. If it was lost, repeating the GET brings another.
            watch();
        }
    }

    void onChecksum(long ofOffset, long ofLength, int sum) {
        if (!bulk.push && ofOffset == offset && ofLength == length) {
            hasSum = true;
            expectedSum = sum;
            if (arrived && !underWay && !bulk.hasFailed()) {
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
            bulk.fail(unusable(e));
            return;
        }
        if (right) {
            bulk.onIdle(this);
        } else {
            bulk.fail(failure(Reason.BAD_CHECKSUM, "are not those in the caller's source"));
        }
    }

    void abort() {
        stopWatching();
        retry.cancel();
        if (underWay) {
            transfer.cancel();
        } else {
            bulk.onIdle(this);
        }
    }

    private LnetException failure(Reason reason, String what) {
        return new LnetException(
                reason,
                Stage.RESPONSE,
                call.path.peer,
                "the " + length + " bytes at offset " + offset % BulkArea.LENGTH + " " + what);
    }
}
