package io.jlnet.internal.protocol.engine;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.peers.PendingResponse;
import io.jlnet.internal.protocol.status.Failure;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.loop.Task;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import io.jlnet.lnet.TransferListener;
import org.jspecify.annotations.Nullable;

/** The loop's side of a transfer: one outcome by its deadline, then one release once the buffer is unused. */
final class Operation extends PendingResponse implements Message.Owner {
    private static final Fault CANCELLED = new Fault(Reason.CANCELLED, "cancelled by the caller");

    /** An operation's place in a further queue. */
    static final class Entry extends Linked<Entry> {
        final Operation operation;

        Entry(Operation operation) {
            this.operation = operation;
        }
    }

    final Message message;

    /** Its place among the {@link Responses}, or -1. */
    int slot = -1;

    private final Engine engine;
    private final EventLoop loop;
    private final ReusableTransfer transfer;
    private final Runnable begin = this::begin;
    private final Runnable applyCancel = this::applyCancel;
    private final Timer deadline = new Timer(this::onTimer);
    private final Task report = new Task() {
        @Override
        protected void run() {
            report();
        }
    };
    private final Task checkPath = Task.of(this::checkPath);
    private final Entry awaitingSource = new Entry(this);
    private final Entry ofName = new Entry(this);

    private @Nullable NamedPeer name;
    private boolean awaitsName;
    /** Whether it may be in one of the queues that few operations join. */
    private boolean inRareQueue;
    /** How many of the name's addresses it has failed to reach, and the first such failure. */
    private int misses;

    private @Nullable Fault firstMiss;
    private Stage firstMissStage = Stage.QUEUE;

    private MessageType type = MessageType.PUT;
    private @Nullable TransferListener listener;
    private boolean pending;
    private boolean sending;
    private boolean receiving;
    private boolean reported;
    private long expiresAt;
    private long moved;
    private @Nullable LnetException failure;

    /** Why the peer went down while the message was still being sent. */
    private @Nullable Fault interruption;

    Operation(Engine engine, ReusableTransfer transfer) {
        this.engine = engine;
        this.loop = engine.loop;
        this.transfer = transfer;
        this.message = new Message(engine.sender, this);
    }

    /** Callable from any thread. */
    void start(MessageType kind, TransferListener reportTo) {
        type = kind;
        listener = reportTo;
        if (!loop.isCurrent()) {
            loop.execute(begin);
            return;
        }
        // As EventLoop.runInline, but with a call that can be inlined.
        try {
            begin();
        } catch (Error e) {
            loop.fail(e);
            throw e;
        }
    }

    /** Callable from any thread. A late cancel does not affect the next start. */
    void cancel(long startedAs) {
        if (transfer.uses.cancel(startedAs)) {
            loop.dispatch(applyCancel);
        }
    }

    private void applyCancel() {
        if (pending && transfer.uses.isCancelled()) {
            abort(CANCELLED);
        }
    }

    private void begin() {
        pending = true;
        reported = false;
        failure = null;
        misses = 0;
        name = transfer.pinned ? null : engine.names.get(requireNonNull(transfer.peer));
        if (name != null) {
            inRareQueue = true;
            name.add(ofName);
        }
        expiresAt = loop.now() + transfer.timeoutNanos;
        if (!deadline.isDueBy(expiresAt)) {
            loop.schedule(deadline, transfer.timeoutNanos);
        }
        resume();
    }

    /** Sends the message, unless it has to wait for a look-up. No earlier try may have arrived. */
    void resume() {
        interruption = null;
        awaitsName = false;
        Nid peer = name != null ? name.current() : requireNonNull(transfer.peer);
        transfer.fill(message, type, engine.sources.substituteFor(peer));
        Fault refusal = transfer.uses.isCancelled() ? CANCELLED : engine.admission.refusalFor(message.pathRequest);
        if (refusal == null && engine.sources.holds(awaitingSource, message.pathRequest)) {
            inRareQueue = true;
            return;
        }
        refusal = refusal != null ? refusal : address();
        if (refusal != null) {
            refuse(refusal);
        } else {
            if (transfer.portal != 0) {
                engine.paths.noteUse(message.path());
                engine.noteContact(requireNonNull(message.pathRequest.target));
            }
            if (expectsResponse()) {
                engine.responses.add(this);
            }
            sending = true;
            message.send();
        }
    }

    /** The message has no path. */
    void refuse(Fault why) {
        if (!awaitName(why, Stage.QUEUE)) {
            fail(why, Stage.QUEUE);
        }
    }

    /** Returns whether a message that never left now waits for its host name to be looked up again. */
    private boolean awaitName(Fault why, Stage stage) {
        boolean unsent = stage == Stage.QUEUE || stage == Stage.CONNECT;
        if (name == null || !pending || !unsent || engine.closing || !NamedPeer.mayHaveMoved(why)) {
            return false;
        }
        if (misses++ == 0) {
            firstMiss = why;
            firstMissStage = stage;
        }
        engine.responses.remove(this);
        awaitsName = true;
        name.lookUpSoon();
        return true;
    }

    boolean awaitsName() {
        return awaitsName;
    }

    /** Fails once it has tried as many addresses as the name has. With 0, the name is unknown or has changed. */
    void onNameAnswer(int addresses) {
        if (addresses > 0 && misses >= addresses) {
            fail(requireNonNull(firstMiss), firstMissStage);
        } else {
            misses = addresses == 0 ? 0 : misses;
            resume();
        }
    }

    /** Goes to its name's new address, or fails if it may have reached the old. Returns false if the link keeps it. */
    boolean moveOn(Fault why) {
        if (!pending) {
            return true;
        }
        if (LinkedQueue.unlink(awaitingSource) || (sending && !receiving && engine.sender.withdraw(message))) {
            sending = false;
            engine.responses.remove(this);
            resume();
        } else {
            fail(why, sending && !receiving ? Stage.SEND : Stage.RESPONSE);
            return !sending && !receiving;
        }
        return true;
    }

    /** Gives the message a path, or returns why it cannot go. */
    private @Nullable Fault address() {
        if (engine.addressing.address(message)) {
            return engine.admission.refusalToSend(message);
        }
        engine.counters.unroutable++;
        return engine.closing ? Engine.CLOSED : engine.paths.explainer.whyNoPath(message.pathRequest);
    }

    boolean isMoving() {
        return receiving || (sending && message.path().isConnected());
    }

    private boolean expectsResponse() {
        return type == MessageType.GET || transfer.acknowledged;
    }

    @Override
    public void onNewPath() {
        if (LinkedQueue.<PendingResponse>unlink(this)) {
            engine.responses.awaitOnPath(this);
        }
    }

    /** A message that has not been sent yet may still go on a new connection. */
    @Override
    public void onPathLost(Fault why) {
        if (sending) {
            interruption = why;
        } else {
            failOnPath(why, Stage.RESPONSE);
        }
    }

    private void checkPath() {
        if (interruption != null && !receiving && !message.path().isConnected()) {
            failOnPath(interruption, Stage.RESPONSE);
        }
    }

    private void failOnPath(Fault why, Stage stage) {
        if (stage == Stage.RESPONSE && pending) {
            message.count(Failure.of(why.reason()));
        }
        boolean mayHaveArrived = stage == Stage.SEND || stage == Stage.RESPONSE;
        fail(mayHaveArrived ? engine.addressing.asRetryable(why, message) : why, stage);
    }

    /** Returns whether a response is of the right kind and size, and from the peer that was asked. */
    boolean isAnsweredBy(Header response, Nid lastHop) {
        boolean fits = type == MessageType.PUT
                ? response.type == MessageType.ACK && Integer.compareUnsigned(response.length, message.length) <= 0
                : response.type == MessageType.REPLY && response.payloadLength <= message.length;
        if (!fits || message.isWaiting()) {
            return false;
        }
        // A router may pick another NID of the peer, and the response another router, so a routed request relies on its
        // secret handle. Otherwise the header's source could be forged, so the connection's peer is checked too.
        return message.isRouted
                || (engine.peers.isSamePeer(message.header.destination, response.source)
                        && engine.peers.isSamePeer(message.peer, lastHop));
    }

    void onResponseStart() {
        engine.responses.remove(this);
        receiving = true;
    }

    void onResponseEnd(int length, @Nullable Fault why) {
        receiving = false;
        if (why == null) {
            succeed(length);
        } else {
            failOnPath(why, Stage.RESPONSE);
        }
    }

    @Override
    public void onSent() {
        sending = false;
        if (!expectsResponse()) {
            succeed(message.length);
        } else if (!pending) {
            loop.callBack(report);
        } else if (interruption != null) {
            // Checked later, since a link may send on a new connection before it reports that connection.
            inRareQueue = true;
            loop.callBack(checkPath);
        }
    }

    @Override
    public void onFetched(int count) {
        sending = false;
        succeed(count);
    }

    @Override
    public void onFailed(Fault why, Stage stage) {
        sending = false;
        if (!awaitName(why, stage)) {
            failOnPath(why, stage);
        }
    }

    /** The timer may have been set for an earlier start: a transfer that its listener starts again keeps it. */
    private void onTimer() {
        if (pending && expiresAt - loop.now() > 0) {
            loop.schedule(deadline, expiresAt - loop.now());
        } else if (pending) {
            expire();
        }
    }

    private void expire() {
        engine.counters.timedOut++;
        long limit = transfer.timeoutNanos;
        if (awaitsName) {
            abort(TimeoutFaults.lookingUp(limit, requireNonNull(transfer.peer), requireNonNull(firstMiss)));
        } else if (awaitingSource.isQueued()) {
            abort(TimeoutFaults.findingSource(limit));
        } else {
            Failure unsent = message.isWaiting() ? Failure.LOCAL_TIMEOUT : Failure.NETWORK_TIMEOUT;
            message.count(sending && !receiving ? unsent : Failure.REMOTE_TIMEOUT);
            abort(TimeoutFaults.onPath(limit, message, sending, receiving));
        }
    }

    private void abort(Fault why) {
        if (awaitsName || awaitingSource.isQueued()) {
            fail(why, Stage.QUEUE);
            return;
        }
        Stage stage = sending && !receiving ? Stage.SEND : Stage.RESPONSE;
        boolean withLink = message.state == Message.State.WITH_LINK;
        if (sending && engine.sender.withdraw(message)) {
            sending = false;
            stage = withLink ? Stage.CONNECT : Stage.QUEUE;
        }
        fail(why, stage);
    }

    private void succeed(int length) {
        if (message.exactLength && length != message.length) {
            fail(
                    new Fault(Reason.SHORT_REPLY, "the peer sent " + length + " of " + message.length + " bytes"),
                    Stage.RESPONSE);
            return;
        }
        if (complete()) {
            moved = length;
        }
    }

    void fail(Fault why, Stage stage) {
        // Set before completing, since a completed operation with no failure is reported as a success.
        if (pending) {
            failure = why.toException(stage, requireNonNull(transfer.peer));
            engine.counters.failed++;
        }
        complete();
    }

    /** Returns false if the operation already has its outcome. Either way, the release may be due. */
    private boolean complete() {
        loop.callBack(report);
        if (!pending) {
            return false;
        }
        pending = false;
        awaitsName = false;
        if (inRareQueue) {
            inRareQueue = false;
            LinkedQueue.unlink(awaitingSource);
            LinkedQueue.unlink(ofName);
            LinkedQueue.unlink(checkPath);
        }
        engine.responses.remove(this);
        return true;
    }

    private void report() {
        TransferListener reportTo = requireNonNull(listener);
        if (!reported) {
            reported = true;
            reportOutcome(reportTo);
        }
        if (!sending && !receiving) {
            // The listener may have ended the message, which queues this task again.
            LinkedQueue.unlink(report);
            listener = null;
            transfer.release();
            try {
                reportTo.onRelease(transfer);
            } catch (RuntimeException | Error e) {
                loop.report(e, reportTo);
            }
        }
        if (!pending) {
            loop.cancel(deadline);
        }
    }

    private void reportOutcome(TransferListener reportTo) {
        try {
            if (failure == null) {
                reportTo.onSuccess(transfer, moved);
            } else {
                reportTo.onFailure(transfer, failure);
            }
        } catch (RuntimeException | Error e) {
            loop.report(e, reportTo);
        }
    }
}
