package io.jlnet.internal.protocol.engine;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.selection.PathConstraint;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.internal.runtime.memory.Span;
import io.jlnet.internal.runtime.reuse.Uses;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Stage;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The caller's side of a {@link Transfer}: its settings, and the checks before each start. */
final class ReusableTransfer implements Transfer {
    private final Span span;
    final Uses uses = new Uses("the transfer is under way; wait for its release");

    @Nullable
    Nid peer;

    private int peerPid;
    private Nid source = Nid.ANY;
    boolean pinned;
    int portal = -1;
    private long matchBits;
    private int remoteOffset;
    private long headerData;
    boolean acknowledged = true;
    private boolean exactLength;
    long timeoutNanos;

    private final Engine engine;
    private final Operation operation;
    private final int lowestPortal;

    private @Nullable TransferFuture latestFuture;

    ReusableTransfer(Engine engine, int lowestPortal) {
        this.engine = engine;
        this.lowestPortal = lowestPortal;
        this.timeoutNanos = TimeUnit.SECONDS.toNanos(engine.settings.get(Setting.TRANSACTION_TIMEOUT));
        this.span = new Span(engine.buffers);
        this.operation = new Operation(engine, this);
    }

    @Override
    public Transfer to(Nid nid) {
        return to(nid, Node.PID);
    }

    @Override
    public Transfer to(Nid nid, int pid) {
        uses.requireIdle();
        if (requireNonNull(nid) == Nid.ANY || pid == -1) {
            throw new IllegalArgumentException("a transfer needs one peer, not a wildcard");
        }
        peer = nid;
        peerPid = pid;
        return this;
    }

    @Override
    public Transfer from(Nid nid) {
        uses.requireIdle();
        source = requireNonNull(nid);
        pinned = nid != Nid.ANY;
        return this;
    }

    @Override
    public Transfer preferFrom(Nid nid) {
        from(nid);
        pinned = false;
        return this;
    }

    @Override
    public Transfer portal(int index) {
        uses.requireIdle();
        portal = CallerAdmission.checkPortal(index, lowestPortal);
        return this;
    }

    @Override
    public Transfer matchBits(long bits) {
        uses.requireIdle();
        matchBits = bits;
        return this;
    }

    @Override
    public Transfer remoteOffset(long offset) {
        uses.requireIdle();
        if (offset >>> 32 != 0) {
            throw new IllegalArgumentException("LNet carries an offset of 0 to 4 GiB - 1, not " + offset);
        }
        remoteOffset = (int) offset;
        return this;
    }

    @Override
    public Transfer headerData(long data) {
        uses.requireIdle();
        headerData = data;
        return this;
    }

    @Override
    public Transfer buffer(Buffer buffer) {
        return buffer(buffer, 0, buffer.length());
    }

    @Override
    public Transfer buffer(Buffer buffer, long offset, long length) {
        uses.requireIdle();
        if (length > Node.MTU) {
            throw new IllegalArgumentException("one transfer moves at most " + Node.MTU + " bytes, not " + length);
        }
        span.set(buffer, offset, length);
        return this;
    }

    @Override
    public Transfer acknowledged(boolean wanted) {
        uses.requireIdle();
        acknowledged = wanted;
        return this;
    }

    @Override
    public Transfer exactLength(boolean exact) {
        uses.requireIdle();
        exactLength = exact;
        return this;
    }

    @Override
    public Transfer timeout(Duration timeout) {
        uses.requireIdle();
        timeoutNanos = Timeouts.toNanos(timeout);
        return this;
    }

    @Override
    public boolean put(TransferListener listener) {
        return start(MessageType.PUT, listener);
    }

    @Override
    public boolean get(TransferListener listener) {
        return start(MessageType.GET, listener);
    }

    @Override
    public CompletableFuture<Long> put() {
        return start(MessageType.PUT);
    }

    @Override
    public CompletableFuture<Long> get() {
        return start(MessageType.GET);
    }

    private CompletableFuture<Long> start(MessageType type) {
        TransferFuture future = new TransferFuture(engine);
        long expected = uses.next();
        Runnable cancel = () -> operation.cancel(expected);
        if (start(type, future)) {
            future.onEarlyEnd(cancel);
        } else {
            future.refuse(CallerAdmission.QUEUE_FULL.toException(Stage.QUEUE, requireNonNull(peer)));
        }
        latestFuture = future;
        return future.outcome;
    }

    private boolean start(MessageType type, TransferListener listener) {
        requireNonNull(listener);
        if (peer == null || portal < 0) {
            throw new IllegalStateException("a transfer needs a peer and a portal");
        }
        // Pings get extra room: the queue fills when a path stalls, which is when they are needed most.
        int reserve = portal == 0 ? CallerAdmission.MAX_TRANSFERS : 0;
        boolean admitted = CallerAdmission.admit(engine.transfers, reserve, span, type == MessageType.GET, uses);
        if (admitted) {
            operation.start(type, listener);
        }
        return admitted;
    }

    /** Writes the settings into a request, all but its path and its handle. On the loop. */
    void fill(Message message, MessageType type, Nid destination) {
        // A ping tests one NID, so it must not go to another NID of the peer.
        boolean ping = portal == 0 && type == MessageType.GET;
        PathConstraint constraint =
                pinned ? PathConstraint.EXACT_PAIR : ping ? PathConstraint.EXACT_DESTINATION : PathConstraint.ANY_PATH;
        message.pathRequest.set(source, destination, constraint);
        message.isUrgent = ping;
        message.resends = 0;
        message.carry(span.memory(), span.offset(), (int) span.length());
        message.exactLength = type == MessageType.GET && exactLength;
        fill(message.header, type, message.length);
    }

    private void fill(Header header, MessageType type, int length) {
        header.type = type;
        header.sourcePid = Node.PID;
        header.destinationPid = peerPid;
        header.payloadLength = type == MessageType.PUT ? length : 0;
        header.length = type == MessageType.GET ? length : 0;
        header.handleNode = Header.NO_HANDLE;
        header.handleObject = Header.NO_HANDLE;
        header.portal = portal;
        header.matchBits = matchBits;
        header.offset = remoteOffset;
        header.headerData = type == MessageType.PUT ? headerData : 0;
    }

    /** Hands the transfer back to the caller. */
    void release() {
        span.release();
        engine.transfers.leave();
        uses.end();
    }

    @Override
    public CompletableFuture<Void> whenReleased() {
        if (latestFuture == null) {
            throw new IllegalStateException("the transfer was never started with a future");
        }
        return latestFuture.released;
    }

    @Override
    public void cancel() {
        operation.cancel(uses.latest());
    }

    @Override
    public boolean isMoving() {
        if (!engine.loop.isCurrent()) {
            throw new IllegalStateException("only the node's loop can tell whether a transfer is moving");
        }
        return operation.isMoving();
    }
}
