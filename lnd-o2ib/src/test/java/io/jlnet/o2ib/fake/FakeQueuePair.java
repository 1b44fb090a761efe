package io.jlnet.o2ib.fake;

import io.jlnet.o2ib.internal.verbs.Completions;
import io.jlnet.o2ib.internal.verbs.DeviceEvent;
import io.jlnet.o2ib.internal.verbs.QueuePair;
import io.jlnet.o2ib.internal.verbs.SendBatch;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;

/** A reliable connected queue pair. Its number is its handle. */
final class FakeQueuePair extends Resource {
    private static final int STALLED = -1;

    final Session owner;
    final FakeDomain domain;
    final QueuePair.Capacity capacity;

    boolean scheduled;
    boolean hung;

    private final FakeId id;
    private final FakeCompletionQueue completions;
    private final ArrayDeque<Work> sendQueue = new ArrayDeque<>();
    private final ArrayDeque<Work> receiveQueue = new ArrayDeque<>();

    private FakeQueuePair peer;
    private boolean failed;
    private int sendSlots;
    private int receiveSlots;
    private int unsignalled;
    private long finished;
    private long stalledAt = -1;

    private final long[] done = new long[SendBatch.INVALIDATE + 1];
    private long received;
    private long bytesWritten;

    FakeQueuePair(FakeId id, FakeDomain domain, FakeCompletionQueue completions, QueuePair.Capacity capacity) {
        super(id.host, "queue pair", id, domain, completions);
        this.owner = id.owner;
        this.id = id;
        this.domain = domain;
        this.completions = completions;
        this.capacity = capacity;
        host.pinned.addQueuePair(1, fabric.profile.queuePairBytes(capacity));
    }

    /** Makes it ready to send and receive. */
    void connectTo(FakeQueuePair other) {
        peer = other;
        fabric.schedule(other);
    }

    /** Returns 0 or an errno. */
    int postSend(ByteBuffer records, int at) {
        Work work = fabric.takeWork();
        work.queuePair = this;
        work.readSend(records, at);
        if (sendSlots == capacity.sends()) {
            return refuse(VerbsException.ENOMEM, "overran its " + sendSlots + " send slots");
        }
        if (!failed && (peer == null || !id.wasEstablished())) {
            return refuse(VerbsException.EINVAL, "was given work before it was established");
        }
        if (work.sges > Math.min(capacity.sges(), SendBatch.MAX_SGES)) {
            return refuse(VerbsException.EINVAL, "cannot gather " + work.sges + " pieces");
        }
        if (work.has(SendBatch.INLINE) && (work.length() > capacity.inlineBytes() || !work.captureInline())) {
            return refuse(VerbsException.ENOMEM, "cannot send these " + work.length() + " bytes inline");
        }
        sendSlots++;
        sendQueue.add(work);
        fabric.schedule(this);
        return 0;
    }

    /** Returns 0 or an errno. */
    int postReceive(ByteBuffer records, int at) {
        if (receiveSlots == capacity.receives()) {
            return refuse(VerbsException.ENOMEM, "overran its " + receiveSlots + " receive slots");
        }
        Work work = fabric.takeWork();
        work.queuePair = this;
        work.readReceive(records, at);
        receiveSlots++;
        receiveQueue.add(work);
        if (failed) {
            fabric.schedule(this);
        }
        return 0;
    }

    void run() {
        if (host.removed || !isLive()) {
            return;
        }
        while (!sendQueue.isEmpty()) {
            int status = failed ? Completions.FLUSHED : hung ? STALLED : execute(sendQueue.peek());
            if (status == STALLED) {
                awaitRetries();
                return;
            }
            finishSend(status);
            if (fabric.medium != null && !sendQueue.isEmpty()) {
                awaitTurn();
                return;
            }
        }
        while (failed && !receiveQueue.isEmpty()) {
            complete(receiveQueue.remove(), Completions.FLUSHED, 0);
        }
    }

    /** On a medium, each request takes a turn of its own. */
    void awaitTurn() {
        if (!scheduled) {
            scheduled = true;
            id.carry(failed || sendQueue.isEmpty() ? 0 : sendQueue.peek().length(), () -> {
                scheduled = false;
                run();
            });
        }
    }

    private void awaitRetries() {
        long before = finished;
        if (fabric.medium != null && stalledAt != before) {
            stalledAt = before;
            fabric.medium.afterRetries(() -> {
                if (finished == before && isLive()) {
                    giveUp();
                }
            });
        }
    }

    boolean isItsOwnPeer() {
        return peer == this;
    }

    int peerNumber() {
        return peer == null ? 0 : peer.handle;
    }

    void moveToError() {
        failed = true;
        fabric.schedule(this);
    }

    void breakDown() {
        moveToError();
        host.announce(DeviceEvent.Kind.QUEUE_PAIR_ERROR, handle);
    }

    void giveUp() {
        if (!sendQueue.isEmpty() && !host.removed) {
            finishSend(Completions.RETRIES_EXCEEDED);
        }
    }

    void onPolled(Work work) {
        if (work.operation == Work.RECEIVE) {
            receiveSlots--;
        } else {
            sendSlots -= work.slots;
        }
    }

    QueuePairTraffic traffic() {
        return new QueuePairTraffic(
                handle,
                done[SendBatch.SEND],
                received,
                done[SendBatch.WRITE],
                bytesWritten,
                done[SendBatch.BIND],
                done[SendBatch.INVALIDATE]);
    }

    @Override
    void onFreed() {
        failed = true;
        id.queuePair = null;
        host.pinned.addQueuePair(-1, fabric.profile.queuePairBytes(capacity));
        if (fabric.profile.isCard()) {
            completions.purge(this);
        }
    }

    private void finishSend(int status) {
        Work work = sendQueue.remove();
        finished++;
        unsignalled++;
        if (status == Completions.SUCCESS) {
            done[work.operation]++;
        } else if (!failed) {
            moveToError();
        }
        if (status == Completions.SUCCESS && !work.has(SendBatch.SIGNALLED)) {
            fabric.recycle(work);
            return;
        }
        work.slots = unsignalled;
        unsignalled = 0;
        complete(work, status, 0);
    }

    private void complete(Work work, int status, int length) {
        work.status = status;
        work.received = length;
        completions.add(work);
    }

    private int execute(Work work) {
        if (work.operation == SendBatch.BIND && host.failsBinds) {
            return Completions.BIND_ERROR;
        }
        if (work.operation == SendBatch.BIND) {
            String fault = fabric.find(work.window) instanceof FakeWindow window
                            && fabric.find(work.region) instanceof FakeRegion region
                    ? window.bind(this, region, work.key, work.address, work.bindLength)
                    : "or its region is gone";
            return fault == null ? Completions.SUCCESS : refuse(Completions.BIND_ERROR, "bound a window that " + fault);
        }
        if (work.operation == SendBatch.INVALIDATE) {
            return fabric.findByKey(work.key) instanceof FakeWindow window && window.invalidate(this, work.key)
                    ? Completions.SUCCESS
                    : refuse(Completions.BIND_ERROR, "invalidated a key that it had not bound");
        }
        if (!work.has(SendBatch.INLINE) && !work.piecesAreValid()) {
            return refuse(Completions.LOCAL_PROTECTION_ERROR, "sent from memory that its key does not cover");
        }
        if (peer.failed || peer.peer != this || !id.reaches(peer.host) || !id.fits(work.length())) {
            return STALLED;
        }
        peer.id.onData();
        int status = work.operation == SendBatch.SEND ? peer.receive(work) : peer.acceptWrite(work);
        if (status == Completions.SUCCESS && work.operation == SendBatch.WRITE) {
            bytesWritten += work.length();
        }
        return status;
    }

    /** Returns the sender's status. */
    private int receive(Work send) {
        Work buffer = receiveQueue.poll();
        if (buffer == null) {
            return refuse(Completions.RNR_RETRIES_EXCEEDED, "had no receive posted");
        }
        FakeRegion sink = buffer.regionOf(0);
        if (sink == null || sink.access == Verbs.Access.READ_ONLY) {
            complete(buffer, Completions.LOCAL_PROTECTION_ERROR, 0);
            moveToError();
            return refuse(Completions.REMOTE_INVALID_REQUEST, "posted a receive that its key does not allow");
        }
        if (send.length() > buffer.length()) {
            complete(buffer, Completions.LOCAL_LENGTH_ERROR, 0);
            moveToError();
            return refuse(Completions.REMOTE_INVALID_REQUEST, "was sent more than its receive holds");
        }
        send.copyTo(sink, buffer.addresses[0]);
        received++;
        complete(buffer, Completions.SUCCESS, (int) send.length());
        return Completions.SUCCESS;
    }

    /** Returns the writer's status. */
    private int acceptWrite(Work write) {
        if (write.length() == 0) {
            return Completions.SUCCESS;
        }
        Resource keyed = fabric.findByKey(write.key);
        if (keyed instanceof FakeWindow window && window.admits(this, write.key, write.address, write.length())) {
            write.copyTo(window.region, write.address);
        } else if (keyed instanceof FakeRegion region
                && region.key == write.key
                && region.domain == domain
                && region.access == Verbs.Access.REMOTE_WRITE
                && region.covers(write.address, write.length())) {
            write.copyTo(region, write.address);
        } else {
            breakDown();
            return refuse(Completions.REMOTE_ACCESS_ERROR, "refused a write that its key does not allow");
        }
        return Completions.SUCCESS;
    }

    private int refuse(int result, String why) {
        fabric.violation(this + " " + why);
        return result;
    }
}
