package io.jlnet.internal.rpc.server;

import io.jlnet.internal.rpc.transport.BodyCopy;
import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import io.jlnet.rpc.Handler;
import io.jlnet.rpc.Request;
import io.jlnet.rpc.ServiceException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A {@link Request}. It is never reused, so a stale one can do no harm. Handlers reach its state through the loop. */
final class ServedCall extends Linked<ServedCall> implements Request {
    /** A call stops waiting a little before its deadline, so that its caller still learns that it never ran. */
    private static final long LONGEST_NOTICE = TimeUnit.MILLISECONDS.toNanos(500);

    final Node node;
    final ClientSession session;
    final WaitQueue.Flow flow;
    /** That of the latest copy of the request, so that bulk follows a caller that has failed over. */
    final ReturnPath path = new ReturnPath();

    final long bulkKey;
    final boolean checksums;

    private final Server server;
    private final Handler handler;
    private final Nid peer;
    private final ByteBuffer body;
    private final int flags;
    private final long bulkLength;
    private final long deadline;
    private final Alarm alarm;
    /** By the handler's thread, or by the loop to keep it from running. */
    private final AtomicBoolean taken = new AtomicBoolean();

    private final AtomicBoolean answered = new AtomicBoolean();
    private final AtomicInteger movesUnderWay = new AtomicInteger();
    /** The call, and its handler: a handler that is stuck keeps its place in the quotas. */
    private final AtomicInteger holds = new AtomicInteger(2);

    private volatile boolean cancelled;
    private final List<BulkTransfer> moves = new ArrayList<>();
    /** Null once the call has ended. */
    private @Nullable Execution execution;

    private Reason endedBy = Reason.CANCELLED;

    /** Whether its place in the quotas has stopped counting against its peer. */
    private boolean disowned;

    ServedCall(
            Server server,
            Handler handler,
            Execution execution,
            Nid peer,
            WaitQueue.Flow flow,
            RpcHeader request,
            ByteBuffer body) {
        this.server = server;
        this.handler = handler;
        this.session = execution.session();
        this.flow = flow;
        this.node = server.node;
        this.execution = execution;
        this.path.copyFrom(execution.path);
        this.peer = peer;
        this.body = BodyCopy.copyOf(body);
        this.flags = request.flags;
        this.checksums = request.has(RpcHeader.CHECKSUMS);
        this.bulkKey = request.bulkKey;
        this.bulkLength = request.bulkLength;
        long nanosLeft = Math.min(TimeUnit.MICROSECONDS.toNanos(request.microsLeft), Timeouts.LONGEST_NANOS);
        this.deadline = node.loop().nanoTime() + nanosLeft;
        this.alarm = node.loop().newAlarm(this::onAlarm);
        execution.call = this;
    }

    void awaitTurn() {
        long nanosLeft = deadline - node.loop().nanoTime();
        alarm.set(nanosLeft - Math.min(nanosLeft / 8, LONGEST_NOTICE));
        server.waiting.add(this);
    }

    /** It has its place in the quotas. */
    void start() {
        alarm.set(deadline - node.loop().nanoTime());
        try {
            server.executor.execute(this::run);
        } catch (RuntimeException | OutOfMemoryError e) {
            // The error is how the system refuses another thread. Neither proves that the task was dropped.
            tryRefuse(RpcHeader.OVERLOADED);
        }
    }

    private void onAlarm() {
        if (isQueued()) {
            tryRefuse(RpcHeader.OVERLOADED);
        } else {
            abandon();
        }
    }

    /** On the executor. */
    private void run() {
        if (!taken.compareAndSet(false, true)) {
            return;
        }
        try {
            if (!cancelled) {
                handler.handle(this);
            }
        } catch (Exception | Error e) {
            HeapReserve.awaitRoom();
            // What a handler throws because its call has ended is no news.
            Answer answer = cancelled ? Answer.of(ReplyStatus.ABANDONED, 0) : server.answerTo(e);
            if (answered.compareAndSet(false, true)) {
                onLoop(() -> end(answer, true));
            }
        } finally {
            HeapReserve.awaitRoom();
            if (holds.decrementAndGet() == 0) {
                onLoop(this::givePlace);
            }
        }
    }

    @Override
    public Nid peer() {
        return peer;
    }

    @Override
    public ByteBuffer body() {
        return body;
    }

    @Override
    public long bulkLength() {
        return bulkLength;
    }

    @Override
    public Duration timeLeft() {
        return Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
    }

    @Override
    public boolean isCancelled() {
        return cancelled;
    }

    @Override
    public CompletableFuture<Void> pull(long offset, Buffer into) {
        if (into.isReadOnly()) {
            throw new IllegalArgumentException("a read-only buffer cannot be pulled into");
        }
        return move(RpcHeader.HAS_SOURCE, "source", offset, into);
    }

    @Override
    public CompletableFuture<Void> push(long offset, Buffer from) {
        return move(RpcHeader.HAS_SINK, "sink", offset, from);
    }

    private CompletableFuture<Void> move(int direction, String what, long offset, Buffer buffer) {
        if (answered.get() || !buffer.isOpen()) {
            throw new IllegalStateException(
                    answered.get() ? "the request is already answered" : "the buffer is closed");
        }
        if ((flags & direction) == 0) {
            throw new IllegalArgumentException("the caller gave no " + what);
        }
        if (offset < 0 || buffer.length() > bulkLength - offset) {
            throw new IllegalArgumentException(buffer.length() + " bytes at offset " + offset
                    + " do not fit the caller's " + what + " of " + bulkLength);
        }
        BulkTransfer move = new BulkTransfer(this, server.losses, direction == RpcHeader.HAS_SINK, offset, buffer);
        movesUnderWay.incrementAndGet();
        if (!onLoop(() -> start(move))) {
            movesUnderWay.decrementAndGet();
            move.done.completeExceptionally(ended(Reason.SHUT_DOWN));
        }
        return move.done;
    }

    private void start(BulkTransfer move) {
        moves.add(move);
        if (execution == null) {
            move.fail(ended(endedBy));
        } else {
            move.start();
        }
    }

    void onMoved(BulkTransfer move) {
        moves.remove(move);
        movesUnderWay.decrementAndGet();
        forgetIfOver();
    }

    /** A piece has arrived, which shows that the client lives even if its requests are stuck behind its bulk. */
    void onProgress() {
        server.leases.onBulk(session);
    }

    void onChecksum(long offset, long length, int sum) {
        List.copyOf(moves).forEach(move -> move.onChecksum(offset, length, sum));
    }

    @Override
    public void reply() {
        reply(OutgoingMessage.NO_BODY);
    }

    @Override
    public void reply(ByteBuffer bytes) {
        RpcHeader.checkBody(bytes);
        if (movesUnderWay.get() > 0 && !cancelled) {
            throw new IllegalStateException("a pull or push is still under way; wait for it before replying");
        }
        answer(new Answer(ReplyStatus.OK, 0, BodyCopy.copyOf(bytes)));
    }

    @Override
    public void fail(ServiceException error) {
        answer(Answer.of(error));
    }

    private void answer(Answer answer) {
        // An error between the mark and the hand-over would leave the call unanswered until its deadline.
        if (!node.loop().isCurrent()) {
            HeapReserve.awaitRoom();
        }
        if (!answered.compareAndSet(false, true)) {
            throw new IllegalStateException("the request is already answered");
        }
        onLoop(() -> end(answer, true));
    }

    boolean isOpen() {
        return execution != null;
    }

    /** The caller has given up. */
    void abandon() {
        cancel(Answer.of(ReplyStatus.ABANDONED, 0));
    }

    void onServerClosed() {
        if (!tryRefuse(RpcHeader.CLOSING)) {
            cancel(Answer.of(ReplyStatus.SERVER_CLOSED, 0));
        }
    }

    void onClientGone() {
        if (!tryRefuse(RpcHeader.HOLD_BACK)) {
            // A handler that does not return must not lock out the client's successor.
            disown();
            cancel(Answer.of(ReplyStatus.ABANDONED, RpcHeader.CLIENT_SILENT));
        }
    }

    /** Ends the call with BUSY, unless its handler has begun. */
    boolean tryRefuse(int why) {
        boolean inTime = taken.compareAndSet(false, true);
        if (inTime) {
            end(Answer.of(ReplyStatus.BUSY, why), true);
        }
        return inTime;
    }

    /** Ends the call without its handler's answer. */
    private void cancel(Answer answer) {
        cancelled = true;
        end(answer, false);
    }

    private void disown() {
        if (!disowned) {
            disowned = true;
            server.quotas.disown(peer);
            server.waiting.onRoom();
        }
    }

    private void givePlace() {
        disown();
        server.quotas.give();
        server.waiting.onRoom();
    }

    private void forgetIfOver() {
        if (execution == null && moves.isEmpty()) {
            server.leases.forget(this);
        }
    }

    private void end(Answer answer, boolean handlerDone) {
        Execution ending = execution;
        if (ending == null) {
            return;
        }
        execution = null;
        alarm.cancel();
        if (isQueued()) {
            server.waiting.remove(this);
        } else if (handlerDone || holds.decrementAndGet() == 0) {
            // An answer frees the place at once, since the caller's next request may come before the handler returns.
            givePlace();
        }
        endedBy = answer.status() == ReplyStatus.SERVER_CLOSED
                ? Reason.SHUT_DOWN
                : node.loop().nanoTime() - deadline >= 0 ? Reason.TIMED_OUT : Reason.CANCELLED;
        List.copyOf(moves).forEach(move -> move.fail(ended(endedBy)));
        forgetIfOver();
        server.finish(this, ending, answer);
    }

    private LnetException ended(Reason reason) {
        return new LnetException(reason, Stage.SEND, peer, "the call has ended (" + reason.code() + ")");
    }

    /** Returns false if the node is closed, which ends the call by itself. */
    private boolean onLoop(Runnable action) {
        try {
            node.loop().execute(action);
            return true;
        } catch (IllegalStateException e) {
            return false;
        }
    }
}
