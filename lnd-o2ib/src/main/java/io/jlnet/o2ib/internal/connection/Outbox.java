package io.jlnet.o2ib.internal.connection;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.internal.runtime.loop.Task;
import io.jlnet.o2ib.internal.verbs.SendBatch;
import io.jlnet.o2ib.internal.wire.IbType;
import io.jlnet.o2ib.internal.wire.Layout;
import io.jlnet.o2ib.internal.wire.MessageWriter;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides what a connection sends next, and posts all that can go in one batch at the end of each step. */
final class Outbox {
    private static final int MAX_NOOPS = 2;
    /** For this long after a small request found no reserved credit, bulk leaves the last one free. */
    private static final long RESERVE_FOR_SMALL = TimeUnit.SECONDS.toNanos(10);

    private static final Object NOOP = new Object();
    private static final long KEEPALIVE = TimeUnit.SECONDS.toNanos(100);

    private final EstablishedConnection connection;
    private final Scheduler scheduler;
    private final Credits credits;
    private final SendRing ring;
    private final MessageWriter writer;
    /** Transfers that have their credits or need none, and so never wait behind queued messages. */
    private final LinkedQueue<RdmaTransfer> ready = new LinkedQueue<>();

    /** Bulk that waits for room in the {@link WriteWindow}. Everything else overtakes it. */
    private final LinkedQueue<RdmaTransfer> writes = new LinkedQueue<>();

    private final LinkedQueue<Outbound> immediates = new LinkedQueue<>();
    private final LinkedQueue<Outbound> smallRequests = new LinkedQueue<>();
    private final LinkedQueue<Outbound> bulkRequests = new LinkedQueue<>();
    private final Task flush = new Task() {
        @Override
        protected void run() {
            flush();
        }
    };
    private int noops;
    private long completions;
    private boolean probeDue;
    private boolean timingRoundTrip;
    private long lastDeadline;
    private long lastQueued;
    private long lastSent;
    private long reserveForSmallUntil;
    private long lastProgress;

    Outbox(EstablishedConnection connection, SendRing ring, ByteBuffer messages) {
        this.connection = connection;
        this.scheduler = connection.resources.scheduler;
        this.credits = connection.credits;
        this.ring = ring;
        this.writer = new MessageWriter(messages);
        this.lastDeadline = now();
        this.lastQueued = now() - 1;
        this.lastSent = now();
        this.reserveForSmallUntil = now();
    }

    void send(Outbound message) {
        // Deadlines are unique, since they also order messages across the queues.
        long now = now();
        boolean sameBatch = flush.isQueued() && lastQueued == now;
        lastDeadline += sameBatch ? 1 : Math.max(1, connection.deadline() - lastDeadline);
        lastQueued = now;
        message.linkDeadline = lastDeadline;
        if (!needsRdma(message)) {
            immediates.add(message);
        } else if (message.length > Outbound.MAX_SMALL_PAYLOAD) {
            bulkRequests.add(message);
        } else {
            smallRequests.add(message);
            reserveForSmallUntil = credits.reserved == 0 ? now() + RESERVE_FOR_SMALL : reserveForSmallUntil;
        }
        flushSoon();
    }

    /** A kernel loses the tail of a short reply to a GET_REQ, so only an exact GET may be one, and no routed one. */
    boolean needsRdma(Outbound message) {
        if (message.length <= Layout.MAX_IMMEDIATE) {
            return false;
        }
        return message.header.type != MessageType.GET
                || (message.exactLength
                        && message.header.destination.equals(message.peer)
                        && message.header.source.equals(connection.ends.local())
                        && connection.sinks.backingOf(message.memory, message.offset, message.length) != null);
    }

    void enqueue(RdmaTransfer transfer) {
        ready.add(transfer);
        flushSoon();
    }

    void keepAliveNow() {
        lastSent = now() - KEEPALIVE;
        flushSoon();
    }

    long completions() {
        return completions;
    }

    /**
     * Posts a zero-length RDMA write. It needs no key, credit or receive buffer, so it completes whatever the peer's
     * software does. After a lost packet it makes the peer's device send a NAK at once; the ACK time-out takes seconds.
     */
    void probe() {
        probeDue = true;
        flushSoon();
    }

    void flushSoon() {
        if (!flush.isQueued()) {
            scheduler.atEndOfStep(flush);
        }
    }

    private void flush() {
        if (connection.isOpen() && !post()) {
            connection.onPostFailed();
        }
    }

    private boolean post() {
        if (ring.isEmpty()) {
            lastProgress = now();
            timingRoundTrip = true;
        }
        ring.window.beforePosting(now(), !writes.isEmpty());
        ring.begin();
        if (ring.isEmpty() && !ready.isEmpty() && connection.resources.domain.device.bindsOnlyAtHead()) {
            addBinds();
        }
        if (probeDue && ring.hasRoom()) {
            ring.batch().addWrite(ring.claim(null), 0, 0);
        }
        probeDue = false;
        while (ring.hasRoom() && addNext()) {
            if (ring.isBatchFull() && !ring.post()) {
                return false;
            }
        }
        ring.window.afterPosting(now());
        return ring.post();
    }

    /** Binds all waiting windows at once, or each would wait for the acknowledgement of the message before it. */
    private void addBinds() {
        // Half a batch leaves room for the first of their messages.
        for (RdmaTransfer transfer = ready.peek();
                transfer != null && ring.hasRoom() && ring.batch().count() < SendBatch.CAPACITY / 2;
                transfer = transfer.next()) {
            connection.sinks.addBind(transfer, ring);
        }
    }

    private boolean addNext() {
        RdmaTransfer writing = writes.peek();
        if (writing != null && !mustWait(writing)) {
            addStepOf(writing);
            return true;
        }
        RdmaTransfer transfer = ready.peek();
        if (transfer != null) {
            if (mustWait(transfer)) {
                ready.remove(transfer);
                writes.add(transfer);
                return true;
            }
            if (transfer.needsBind && !ring.isEmpty() && connection.resources.domain.device.bindsOnlyAtHead()) {
                return false;
            }
            addStepOf(transfer);
            return true;
        }
        Outbound immediate = credits.send > 0 ? immediates.peek() : null;
        Outbound request = credits.send > 0 && credits.reserved > 0 ? nextRequest() : null;
        if (request != null && older(request, immediate) == request) {
            startRequest(request);
        } else if (immediate != null) {
            addImmediates();
        } else if (noops < MAX_NOOPS && (credits.isNoopDue() || now() - lastSent >= KEEPALIVE)) {
            noops++;
            begin(IbType.NOOP);
            end(NOOP);
        } else {
            return false;
        }
        return true;
    }

    private @Nullable Outbound nextRequest() {
        // While bulk waits for the window, more of it would gain nothing by taking the last credit.
        boolean spare = (credits.send == 1 && !writes.isEmpty())
                || (credits.reserved == 1 && connection.depth > 1 && now() - reserveForSmallUntil < 0);
        return older(smallRequests.peek(), spare ? null : bulkRequests.peek());
    }

    private static @Nullable Outbound older(@Nullable Outbound one, @Nullable Outbound other) {
        return one == null || (other != null && other.linkDeadline - one.linkDeadline < 0) ? other : one;
    }

    private boolean mustWait(RdmaTransfer transfer) {
        return transfer.length > Outbound.MAX_SMALL_PAYLOAD && hasBytesToWrite(transfer) && !ring.window.hasRoom();
    }

    private static boolean hasBytesToWrite(RdmaTransfer transfer) {
        return (transfer.next == IbType.PUT_DONE || transfer.next == IbType.GET_DONE)
                && transfer.written < transfer.length;
    }

    /** Adds the first, and those behind it while nothing else waits. */
    private void addImmediates() {
        boolean alone = !hasRequests() && writes.isEmpty();
        boolean added;
        do {
            added = addImmediate(requireNonNull(immediates.poll()));
        } while (added && alone && credits.send > 0 && !immediates.isEmpty() && ring.hasRoom() && !ring.isBatchFull());
    }

    /** Returns false if it has failed, which may have queued anything. */
    private boolean addImmediate(Outbound message) {
        int owed = credits.owed;
        try {
            begin(IbType.IMMEDIATE).immediate(message.header, message.memory, message.offset);
        } catch (RuntimeException e) {
            credits.owed = owed;
            message.failed(Fault.ofMemory(e), false);
            return false;
        }
        credits.send--;
        end(message);
        return true;
    }

    /** Takes the credits first, so that a sink is never exposed while its request waits for the peer. */
    private void startRequest(Outbound message) {
        LinkedQueue.unlink(message);
        credits.send--;
        credits.reserved--;
        boolean get = message.header.type == MessageType.GET;
        RdmaTransfer transfer = connection.transfers.open(get ? IbType.GET_REQ : IbType.PUT_REQ);
        transfer.outbound = message;
        transfer.carry(message.memory, message.offset, message.length);
        if (get) {
            connection.sinks.expose(transfer);
        } else {
            ready.add(transfer);
        }
    }

    private void addStepOf(RdmaTransfer transfer) {
        IbType next = transfer.next;
        if (hasBytesToWrite(transfer)) {
            connection.sources.addWrite(transfer, ring);
            return;
        }
        LinkedQueue.unlink(transfer);
        transfer.peerKnows = true;
        if (next == null) {
            ring.batch().addInvalidate(ring.claim(transfer), transfer.key);
        } else if (next == IbType.PUT_REQ) {
            begin(next).request(requireNonNull(transfer.outbound).header, transfer.cookie);
            await(transfer, IbType.PUT_ACK);
        } else if (next == IbType.GET_REQ) {
            connection.sinks.addBind(transfer, ring);
            begin(next)
                    .request(requireNonNull(transfer.outbound).header, transfer.cookie)
                    .descriptor(transfer.key, transfer.address, transfer.length);
            await(transfer, IbType.GET_DONE);
        } else if (next == IbType.PUT_ACK) {
            connection.sinks.addBind(transfer, ring);
            begin(next)
                    .putAck(transfer.peerCookie, transfer.cookie)
                    .descriptor(transfer.key, transfer.address, transfer.length);
            await(transfer, IbType.PUT_DONE);
        } else {
            begin(next).completion(transfer.peerCookie, transfer.status);
            end(transfer);
            // Signalled, so that a batch of many transfers shows progress and releases each buffer when it is done.
            ring.batch().signalLast();
        }
    }

    private void await(RdmaTransfer transfer, IbType answer) {
        transfer.awaited = answer;
        transfer.deadline = connection.deadline();
        end(null);
    }

    private MessageWriter begin(IbType type) {
        return writer.begin(ring.messageOffset(), type, credits.takeOwed(), connection.ends);
    }

    private void end(@Nullable Object owner) {
        lastSent = now();
        connection.sentBytes += writer.size();
        ring.send(writer.size(), owner);
    }

    void onCompleted(int index) {
        completions++;
        if (timingRoundTrip) {
            timingRoundTrip = false;
            ring.window.onRoundTrip(now() - lastProgress);
        }
        lastProgress = now();
        for (int left = ring.completedBy(index); left > 0; left--) {
            Object owner = ring.retire();
            if (owner instanceof Outbound message) {
                message.sent();
            } else if (owner instanceof RdmaTransfer transfer && transfer.next == null) {
                connection.sinks.onRevoked(transfer);
            } else if (owner instanceof RdmaTransfer transfer) {
                connection.transfers.finish(transfer);
            } else if (owner == NOOP) {
                noops--;
            }
        }
        flushSoon();
    }

    /** Returns for how long it has had work on the device and seen none complete. */
    long stalledNanos() {
        return ring.isEmpty() ? 0 : now() - lastProgress;
    }

    /** Says what has waited longer than the timeout, or returns null. */
    @Nullable
    String overdue() {
        if (stalledNanos() > connection.resources.timeoutNanos()) {
            return "a send did not complete";
        }
        if (connection.transfers.isAnyOverdue(now())) {
            return "the peer did not answer an RDMA request";
        }
        Outbound first = oldestUnsent();
        return first != null && now() - first.linkDeadline > 0 ? "the peer returned no credits" : null;
    }

    private @Nullable Outbound oldestUnsent() {
        return older(immediates.peek(), older(smallRequests.peek(), bulkRequests.peek()));
    }

    boolean hasRequests() {
        return !smallRequests.isEmpty() || !bulkRequests.isEmpty();
    }

    int waiting() {
        return immediates.size() + smallRequests.size() + bulkRequests.size();
    }

    void failUnsent(Fault why) {
        for (Outbound message; (message = oldestUnsent()) != null; ) {
            LinkedQueue.unlink(message);
            message.failed(why, false);
        }
    }

    /** After the queue pair is destroyed. */
    void failPosted(Fault why) {
        while (!ring.isEmpty()) {
            if (ring.retire() instanceof Outbound message) {
                message.failed(why, true);
            }
        }
    }

    private long now() {
        return scheduler.now();
    }
}
