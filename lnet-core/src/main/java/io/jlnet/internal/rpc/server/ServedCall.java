package io.jlnet.internal.rpc.server;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.rpc.transport.BodyCopy;
import io.jlnet.internal.rpc.transport.Cancellation;
import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.rpc.transport.UnfinishedPulls;
import io.jlnet.internal.rpc.wire.Metadata;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.Handler;
import io.jlnet.rpc.Request;
import io.jlnet.rpc.ServiceException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A {@link Request}. It is never reused, so a stale reference is harmless. Handlers change it through the loop. */
final class ServedCall extends Linked<ServedCall> implements Request, Cancellation.Source, UnfinishedPulls.Owner {
    /** A queued call is refused up to this long before its deadline, so that its caller learns that it never ran. */
    private static final long LONGEST_NOTICE = TimeUnit.MILLISECONDS.toNanos(500);

    final Node node;
    final ClientSession session;
    final WaitQueue.Flow flow;
    /** The return path of the request's latest copy, so that bulk follows a caller that has failed over. */
    final ReturnPath path = new ReturnPath();

    final long bulkKey;
    final boolean checksums;
    final Metadata metadata;
    final CallerSource source;
    final CallTransfers transfers;
    final Leases.Entry watch = new Leases.Entry(this);

    @Nullable
    LargeReply largeReply;

    private final Server server;
    private final Handler handler;
    private final Nid peer;
    private final ByteBuffer body;
    private final @Nullable LargeBody largeBody;
    private final CallerBulk bulk;
    private final Cancellation cancellation;
    private final Alarm alarm;
    /** Set by the handler's thread when it starts, or by the loop to keep the handler from running. */
    private final AtomicBoolean taken = new AtomicBoolean();

    private final AtomicBoolean answered = new AtomicBoolean();
    private final QuotaSlot slot;

    /** Null once the call has ended. */
    private @Nullable Execution execution;

    ServedCall(
            Server server,
            Handler handler,
            Execution execution,
            Nid peer,
            WaitQueue.Flow flow,
            RpcHeader request,
            ByteBuffer body) {
        this.server = server;
        this.handler = execution.intercepted == null ? handler : execution.intercepted.wrap(handler);
        this.metadata = request.metadata;
        this.session = execution.session();
        this.flow = flow;
        this.node = server.node;
        this.execution = execution;
        this.path.copyFrom(execution.path);
        this.peer = peer;
        this.slot = new QuotaSlot(server, peer);
        this.transfers = new CallTransfers(server, this);
        this.body = BodyCopy.copyOf(body);
        this.largeBody = LargeBody.of(this, request);
        this.checksums = request.has(RpcHeader.CHECKSUMS);
        this.bulkKey = request.bulkKey;
        this.source = new CallerSource(request);
        this.bulk = CallerBulk.of(request);
        long nanosLeft = Math.min(TimeUnit.MICROSECONDS.toNanos(request.microsLeft), Timeouts.LONGEST_NANOS);
        this.cancellation = new Cancellation(node, node.loop().nanoTime() + nanosLeft);
        this.alarm = node.loop().newAlarm(this::onAlarm);
        execution.call = this;
    }

    void awaitTurn() {
        alarm.set(patience());
        server.waiting.add(this);
    }

    private long patience() {
        long nanosLeft = cancellation.deadline - node.loop().nanoTime();
        return nanosLeft - Math.min(nanosLeft / 8, LONGEST_NOTICE);
    }

    /** Call once it has a quota slot. */
    void start() {
        requireNonNull(execution).counted.stopWaiting(node.loop().nanoTime());
        alarm.set(cancellation.deadline - node.loop().nanoTime());
        if (largeBody == null) {
            execute();
        } else {
            largeBody.fetch(patience(), this::execute);
        }
    }

    private void execute() {
        try {
            server.execute(this);
        } catch (RuntimeException | OutOfMemoryError e) {
            // The JVM throws OutOfMemoryError when it cannot start a thread. Either way the task may still run.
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

    /** From any thread. */
    void onNoThread() {
        if (node.loop().isCurrent()) {
            tryRefuse(RpcHeader.OVERLOADED);
        } else {
            onLoop(() -> tryRefuse(RpcHeader.OVERLOADED));
        }
    }

    /** On the executor. */
    void run() {
        if (!taken.compareAndSet(false, true)) {
            return;
        }
        try {
            if (!isCancelled() && largeBody != null) {
                largeBody.handle(handler);
            } else if (!isCancelled()) {
                handler.handle(this);
            }
        } catch (Exception | Error e) {
            HeapReserve.awaitRoom();
            // An exception after the call has ended is expected, and is not logged.
            Answer answer = isCancelled() ? Answer.of(ReplyStatus.ABANDONED, 0) : server.answerTo(e);
            if (answered.compareAndSet(false, true)) {
                onLoop(() -> end(answer, true));
            }
        } finally {
            HeapReserve.awaitRoom();
            if (slot.onHandlerReturned()) {
                onLoop(slot::release);
            }
        }
    }

    @Override
    public Nid peer() {
        return peer;
    }

    @Override
    public int operation() {
        return flow.operation();
    }

    @Override
    public Map<String, String> metadata() {
        return metadata.asMap();
    }

    @Override
    public ByteBuffer body() {
        return largeBody == null ? body : largeBody.bytes();
    }

    @Override
    public long bulkLength() {
        return bulk.source() < 0 ? sinkLength() : bulk.source();
    }

    @Override
    public long sourceLength() {
        return Math.max(0, bulk.source());
    }

    @Override
    public long sinkLength() {
        return Math.max(0, bulk.sink());
    }

    @Override
    public Duration timeLeft() {
        return Duration.ofNanos(Math.max(0, cancellation.deadline - System.nanoTime()));
    }

    @Override
    public boolean isCancelled() {
        return cancellation.isCancelled();
    }

    @Override
    public CompletableFuture<Void> whenCancelled() {
        return cancellation.future();
    }

    @Override
    public Cancellation cancellation() {
        return cancellation;
    }

    @Override
    public UnfinishedPulls pulls() {
        return source.pulls;
    }

    @Override
    public CompletableFuture<Void> pull(long offset, Buffer into) {
        if (into.isReadOnly()) {
            throw new IllegalArgumentException("a read-only buffer cannot be pulled into");
        }
        return startBulk(false, offset, into);
    }

    @Override
    public CompletableFuture<Void> push(long offset, Buffer from) {
        return startBulk(true, offset, from);
    }

    private CompletableFuture<Void> startBulk(boolean push, long offset, Buffer buffer) {
        if (answered.get() || !buffer.isOpen()) {
            throw new IllegalStateException(
                    answered.get() ? "the request is already answered" : "the buffer is closed");
        }
        return transfers.move(push, bulk.locate(push, offset, buffer.length()), buffer);
    }

    /** A parked call has no later copies that would show a failover. */
    void followIfParked() {
        if (execution != null && execution.parked) {
            path.follow(session.path);
        }
    }

    /** A chunk has arrived, which shows that the client is alive even if its requests are stuck behind its bulk. */
    void onProgress() {
        server.leases.onBulk(session);
    }

    @Override
    public void reply() {
        reply(OutgoingMessage.NO_BODY);
    }

    @Override
    public void reply(ByteBuffer bytes) {
        if (transfers.isUnderWay() && !isCancelled()) {
            throw new IllegalStateException("a pull or push is still under way; wait for it before replying");
        }
        if (bytes.remaining() <= RpcHeader.MAX_BODY) {
            answer(new Answer(ReplyStatus.OK, 0, BodyCopy.copyOf(bytes)));
        } else {
            markAnswered();
            onLoop(LargeReply.prepare(server, this, bytes));
        }
    }

    @Override
    public void fail(ServiceException error) {
        answer(Answer.of(error));
    }

    private void answer(Answer answer) {
        markAnswered();
        onLoop(() -> end(answer, true));
    }

    private void markAnswered() {
        // Running out of heap after setting {@code answered} would leave the call unanswered until its deadline.
        if (!node.loop().isCurrent()) {
            HeapReserve.awaitRoom();
        }
        if (!answered.compareAndSet(false, true)) {
            throw new IllegalStateException("the request is already answered");
        }
    }

    long id() {
        return execution == null ? 0 : execution.id;
    }

    @Override
    public void park() {
        onLoop(() -> {
            if (execution != null && slot.park()) {
                if (largeBody != null) {
                    largeBody.letGo();
                }
                server.parking.park(this, execution);
            }
        });
    }

    boolean isAnswering() {
        return transfers.isUnderWay() || answered.get();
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
            // A handler that does not return must not use up the quota of the peer's next client.
            slot.detachFromPeer();
            cancel(Answer.of(ReplyStatus.ABANDONED, RpcHeader.CLIENT_SILENT));
        }
    }

    /** Ends the call with BUSY, unless its handler has begun. */
    boolean tryRefuse(int why) {
        return tryRefuse(Answer.of(ReplyStatus.BUSY, why));
    }

    boolean tryRefuse(Answer answer) {
        boolean inTime = taken.compareAndSet(false, true);
        if (inTime) {
            end(answer, true);
        }
        return inTime;
    }

    /** Ends the call without its handler's answer. */
    void cancel(Answer answer) {
        cancellation.cancel(() -> end(answer, false));
    }

    void end(Answer answer, boolean handlerDone) {
        Execution ending = execution;
        if (ending == null) {
            return;
        }
        execution = null;
        alarm.cancel();
        if (isQueued()) {
            server.waiting.remove(this);
        } else {
            slot.onCallEnded(handlerDone || (largeBody != null && !largeBody.hasArrived()));
        }
        Reason endedBy = answer.status() == ReplyStatus.SERVER_CLOSED
                ? Reason.SHUT_DOWN
                : node.loop().nanoTime() - cancellation.deadline >= 0 ? Reason.TIMED_OUT : Reason.CANCELLED;
        transfers.onCallEnded(endedBy);
        if (largeBody != null) {
            largeBody.letGo();
        }
        if (largeReply != null) {
            largeReply.onCallEnded();
        }
        server.finish(this, ending, answer);
    }

    /** Returns false if the node is closed, which ends the call by itself. */
    boolean onLoop(Runnable action) {
        try {
            node.loop().execute(action);
            return true;
        } catch (IllegalStateException e) {
            return false;
        }
    }
}
