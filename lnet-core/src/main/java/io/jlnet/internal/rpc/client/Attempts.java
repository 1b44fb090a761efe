package io.jlnet.internal.rpc.client;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import io.jlnet.rpc.CallListener;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The loop's side of a call, from its start to its outcome: decides when to resend it, and when to fail it. Its {@link
 * RequestSender} sends the copies, and its {@link ReplyHandler} interprets what comes back.
 */
final class Attempts extends Linked<Attempts> {
    /** The copies sent without a pause: one to learn the incarnation, and one more after a restart. */
    private static final int PROMPT_COPIES = 2;

    /** A failure that is reported once the outcome of the latest send is known. */
    private record Ending(Reason reason, String detail) {}

    long id;
    final RequestSender sender;
    final ReplyHandler replies;

    private final Client client;
    private final CallState call;
    private final ResendTimer timer;
    private final SendWindow.Slot slot;
    private final Runnable begin = this::begin;
    private final Runnable applyCancel = this::applyCancel;
    private final Reporter reporter;

    private @Nullable Binding binding;

    private boolean inCallersSend;
    /** Whether it waited in the send queue, in which case its first copy's timeout ends after the deadline. */
    private boolean waited;
    /** Whether a resend waits for the release of the previous copy. */
    private boolean resendDue;

    private @Nullable Ending ending;

    Attempts(Client client, CallState call) {
        this.client = client;
        this.call = call;
        this.reporter = new Reporter(client, call);
        this.timer = new ResendTimer(client, this::onAlarm);
        this.sender = new RequestSender(client, call, this, timer);
        this.replies = new ReplyHandler(client, call, this, sender, timer);
        this.slot = client.window.new Slot(this);
    }

    /** Callable from any thread. */
    void start(CallListener listener) {
        reporter.reportTo(listener);
        if (client.loop.isCurrent()) {
            inCallersSend = true;
            begin();
            inCallersSend = false;
        } else {
            client.loop.execute(begin);
        }
    }

    /** Callable from any thread. A late cancel does not affect the next send. */
    void cancel(long sentAs) {
        try {
            if (call.uses.cancel(sentAs)) {
                client.loop.execute(applyCancel);
            }
        } catch (IllegalStateException e) {
            // The node is closed, and has ended the call.
        }
    }

    private void applyCancel() {
        if (isOpen() && call.uses.isCancelled()) {
            abort(Reason.CANCELLED, "cancelled by the caller");
        }
    }

    private void begin() {
        if (binding == null) {
            binding = client.bind(call.target);
        }
        reporter.begin();
        sender.reset();
        replies.clearRefusal();
        ending = null;
        timer.start(
                call.parent == null ? call.timeoutNanos : Math.min(call.timeoutNanos, call.parent.nanosLeft(now())));
        // Nothing may follow an abort: its listener may have sent the call again.
        if (call.uses.isCancelled()) {
            applyCancel();
        } else if (client.stopped) {
            onClientClosed();
        } else if ((call.parent == null || call.parent.follow(client, call)) && expose()) {
            waited = !slot.enter(client.queueOf(binding, call.operation));
            if (waited) {
                call.counted.startWaiting(now());
                timer.awaitDeadline();
            } else {
                onTurn();
            }
        }
    }

    void onTurn() {
        call.counted.stopWaiting(now());
        client.enter(this, binding());
        replies.onTurn();
        timer.copies = 0;
        if (ending == null && timer.nanosLeft() > 0) {
            send();
        }
    }

    /** No copy has run or ever will, so the call can wait as if it were new. */
    void holdBack() {
        sender.abandonCopies();
        resendDue = false;
        waited = true;
        client.leave(this);
        call.counted.startWaiting(now());
        slot.holdBack();
        timer.awaitDeadline();
    }

    /** The server will answer unasked. */
    void onParked() {
        resendDue = false;
        slot.leave();
        timer.park();
        call.counted.setParked(true);
    }

    private boolean expose() {
        String pastLimit = call.bulk.pastLimit();
        if (pastLimit != null) {
            abort(Reason.TOO_LARGE, pastLimit);
            return false;
        }
        try {
            return call.bulk.expose();
        } catch (IllegalStateException e) {
            onCannotExpose(e);
            return false;
        }
    }

    void onCannotExpose(IllegalStateException e) {
        abort(e instanceof ClosedException ? Reason.SHUT_DOWN : Reason.BAD_ARGUMENT, String.valueOf(e.getMessage()));
    }

    void send() {
        replies.clearRefusal();
        resendDue = sender.isInUse();
        if (resendDue) {
            timer.awaitDeadline();
        } else if (call.bulk.source.holdsRequest(binding())) {
            slot.age();
            timer.awaitDeadline();
        } else {
            sender.send();
        }
    }

    private void onAlarm() {
        boolean inTime = timer.nanosLeft() > 0;
        boolean queued = inTime && binding().isAnsweringBefore(id, now());
        if (ending != null) {
            endIfDue();
        } else if (replies.hasPendingRefusal()) {
            replies.onGraceOver(queued);
        } else if (!inTime) {
            timeOut();
        } else if (queued && !timer.suspectsLoss() && now() - binding().lastSentAt < ResendTimer.LONGEST_WAIT) {
            // Another copy would only bring another reply. An occasional one shows that the client is alive.
            timer.set(ResendTimer.FIRST_WAIT);
        } else if (sender.isSending()) {
            // The last copy is still being sent, so another would only lengthen the queue.
            slot.age();
            timer.awaitReply();
        } else {
            slot.age();
            send();
        }
    }

    private void timeOut() {
        if (waited && timer.copies == 1) {
            sender.withdraw();
        }
        String what = slot.isQueued() ? "the call was still queued behind others to" : "no reply from";
        String limit = (slot.isQueued() ? " after " : " within ") + Timeouts.describe(timer.limit);
        endAfterSend(new Ending(Reason.TIMED_OUT, what + " service '" + call.target.service() + "'" + limit));
    }

    void abort(Reason reason, String detail) {
        sender.withdraw();
        endAfterSend(new Ending(reason, detail));
    }

    /** Waits for the latest send's outcome, which comes by the same deadline and tells if that copy can have arrived. */
    private void endAfterSend(Ending why) {
        if (isOpen() && ending == null) {
            ending = why;
            timer.cancel();
        }
        if (inCallersSend) {
            // A closing node may run no more timers, but it does end the calls that are registered with the client.
            if (!isQueued()) {
                client.enter(this, binding());
            }
            timer.set(0);
        } else {
            endIfDue();
        }
    }

    void endIfDue() {
        if (isOpen() && ending != null && !sender.isSending()) {
            sender.cancelAtServer();
            String lastTrouble = sender.lastTrouble;
            Diagnosis lastDiagnosis = sender.lastDiagnosis;
            boolean explain = ending.reason == Reason.TIMED_OUT && lastTrouble != null;
            fail(
                    ending.reason,
                    slot.isQueued() ? Stage.QUEUE : Stage.CONNECT,
                    ending.detail + (explain ? ": " + lastTrouble : ""),
                    explain && lastDiagnosis != null ? lastDiagnosis : Diagnosis.of(ending.reason));
        }
    }

    /** The latest copy has failed. Failures that may pass are retried. */
    void onSendFailed(LnetException failure) {
        Reason reason = failure.reason();
        boolean temporary =
                reason == Reason.CONNECTION_LOST || reason == Reason.PEER_RESTARTED || reason == Reason.TIMED_OUT;
        boolean serverGone = reason == Reason.NOT_LISTENING || reason == Reason.SHUT_DOWN;
        if (ending != null) {
            endIfDue();
        } else if (temporary || (sender.mayHaveRun() && !serverGone)) {
            timer.retrySoon();
        } else {
            fail(
                    reason,
                    failure.mayHaveArrived() ? Stage.CONNECT : failure.stage(),
                    String.valueOf(failure.getMessage()),
                    failure.diagnosis());
        }
    }

    void onRequestReleased() {
        if (isOpen() && ending == null && resendDue) {
            onAlarm();
        }
        releaseIfDone();
    }

    void onMessageLost(@Nullable String why) {
        if (ending == null && !sender.isInUse()) {
            sender.lastTrouble = why;
            // Repeated losses must not postpone the resend for ever.
            if (!timer.suspectsLoss()) {
                timer.retrySoon();
            }
        }
    }

    void onClientClosed() {
        abort(Reason.SHUT_DOWN, "the RPC client or its node was closed");
    }

    /** No copy can have run, so it is resent under a new id, whatever the server has forgotten. */
    void startOver() {
        client.leave(this);
        client.enter(this, binding());
        if (timer.copies <= PROMPT_COPIES) {
            send();
        } else {
            timer.retrySoon();
        }
    }

    private void fail(Reason reason, Stage ifNotRun, String detail, Diagnosis diagnosis) {
        report(
                OutgoingMessage.NO_BODY,
                new LnetException(
                        reason,
                        sender.mayHaveRun() ? Stage.RESPONSE : ifNotRun,
                        call.target.server(),
                        detail,
                        diagnosis));
    }

    void report(ByteBuffer body, @Nullable LnetException failure) {
        reporter.complete();
        timer.cancel();
        client.leave(this);
        slot.leave();
        call.bulk.withdraw();
        if (timer.copies > 1 || failure != null) {
            sender.withdraw();
        }
        reporter.report(body, failure);
        releaseIfDone();
        client.finishClosing();
    }

    void releaseIfDone() {
        if (!sender.isInUse() && !call.bulk.isExposed()) {
            reporter.releaseIfComplete();
        }
    }

    boolean isOpen() {
        return reporter.isPending();
    }

    /** Returns whether it is about to fail, and only waits for the outcome of its latest send. */
    boolean isEnding() {
        return ending != null;
    }

    Binding binding() {
        return requireNonNull(binding);
    }

    private long now() {
        return client.loop.nanoTime();
    }
}
