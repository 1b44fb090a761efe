package io.jlnet.internal.rpc.client;

import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Sends the copies of one call's request, one at a time, and counts those that may have been executed. The call may go
 * to another incarnation of the server, or take another id, only while that count is 0. On the loop.
 */
final class RequestSender implements TransferListener {
    /** The latest sign of why no reply comes, for the message of a timeout. */
    @Nullable
    String lastTrouble;
    /** The diagnosis of the latest copy, if that failed. */
    @Nullable
    Diagnosis lastDiagnosis;

    private final Client client;
    private final CallState call;
    private final Attempts attempts;
    private final ResendTimer timer;
    private final CallMessages messages;

    private int executableCopies;
    /** The incarnation in the latest copy. A copy with 0 cannot have been executed. */
    private long incarnation;

    /** The revision of the server that has this incarnation. */
    private int revision;

    private boolean sending;
    private boolean inUse;

    RequestSender(Client client, CallState call, Attempts attempts, ResendTimer timer) {
        this.client = client;
        this.call = call;
        this.attempts = attempts;
        this.timer = timer;
        this.messages = new CallMessages(client, call);
    }

    void reset() {
        executableCopies = 0;
        lastTrouble = null;
        lastDiagnosis = null;
    }

    boolean mayHaveRun() {
        return executableCopies > 0;
    }

    int revision() {
        return revision;
    }

    long incarnation() {
        return incarnation;
    }

    /** Returns whether the outcome of the latest copy's PUT is still awaited. */
    boolean isSending() {
        return sending;
    }

    /** Returns whether the node has not released the latest copy yet. No other can be sent until then. */
    boolean isInUse() {
        return inUse;
    }

    /** Sends a copy, and sets the timer for the next. */
    void send() {
        Binding binding = attempts.binding();
        boolean hadNoIncarnation = incarnation == 0;
        if (executableCopies == 0) {
            revision = binding.revision;
            // A server that lacked a feature is asked again, since it may have been upgraded.
            incarnation = binding.revision == 0 && call.newFeature() != null ? 0 : binding.incarnation;
        }
        long left = Math.max(1, timer.nanosLeft());
        call.counted.onCopy(hadNoIncarnation && incarnation != 0);
        binding.lastSentAt = client.loop.nanoTime();
        Transfer transfer = messages.request(binding, incarnation, attempts.id, left)
                .timeout(timer.copies++ == 0 && call.parent == null ? call.timeout : Duration.ofNanos(left));
        try {
            inUse = transfer.put(this);
        } catch (IllegalStateException e) {
            attempts.abort(Reason.SHUT_DOWN, "the node was closed");
            return;
        }
        sending = inUse;
        executableCopies += inUse && incarnation != 0 ? 1 : 0;
        if (inUse) {
            timer.awaitReply();
        } else {
            timer.retrySoon();
        }
    }

    /** Cancels the latest copy's PUT, if it has no outcome yet. */
    void withdraw() {
        if (sending) {
            messages.withdrawRequest();
        }
    }

    /** The server will run none of the copies, so the latest one's outcome no longer matters. */
    void abandonCopies() {
        if (sending) {
            sending = false;
            messages.withdrawRequest();
        }
        executableCopies = 0;
    }

    /** The server has refused a copy that named an incarnation. */
    void onCopyRefused() {
        executableCopies -= mayHaveRun() ? 1 : 0;
    }

    void cancelAtServer() {
        if (mayHaveRun()) {
            client.cancels.sendOnce(attempts.binding(), incarnation, attempts.id);
            // Past the deadline, the server ends the call by itself.
            if (timer.nanosLeft() > 0) {
                client.cancels.repeat(attempts.binding(), incarnation, attempts.id);
            }
        }
    }

    void sendReady(long length) {
        if (mayHaveRun()) {
            messages.sendReady(attempts.binding(), incarnation, attempts.id, length);
        }
    }

    void sendAccept() {
        messages.sendAccept(attempts.binding(), incarnation, attempts.id);
    }

    void sendChecksum(long offset, long length, int sum) {
        messages.sendChecksum(attempts.binding(), incarnation, attempts.id, offset, length, sum);
    }

    @Override
    public void onSuccess(Transfer transfer, long length) {
        sending = false;
        lastDiagnosis = null;
        attempts.endIfDue();
    }

    @Override
    public void onFailure(Transfer transfer, LnetException failure) {
        boolean awaited = sending;
        sending = false;
        if (!attempts.isOpen() || !awaited) {
            return;
        }
        executableCopies -= !failure.mayHaveArrived() && incarnation != 0 ? 1 : 0;
        if (failure.reason() != Reason.CANCELLED) {
            lastTrouble = failure.getMessage();
            lastDiagnosis = failure.diagnosis();
        }
        attempts.onSendFailed(failure);
    }

    @Override
    public void onRelease(Transfer transfer) {
        inUse = false;
        attempts.onRequestReleased();
    }
}
