package io.jlnet.o2ib.script;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.o2ib.internal.verbs.CmEvent;
import io.jlnet.o2ib.internal.verbs.Completions;
import io.jlnet.o2ib.internal.verbs.MemoryRegion;
import io.jlnet.o2ib.internal.verbs.QueuePair;
import io.jlnet.o2ib.internal.verbs.ReceiveBatch;
import io.jlnet.o2ib.internal.verbs.SendBatch;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.stream.IntStream;

/** One queue pair of a {@link VerbsPeer}. It keeps a kernel's books on credits, and fails a test that breaks them. */
public final class PeerConnection {
    private static final int MESSAGE = 4096;
    private static final long SEND_ID = -1;

    /** The driver's CONNREQ or CONNACK. */
    public Frame handshake;

    public Frames frames;
    public ByteBuffer rejection;
    public boolean established;
    public boolean ended;
    /** The status of the first of this side's work requests that failed. */
    public int sendFailure;

    public int noops;
    /** What this side may still spend. */
    public int credits;
    /** What this side has not yet handed back. */
    public int owed;

    CmEvent.Kind lastEvent;

    private final VerbsPeer peer;
    private final Verbs verbs;
    private final long id;
    private final Queue<Frame> inbox = new ArrayDeque<>();
    private final SendBatch sends = new SendBatch();
    private final ReceiveBatch receives = new ReceiveBatch();
    private final Completions completions = new Completions();
    private int depth;
    private int posted;
    private int driverCredits;
    private Frames claimed;
    private long queue;
    private QueuePair queuePair;
    private ByteBuffer buffers;
    private MemoryRegion region;

    PeerConnection(VerbsPeer peer, long id) {
        this.peer = peer;
        this.verbs = peer.verbs;
        this.id = id;
    }

    public PeerConnection accept(int agreedDepth, int fragments) throws VerbsException {
        answer(frames.handshake(Frame.CONNACK, agreedDepth, fragments));
        peer.until("the connection", () -> established);
        return this;
    }

    /** Accepts with any CONNACK, and does not wait. */
    public void answer(Frame acknowledgement) throws VerbsException {
        prepare(acknowledgement.depth());
        agree(acknowledgement.depth());
        verbs.accept(id, acknowledgement.toArray(), 6);
    }

    public void reject(int why, int depthLimit, int fragmentLimit) throws VerbsException {
        reject(frames.rejection(why, depthLimit, fragmentLimit));
    }

    public void reject(byte[] privateData) throws VerbsException {
        verbs.reject(id, privateData);
        ended = true;
    }

    public int rejectionReason() {
        assertThat(rejection).as("a rejection").isNotNull();
        assertThat(rejection.getInt(0)).isEqualTo(Frame.MAGIC);
        return rejection.get(6);
    }

    /** Sends a message, with the credits that are owed, spending one if its type costs one. */
    public void send(Frame frame) throws VerbsException {
        if (costsCredit(frame)) {
            peer.until("a credit", () -> credits > 0);
            credits--;
        }
        if (frame.type() == Frame.PUT_ACK) {
            // The PUT_REQ's credit goes back only after PUT_DONE.
            owed--;
        }
        frame.bytes.put(Frame.AT_CREDITS, (byte) owed);
        driverCredits += owed;
        owed = 0;
        sendAsItIs(frame);
    }

    public void sendAsItIs(Frame frame) throws VerbsException {
        sends.addSend(SEND_ID, false);
        post(frame.toArray());
    }

    /** Fills a sink from its start, with one write for each fragment. */
    public void write(Frame.Descriptor sink, byte[] data) throws VerbsException {
        int at = 0;
        for (Frame.Fragment fragment : sink.fragments()) {
            int end = Math.min(data.length, at + fragment.length());
            if (end > at) {
                write(sink.key(), fragment.address(), Arrays.copyOfRange(data, at, end));
            }
            at = end;
        }
    }

    public void write(int key, long address, byte[] data) throws VerbsException {
        sends.addWrite(SEND_ID, address, key);
        post(data);
    }

    /** Waits for the next message that is not a NOOP, which must be of this type. */
    public Frame expect(int type) {
        peer.until("message " + Integer.toHexString(type), () -> !inbox.isEmpty() || ended);
        assertThat(inbox).as("messages before the connection ended").isNotEmpty();
        Frame frame = inbox.remove();
        assertThat(frame.type()).as("the type of %s", frame).isEqualTo(type);
        if (costsCredit(frame) || type == Frame.PUT_DONE) {
            owed++;
        }
        return frame;
    }

    /** Returns whether all that this side has posted has completed. */
    public boolean isIdle() {
        return posted == 0;
    }

    public int unread() {
        return inbox.size();
    }

    public void awaitEnd() {
        peer.until("the end of the connection", () -> ended);
    }

    public void disconnect() {
        verbs.disconnect(id);
        ended = true;
    }

    int queuePairNumber() {
        return queuePair.number();
    }

    PeerConnection requested(ByteBuffer privateData) {
        handshake = new Frame(privateData);
        frames = (claimed != null ? claimed : peer.frames()).to(handshake.sourceStamp());
        return this;
    }

    void dial(Frame request) throws VerbsException {
        prepare(request.bytes.limit() < 56 ? 8 : request.depth());
        claimed = request.bytes.limit() < 56 ? peer.frames() : peer.frames().from(request);
        verbs.connect(id, request.toArray(), 5, 6);
    }

    void onEvent(CmEvent event) {
        lastEvent = event.kind();
        switch (event.kind()) {
            case ESTABLISHED -> {
                established = true;
                if (handshake == null) {
                    agree(requested(event.privateData()).handshake.depth());
                }
            }
            case REJECTED, DISCONNECTED, UNREACHABLE -> {
                rejection = event.status() == CmEvent.REJECT_BY_CONSUMER ? event.privateData() : null;
                disconnect();
            }
            default -> {}
        }
    }

    int poll() {
        // A message can arrive before ESTABLISHED.
        int count = established ? verbs.poll(queue, completions) : 0;
        for (int i = 0; i < count; i++) {
            if (completions.id(i) == SEND_ID) {
                posted--;
                sendFailure = sendFailure != 0 ? sendFailure : completions.status(i);
            } else if (completions.status(i) == Completions.SUCCESS) {
                int slot = (int) completions.id(i);
                byte[] bytes = new byte[completions.length(i)];
                buffers.get(slot * MESSAGE, bytes);
                postReceive(slot);
                onMessage(new Frame(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN)));
            }
        }
        return count;
    }

    void destroy() {
        if (queuePair != null) {
            verbs.destroyQueuePair(id);
            verbs.destroyCompletionQueue(queue);
        }
        verbs.destroyId(id);
    }

    private void onMessage(Frame frame) {
        ByteBuffer bytes = frame.bytes;
        assertThat(bytes.getInt(0)).isEqualTo(Frame.MAGIC);
        assertThat(bytes.getShort(Frame.AT_VERSION)).isEqualTo((short) Frame.VERSION);
        assertThat(bytes.getInt(Frame.AT_LENGTH)).isEqualTo(bytes.limit());
        assertThat(bytes.getInt(Frame.AT_CHECKSUM)).isZero();
        assertThat(bytes.getLong(Frame.AT_SOURCE))
                .isEqualTo(frames.destination().toLong());
        assertThat(bytes.getLong(Frame.AT_DESTINATION))
                .isEqualTo(frames.source().toLong());
        assertThat(frame.sourceStamp()).isEqualTo(frames.destinationStamp());
        assertThat(frame.destinationStamp()).isEqualTo(frames.sourceStamp());
        credits += frame.credits();
        assertThat(credits).as("this side's credits").isLessThanOrEqualTo(depth);
        if (costsCredit(frame)) {
            assertThat(driverCredits--).as("the driver's credits").isPositive();
        }
        if (frame.type() == Frame.NOOP) {
            noops++;
        } else if (frame.type() == Frame.IMMEDIATE && peer.dropsImmediates) {
            owed++;
        } else {
            inbox.add(frame);
        }
    }

    private static boolean costsCredit(Frame frame) {
        return frame.type() == Frame.IMMEDIATE || frame.type() == Frame.PUT_REQ || frame.type() == Frame.GET_REQ;
    }

    private void agree(int agreedDepth) {
        depth = agreedDepth;
        credits = depth;
        driverCredits = depth;
    }

    private void prepare(int offeredDepth) throws VerbsException {
        int count = 2 * Math.min(offeredDepth, 255) + 2;
        queue = peer.newCompletionQueue();
        queuePair = verbs.createQueuePair(id, peer.domain, queue, new QueuePair.Capacity(1024, count, 1, 0));
        buffers = ByteBuffer.allocateDirect(count * MESSAGE);
        region = peer.register(buffers, Verbs.Access.LOCAL_WRITE);
        IntStream.range(0, count).forEach(this::postReceive);
    }

    private void postReceive(int slot) {
        receives.clear();
        receives.add(slot, region.address() + (long) slot * MESSAGE, MESSAGE, region.localKey());
        assertThat(verbs.post(queuePair.handle(), receives, null)).isOne();
    }

    private void post(byte[] data) throws VerbsException {
        ByteBuffer memory = ByteBuffer.allocateDirect(data.length).put(data);
        MemoryRegion source = peer.register(memory, Verbs.Access.READ_ONLY);
        sends.addSge(source.address(), data.length, source.localKey());
        sends.signalLast();
        receives.clear();
        assertThat(verbs.post(queuePair.handle(), receives, sends)).isOne();
        sends.clear();
        posted++;
    }
}
