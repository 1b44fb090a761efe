package io.jlnet.internal.rpc.client;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.rpc.wire.Goaway;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import io.jlnet.rpc.CallListener;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The loop's side of a call: sends it until it is answered, and keeps count of the copies that may have been executed.
 * It may go to another incarnation of the server, or take another id, only while that count is 0.
 */
final class Attempts extends Linked<Attempts> implements TransferListener {
    /** Learning the incarnation takes one copy, and a restart another. */
    private static final int PROMPT_COPIES = 2;
    /** A server that still says "try again" after so many is short of more than a receive buffer. */
    private static final int EAGER_COPIES = 4;
    /** How long a reply, or a GOAWAY, may come after a refusal that has overtaken it. */
    private static final long GRACE = TimeUnit.MILLISECONDS.toNanos(500);

    private record Ending(Reason reason, String detail) {}

    long id;
    private final Client client;
    private final CallState call;
    private final Nid server;
    private final CallMessages messages;
    private final ResendTimer timer;
    private final SendWindow.Slot slot;
    private final Runnable begin = this::begin;
    private final Runnable heedCancel = this::heedCancel;
    private final Reporter reporter;

    private @Nullable Binding binding;

    private boolean inCallersSend;
    /** Whether it has waited for its turn, so that its first copy's time-out ends after the deadline. */
    private boolean waited;
    /** What the binding had counted when the call had its turn. */
    private long answersBefore;

    private int mayHaveRun;
    /** What the latest copy named. One that named no incarnation cannot have been executed. */
    private long incarnation;

    private boolean awaitingSend;
    private boolean envelopeOut;
    private boolean resendDue;
    private @Nullable Ending ending;
    /** What leaves the outcome unknown, unless better news comes within the grace. */
    private @Nullable ReplyStatus refusal;

    private @Nullable String lastTrouble;
    /** Of the latest copy, if that failed. */
    private @Nullable Diagnosis lastDiagnosis;

    Attempts(Client client, CallState call) {
        this.client = client;
        this.call = call;
        this.server = call.target.server();
        this.reporter = new Reporter(client, call);
        this.messages = new CallMessages(client, call);
        this.timer = new ResendTimer(client, this::onAlarm);
        this.slot = client.window.new Slot(this);
    }

    /** From any thread. */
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

    /** From any thread. A cancel that comes late does not touch the next send. */
    void cancel(long sentAs) {
        try {
            if (call.uses.cancel(sentAs)) {
                client.loop.execute(heedCancel);
            }
        } catch (IllegalStateException e) {
            // The node is closed, and has ended the call.
        }
    }

    private void heedCancel() {
        if (isOpen() && call.uses.isCancelled()) {
            abort(Reason.CANCELLED, "cancelled by the caller");
        }
    }

    private void begin() {
        if (binding == null) {
            binding = client.bind(call.target);
        }
        reporter.begin();
        mayHaveRun = 0;
        refusal = null;
        ending = null;
        lastTrouble = null;
        lastDiagnosis = null;
        timer.start(call.timeoutNanos);
        // Nothing may follow an abort: its listener may have sent the call again.
        if (call.uses.isCancelled()) {
            heedCancel();
        } else if (client.stopped) {
            onClientClosed();
        } else if (expose()) {
            waited = !slot.enter(client.laneOf(binding, call.operation));
            if (waited) {
                timer.awaitDeadline();
            } else {
                onTurn();
            }
        }
    }

    void onTurn() {
        client.enter(this, binding());
        answersBefore = binding().answers;
        timer.copies = 0;
        if (ending == null && timer.nanosLeft() > 0) {
            send();
        }
    }

    /** No copy has run or ever will, so the call can wait as if it were new. */
    private void holdBack() {
        if (awaitingSend) {
            awaitingSend = false;
            messages.withdrawRequest();
        }
        mayHaveRun = 0;
        resendDue = false;
        waited = true;
        client.leave(this);
        slot.holdBack();
        timer.awaitDeadline();
    }

    private boolean expose() {
        try {
            call.bulk.expose();
            return true;
        } catch (IllegalStateException e) {
            abort(
                    e instanceof ClosedException ? Reason.SHUT_DOWN : Reason.BAD_ARGUMENT,
                    String.valueOf(e.getMessage()));
            return false;
        }
    }

    private void send() {
        refusal = null;
        resendDue = envelopeOut;
        if (envelopeOut) {
            timer.awaitDeadline();
            return;
        }
        if (mayHaveRun == 0) {
            incarnation = binding().incarnation;
        }
        long left = Math.max(1, timer.nanosLeft());
        binding().lastSentAt = now();
        Transfer transfer = messages.request(binding(), incarnation, id, left)
                .timeout(timer.copies++ == 0 ? call.timeout : Duration.ofNanos(left));
        try {
            envelopeOut = transfer.put(this);
        } catch (IllegalStateException e) {
            abort(Reason.SHUT_DOWN, "the node was closed");
            return;
        }
        awaitingSend = envelopeOut;
        mayHaveRun += envelopeOut && incarnation != 0 ? 1 : 0;
        if (envelopeOut) {
            timer.awaitReply();
        } else {
            timer.retrySoon();
        }
    }

    private void onAlarm() {
        boolean inTime = timer.nanosLeft() > 0;
        boolean queued = inTime && binding().isAnsweringBefore(id, now());
        if (ending != null) {
            endIfDue();
        } else if (refusal != null && mayHaveRun > 0) {
            if (queued) {
                timer.set(GRACE);
            } else {
                report(OutgoingMessage.NO_BODY, CallFailures.ofRefusal(refusal, call, true));
            }
        } else if (!inTime) {
            timeOut();
        } else if (queued && !timer.suspectsLoss() && now() - binding().lastSentAt < ResendTimer.LONGEST_WAIT) {
            // Another copy would only bring another reply. One now and then still shows that the client lives.
            timer.set(ResendTimer.FIRST_WAIT);
        } else if (awaitingSend) {
            // The last copy has not even left, so another would only add to the queue.
            slot.age();
            timer.awaitReply();
        } else {
            slot.age();
            send();
        }
    }

    private void timeOut() {
        if (waited && awaitingSend && timer.copies == 1) {
            messages.withdrawRequest();
        }
        String what = slot.isQueued() ? "the call still waited behind others to" : "no reply from";
        String limit = (slot.isQueued() ? " after " : " within ") + Timeouts.describe(call.timeoutNanos);
        endAfterSend(new Ending(Reason.TIMED_OUT, what + " service '" + call.target.service() + "'" + limit));
    }

    void abort(Reason reason, String detail) {
        if (awaitingSend) {
            messages.withdrawRequest();
        }
        endAfterSend(new Ending(reason, detail));
    }

    /** A send's outcome comes by the same deadline, and tells whether that copy can have arrived. */
    private void endAfterSend(Ending why) {
        if (isOpen() && ending == null) {
            ending = why;
            timer.cancel();
        }
        if (inCallersSend) {
            // A node that is closing may run no more timers, but it ends the calls that its client has.
            if (!isQueued()) {
                client.enter(this, binding());
            }
            timer.set(0);
        } else {
            endIfDue();
        }
    }

    private void endIfDue() {
        if (isOpen() && ending != null && !awaitingSend) {
            if (mayHaveRun > 0) {
                messages.sendCancel(binding(), incarnation, id);
            }
            boolean explain = ending.reason == Reason.TIMED_OUT && lastTrouble != null;
            fail(
                    ending.reason,
                    slot.isQueued() ? Stage.QUEUE : Stage.CONNECT,
                    ending.detail + (explain ? ": " + lastTrouble : ""),
                    explain && lastDiagnosis != null ? lastDiagnosis : Diagnosis.of(ending.reason));
        }
    }

    @Override
    public void onSuccess(Transfer transfer, long length) {
        awaitingSend = false;
        lastDiagnosis = null;
        endIfDue();
    }

    @Override
    public void onFailure(Transfer transfer, LnetException failure) {
        boolean awaited = awaitingSend;
        awaitingSend = false;
        if (!isOpen() || !awaited) {
            return;
        }
        mayHaveRun -= !failure.mayHaveArrived() && incarnation != 0 ? 1 : 0;
        Reason reason = failure.reason();
        if (reason != Reason.CANCELLED) {
            lastTrouble = failure.getMessage();
            lastDiagnosis = failure.diagnosis();
        }
        boolean passing =
                reason == Reason.CONNECTION_LOST || reason == Reason.PEER_RESTARTED || reason == Reason.TIMED_OUT;
        boolean serverGone = reason == Reason.NOT_LISTENING || reason == Reason.SHUT_DOWN;
        if (ending != null) {
            endIfDue();
        } else if (passing || (mayHaveRun > 0 && !serverGone)) {
            timer.retrySoon();
        } else {
            fail(
                    reason,
                    failure.mayHaveArrived() ? Stage.CONNECT : failure.stage(),
                    String.valueOf(failure.getMessage()),
                    failure.diagnosis());
        }
    }

    @Override
    public void onRelease(Transfer transfer) {
        envelopeOut = false;
        if (isOpen() && ending == null && resendDue) {
            onAlarm();
        }
        releaseIfDone();
    }

    void onMessageLost(@Nullable String why) {
        if (ending == null && !envelopeOut) {
            lastTrouble = why;
            // Losses that follow each other must not put the copy off for ever.
            if (!timer.suspectsLoss()) {
                timer.retrySoon();
            }
        }
    }

    void onGoaway(long closed, Goaway goaway) {
        if (isOpen() && ending == null && mayHaveRun > 0 && incarnation == closed && !goaway.mayHaveRun(id)) {
            report(OutgoingMessage.NO_BODY, CallFailures.closing(call));
        }
    }

    void onClientClosed() {
        abort(Reason.SHUT_DOWN, "the RPC client or its node was closed");
    }

    /** A refusal has only the return address to go by, since the server may never have seen the request's payload. */
    boolean isAnsweredBy(MatchEvent event, RpcHeader reply) {
        return event.isFrom(server)
                && (reply.status.isRefusal() || (reply.client == binding().client && reply.call == id));
    }

    void onReply(RpcHeader reply, ByteBuffer body) {
        if (reply.status.isRefusal()) {
            onRefusal(reply);
        } else if (ending == null && reply.status == ReplyStatus.BUSY && mayWait(reply.code)) {
            holdBack();
        } else if (ending == null) {
            if (reply.status != ReplyStatus.BUSY) {
                binding()
                        .onAnswer(
                                id, Math.max(body.remaining(), call.body.view().remaining()), now());
            }
            report(body, reply.status == ReplyStatus.OK ? null : CallFailures.ofReply(reply, body, call));
        }
    }

    /** A server that gives no code for BUSY has no queue, and may only be full of this client's own calls. */
    private boolean mayWait(int code) {
        return code == RpcHeader.HOLD_BACK
                || (code == 0 && (binding().open.size() > 1 || binding().answers != answersBefore));
    }

    private void onRefusal(RpcHeader reply) {
        boolean counted = RpcHeader.namedIncarnation(reply.returnAddress());
        mayHaveRun -= counted && mayHaveRun > 0 ? 1 : 0;
        ReplyStatus status = reply.status;
        if (status == ReplyStatus.WRONG_INCARNATION) {
            binding().learn(reply.incarnation);
        }
        if (ending != null || (!counted && incarnation != 0)) {
            return;
        }
        if (status == ReplyStatus.TRY_AGAIN) {
            lastTrouble = "the server is overloaded";
            if (mayHaveRun == 0 && (reply.code == RpcHeader.HOLD_BACK || timer.copies > EAGER_COPIES)) {
                holdBack();
            } else {
                timer.retrySoon();
            }
        } else if (mayHaveRun > 0) {
            refusal = status;
            timer.set(GRACE);
        } else if (status == ReplyStatus.WRONG_INCARNATION || status == ReplyStatus.FORGOTTEN) {
            startOver();
        } else {
            report(OutgoingMessage.NO_BODY, CallFailures.ofRefusal(status, call, false));
        }
    }

    /** No copy can have run, so this is a new call to the server, whatever it has forgotten. */
    private void startOver() {
        client.leave(this);
        client.enter(this, binding());
        if (timer.copies <= PROMPT_COPIES) {
            send();
        } else {
            timer.retrySoon();
        }
    }

    void sendChecksum(long offset, long length, int sum) {
        messages.sendChecksum(binding(), incarnation, id, offset, length, sum);
    }

    private void fail(Reason reason, Stage ifNotRun, String detail, Diagnosis diagnosis) {
        report(
                OutgoingMessage.NO_BODY,
                new LnetException(reason, mayHaveRun > 0 ? Stage.RESPONSE : ifNotRun, server, detail, diagnosis));
    }

    private void report(ByteBuffer body, @Nullable LnetException failure) {
        reporter.decide();
        timer.cancel();
        client.leave(this);
        slot.leave();
        call.bulk.withdraw();
        if (awaitingSend && (timer.copies > 1 || failure != null)) {
            messages.withdrawRequest();
        }
        reporter.report(body, failure);
        releaseIfDone();
        client.finishClosing();
    }

    void releaseIfDone() {
        if (!envelopeOut && !call.bulk.isExposed()) {
            reporter.releaseIfDecided();
        }
    }

    boolean isOpen() {
        return reporter.isUndecided();
    }

    private Binding binding() {
        return requireNonNull(binding);
    }

    private long now() {
        return client.loop.nanoTime();
    }
}
