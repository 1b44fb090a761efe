package io.jlnet.internal.rpc.client;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.rpc.wire.Goaway;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.MatchEvent;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides what a reply, a refusal or a GOAWAY means for one call: its outcome, a resend or a wait. On the loop. */
final class ReplyHandler {
    /** A server that still answers TRY_AGAIN after this many copies lacks more than a receive buffer. */
    private static final int EAGER_COPIES = 4;
    /** How long to wait for a reply, or a GOAWAY, that a refusal may have overtaken. */
    private static final long GRACE = TimeUnit.MILLISECONDS.toNanos(500);

    private final Client client;
    private final CallState call;
    private final Attempts attempts;
    private final RequestSender sender;
    private final ResendTimer timer;

    /** {@link Binding#answers} when the call last left the send queue. */
    private long answersBefore;
    /** A refusal that leaves the outcome unknown, unless a reply or a GOAWAY comes within the grace period. */
    private @Nullable ReplyStatus refusal;

    ReplyHandler(Client client, CallState call, Attempts attempts, RequestSender sender, ResendTimer timer) {
        this.client = client;
        this.call = call;
        this.attempts = attempts;
        this.sender = sender;
        this.timer = timer;
    }

    void onTurn() {
        answersBefore = attempts.binding().answers;
    }

    /** A refusal is matched by its return address alone, since the server may never have seen the request's payload. */
    boolean matches(MatchEvent event, RpcHeader reply) {
        return event.isFrom(call.target.server())
                && (reply.status.isRefusal()
                        || (reply.client == attempts.binding().client && reply.call == attempts.id));
    }

    void onReply(RpcHeader reply, ByteBuffer body) {
        if (reply.kind == RpcHeader.PARKED) {
            onParked(reply);
        } else if (reply.status.isRefusal()) {
            onRefusal(reply);
        } else if (reply.kind == RpcHeader.OFFER) {
            if (!attempts.isEnding() && sender.mayHaveRun()) {
                call.bulk.onOffer(reply.bulkLength);
            }
        } else if (!attempts.isEnding()) {
            onOutcome(reply, body);
        }
    }

    private void onParked(RpcHeader notice) {
        if (isWaiting() && sender.mayHaveRun() && notice.incarnation == sender.incarnation()) {
            Binding binding = attempts.binding();
            if (binding.parked == null) {
                binding.parked = new ParkedCalls(client, binding);
            }
            binding.parked.add(attempts, notice);
            attempts.onParked();
        }
    }

    /** Asks after a parked call. */
    void resendIn(long delay) {
        if (isWaiting()) {
            timer.set(delay);
        }
    }

    /** The call's own outcome was lost, or the GOAWAY has overtaken it. */
    void onGoawayWhileParked(long closed) {
        if (!attempts.isEnding() && sender.incarnation() == closed) {
            refusal = ReplyStatus.UNPARKED;
            timer.set(GRACE);
        }
    }

    private boolean isWaiting() {
        return !attempts.isEnding() && !hasPendingRefusal();
    }

    private void onOutcome(RpcHeader reply, ByteBuffer body) {
        if (reply.status != ReplyStatus.BUSY) {
            int bodyBytes = Math.max(body.remaining(), call.body.view().remaining());
            attempts.binding().onAnswer(attempts.id, bodyBytes, client.loop.nanoTime());
        } else if (mayWait(reply.code)) {
            attempts.holdBack();
            return;
        }
        ByteBuffer whole = call.bulk.replyBody(body);
        if (reply.status != ReplyStatus.OK) {
            attempts.report(body, CallFailures.ofReply(reply, body, call));
        } else if (whole == null) {
            attempts.report(body, CallFailures.incompleteReply(call));
        } else {
            attempts.report(whole, null);
        }
    }

    /** A server that gives no code for BUSY has no queue, and may only be full of this client's own calls. */
    private boolean mayWait(int code) {
        Binding binding = attempts.binding();
        return code == RpcHeader.HOLD_BACK
                || (code == 0 && (binding.open.size() > 1 || binding.answers != answersBefore));
    }

    private void onRefusal(RpcHeader reply) {
        boolean counted = RpcHeader.namedIncarnation(reply.returnAddress());
        if (counted) {
            sender.onCopyRefused();
        }
        ReplyStatus status = reply.status;
        if (status == ReplyStatus.WRONG_INCARNATION) {
            attempts.binding().learn(reply.incarnation, reply.revision);
        } else if (status == ReplyStatus.BAD_REQUEST && counted && reply.revision < sender.revision()) {
            // An older server has taken the place of the one that the copy was written for.
            attempts.binding().forget(sender.incarnation());
            status = ReplyStatus.WRONG_INCARNATION;
        }
        ParkedCalls parked = attempts.binding().parked;
        if (!counted && parked != null && parked.contains(attempts)) {
            parked.onRefusal(reply);
        }
        if (attempts.isEnding() || (!counted && sender.incarnation() != 0)) {
            return;
        }
        if (status == ReplyStatus.TRY_AGAIN) {
            sender.lastTrouble = "the server is overloaded";
            if (!sender.mayHaveRun() && (reply.code == RpcHeader.HOLD_BACK || timer.copies > EAGER_COPIES)) {
                attempts.holdBack();
            } else {
                timer.retrySoon();
            }
        } else if (sender.mayHaveRun()) {
            // A GOAWAY has said more than a refusal can.
            refusal = refusal == ReplyStatus.UNPARKED ? refusal : status;
            timer.set(GRACE);
        } else if (reply.revision == 0 && status != ReplyStatus.NO_SUCH_SERVICE && call.newFeature() != null) {
            attempts.report(OutgoingMessage.NO_BODY, CallFailures.unsupported(call));
        } else if (status == ReplyStatus.WRONG_INCARNATION || status == ReplyStatus.FORGOTTEN) {
            attempts.startOver();
        } else {
            attempts.report(OutgoingMessage.NO_BODY, CallFailures.ofRefusal(status, call, false));
        }
    }

    boolean hasPendingRefusal() {
        return refusal != null && sender.mayHaveRun();
    }

    void clearRefusal() {
        refusal = null;
    }

    /** Fails the call with the pending refusal, unless its reply may still be queued behind earlier ones. */
    void onGraceOver(boolean replyMayBeQueued) {
        if (replyMayBeQueued) {
            timer.set(GRACE);
        } else {
            attempts.report(OutgoingMessage.NO_BODY, CallFailures.ofRefusal(requireNonNull(refusal), call, true));
        }
    }

    void onGoaway(long closed, Goaway goaway) {
        if (attempts.isOpen()
                && !attempts.isEnding()
                && sender.mayHaveRun()
                && sender.incarnation() == closed
                && !goaway.mayHaveRun(attempts.id)) {
            attempts.report(OutgoingMessage.NO_BODY, CallFailures.closing(call));
        }
    }
}
