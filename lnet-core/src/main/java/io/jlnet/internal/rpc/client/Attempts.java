package io.jlnet.internal.rpc.client;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.collect.Linked;
import io.jlnet.internal.loop.ClosedException;
import io.jlnet.internal.loop.Timeouts;
import io.jlnet.internal.rpc.mail.Envelope;
import io.jlnet.internal.rpc.wire.Frame;
import io.jlnet.internal.rpc.wire.Status;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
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
    /** Lost connections are reported, so this is only for messages that vanish. */
    private static final long FIRST_WAIT = TimeUnit.MILLISECONDS.toNanos(250);

    private static final long LONGEST_WAIT = TimeUnit.SECONDS.toNanos(2);
    private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(5);

    private record Ending(Reason reason, String detail) {}

    long id;
    private final Client client;
    private final ReusableCall call;
    private final Nid server;
    private final Envelope envelope;
    private final Alarm alarm;
    private final Runnable begin = this::begin;
    private final Runnable heedCancel = this::heedCancel;
    private final Reporter reporter;

    private @Nullable Binding binding;

    private boolean inCallersSend;
    private long deadline;
    private int copies;
    private int mayHaveRun;
    /** What the latest copy named. One that named no incarnation cannot have been executed. */
    private long incarnation;

    private boolean awaitingSend;
    private boolean envelopeOut;
    private boolean resendDue;
    private @Nullable Ending ending;
    private @Nullable String lastTrouble;
    /** Of the latest copy, if that failed. */
    private @Nullable Diagnosis lastDiagnosis;

    Attempts(Client client, ReusableCall call) {
        this.client = client;
        this.call = call;
        this.server = call.target.server();
        this.reporter = new Reporter(client, call);
        this.envelope = new Envelope(client.node);
        this.alarm = client.loop.newAlarm(this::onAlarm);
        envelope.transfer.to(server).portal(Frame.REQUEST_PORTAL);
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
        copies = 0;
        mayHaveRun = 0;
        ending = null;
        lastTrouble = null;
        lastDiagnosis = null;
        deadline = now() + call.timeoutNanos;
        client.enter(this, binding);
        // Nothing may follow an abort: its listener may have sent the call again.
        if (call.uses.isCancelled()) {
            heedCancel();
        } else if (client.stopped) {
            onClientClosed();
        } else if (expose()) {
            send();
        }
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
        resendDue = envelopeOut;
        if (envelopeOut) {
            alarm.set(deadline - now());
            return;
        }
        if (mayHaveRun == 0) {
            incarnation = binding().incarnation;
        }
        long left = Math.max(1, deadline - now());
        Frame request = frame(Frame.REQUEST);
        request.watermark = binding().watermark();
        request.microsLeft = left / 1000;
        request.code = call.operation;
        call.bulk.describe(request);
        Transfer transfer = envelope.fill(request, call.body.view())
                .matchBits(binding().serviceBits)
                .headerData(Frame.returnAddress(client.replyBits, id, incarnation != 0))
                .timeout(copies++ == 0 ? call.timeout : Duration.ofNanos(left));
        try {
            envelopeOut = transfer.put(this);
        } catch (IllegalStateException e) {
            abort(Reason.SHUT_DOWN, "the node was closed");
            return;
        }
        awaitingSend = envelopeOut;
        mayHaveRun += envelopeOut && incarnation != 0 ? 1 : 0;
        resendAfter(envelopeOut ? FIRST_WAIT : FIRST_PAUSE);
    }

    private void resendAfter(long firstDelay) {
        long delay = Math.min(LONGEST_WAIT, firstDelay << Math.min(copies - 1, 16));
        alarm.set(Math.min(client.jittered(delay), deadline - now()));
    }

    private void onAlarm() {
        if (ending != null) {
            endIfDue();
        } else if (now() - deadline < 0 && awaitingSend) {
            // The last copy has not even left, so another would only add to the queue.
            resendAfter(FIRST_WAIT);
        } else if (now() - deadline < 0) {
            send();
        } else {
            String limit = Timeouts.describe(call.timeoutNanos);
            endAfterSend(new Ending(
                    Reason.TIMED_OUT, "no reply from service '" + call.target.service() + "' within " + limit));
        }
    }

    void abort(Reason reason, String detail) {
        if (awaitingSend) {
            envelope.transfer.cancel();
        }
        endAfterSend(new Ending(reason, detail));
    }

    /** A send's outcome comes by the same deadline, and tells whether that copy can have arrived. */
    private void endAfterSend(Ending why) {
        if (isOpen() && ending == null) {
            ending = why;
            alarm.cancel();
        }
        if (inCallersSend) {
            alarm.set(0);
        } else {
            endIfDue();
        }
    }

    private void endIfDue() {
        if (isOpen() && ending != null && !awaitingSend) {
            if (mayHaveRun > 0) {
                tell(frame(Frame.CANCEL));
            }
            boolean explain = ending.reason == Reason.TIMED_OUT && lastTrouble != null;
            fail(
                    ending.reason,
                    Stage.CONNECT,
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
        awaitingSend = false;
        if (!isOpen()) {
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
            resendAfter(FIRST_PAUSE);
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

    void onConnectionLost(@Nullable String why) {
        if (ending == null && !envelopeOut) {
            lastTrouble = why;
            resendAfter(FIRST_PAUSE);
        }
    }

    void onClientClosed() {
        abort(Reason.SHUT_DOWN, "the RPC client or its node was closed");
    }

    /** A refusal has only the return address to go by, since the server may never have seen the request's payload. */
    boolean isAnsweredBy(MatchEvent event, Frame reply) {
        return event.isFrom(server)
                && (reply.status.isRefusal() || (reply.client == binding().client && reply.call == id));
    }

    void onReply(Frame reply, ByteBuffer body) {
        if (reply.status.isRefusal()) {
            onRefusal(reply);
        } else if (ending == null) {
            report(body, reply.status == Status.OK ? null : Failures.ofReply(reply, body, call));
        }
    }

    private void onRefusal(Frame reply) {
        boolean counted = Frame.namedIncarnation(reply.returnAddress());
        mayHaveRun -= counted && mayHaveRun > 0 ? 1 : 0;
        Status status = reply.status;
        if (status == Status.WRONG_INCARNATION) {
            binding().incarnation = reply.incarnation;
        }
        if (ending != null || (status == Status.WRONG_INCARNATION && !counted && incarnation != 0)) {
            return;
        }
        if (status == Status.TRY_AGAIN) {
            lastTrouble = "the server is overloaded";
            resendAfter(FIRST_PAUSE);
        } else if (mayHaveRun == 0 && (status == Status.WRONG_INCARNATION || status == Status.FORGOTTEN)) {
            startOver();
        } else {
            report(Envelope.NO_BODY, Failures.ofRefusal(status, call, mayHaveRun > 0));
        }
    }

    /** No copy can have run, so this is a new call to the server, whatever it has forgotten. */
    private void startOver() {
        client.leave(this);
        client.enter(this, binding());
        if (copies <= PROMPT_COPIES) {
            send();
        } else {
            resendAfter(FIRST_PAUSE);
        }
    }

    void sendChecksum(long offset, long length, int sum) {
        Frame checksum = frame(Frame.CHECKSUM);
        checksum.bulkKey = offset;
        checksum.bulkLength = length;
        checksum.code = sum;
        tell(checksum);
    }

    private Frame frame(int kind) {
        return client.frame.reset(kind, binding().client, incarnation, id);
    }

    private void tell(Frame message) {
        client.courier.send(
                Nid.ANY, server, Node.PID, Frame.REQUEST_PORTAL, binding().serviceBits, message, Envelope.NO_BODY);
    }

    private void fail(Reason reason, Stage ifNotRun, String detail, Diagnosis diagnosis) {
        report(
                Envelope.NO_BODY,
                new LnetException(reason, mayHaveRun > 0 ? Stage.RESPONSE : ifNotRun, server, detail, diagnosis));
    }

    private void report(ByteBuffer body, @Nullable LnetException failure) {
        reporter.decide();
        alarm.cancel();
        client.leave(this);
        call.bulk.withdraw();
        if (awaitingSend && copies > 1) {
            envelope.transfer.cancel();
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
