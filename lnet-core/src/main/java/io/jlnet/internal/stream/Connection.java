package io.jlnet.internal.stream;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.loop.Timeouts;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One end of a stream: its handshake, its acknowledgements and its end. On the loop, once it is made. */
final class Connection extends Linked<Connection> {
    private static final long ACK_DELAY = TimeUnit.MILLISECONDS.toNanos(20);

    /** How long a closed stream waits for a peer that reads nothing. */
    private static final long LINGER = TimeUnit.MINUTES.toNanos(1);

    private enum State {
        CONNECTING,
        /** ACCEPT is sent. Only an answer shows that the OPEN was not an old copy. */
        ACCEPTING,
        OPEN,
        /** Repeats CLOSE or RESET until the peer has forgotten the stream. */
        ENDING,
        GONE
    }

    final Endpoint endpoint;
    final Peer peer;
    final long id;
    final UserStream user;
    final Receiver receiver;
    long peerId;
    Nid returnTo;
    Nid returnFrom = Nid.ANY;
    int pid = Node.PID;
    int pathsLost;
    boolean awaitsPull;

    /** Not those from before a path was lost, which may be stuck there. */
    int framesUnderWay;

    private final Sender sender;
    private final RetryTimer retry;
    private final Alarm ackAlarm;
    private final boolean dialled;
    private State state;
    private @Nullable Dial dial;
    private @Nullable Port port;
    private int lastKind;
    private boolean probing;
    private boolean ackArmed;
    private int unacknowledgedSegments;
    private long reportedReceived;
    private long reportedKnown;
    private long reportedRead;

    private Connection(Endpoint endpoint, Peer peer, Nid to, int peerPort, int localPort, State first) {
        this.endpoint = endpoint;
        this.peer = peer;
        this.id = endpoint.newId();
        this.returnTo = to;
        this.state = first;
        this.dialled = first == State.CONNECTING;
        this.user = new UserStream(this, to, peerPort, localPort);
        this.sender = new Sender(this, user.outbox);
        this.receiver = new Receiver(this, user.inbox);
        this.retry = new RetryTimer(endpoint, this::onRetry);
        this.ackAlarm = endpoint.loop.newAlarm(this::onAckDue);
        endpoint.add(this);
    }

    static Connection connect(Endpoint endpoint, Dial dial, int localPort) {
        Connection connection =
                new Connection(endpoint, endpoint.peer(dial.to), dial.to, dial.port, localPort, State.CONNECTING);
        connection.dial = dial;
        connection.repeat();
        connection.retry.start();
        return connection;
    }

    static void accept(Endpoint endpoint, Peer peer, Port port, MatchEvent event, Frame open) {
        Connection connection =
                new Connection(endpoint, peer, event.source(), open.fromPort(), port.port(), State.ACCEPTING);
        connection.port = port;
        connection.peerId = open.from;
        connection.user.local = event.target();
        peer.addAccepting(connection);
        connection.onOpen(event);
        connection.retry.start();
    }

    void onOpen(MatchEvent event) {
        follow(event);
        send(Frame.ACCEPT);
    }

    /** The side that dialled keeps to its NID, which may have a host name. */
    private void follow(MatchEvent event) {
        if (!dialled) {
            returnTo = event.source();
            returnFrom = event.target();
            pid = event.sourcePid();
        }
    }

    boolean isDialled() {
        return dialled;
    }

    /** Returns whether the application has ended its output, and the peer has yet to acknowledge all of it. */
    boolean isDelivering() {
        return state == State.OPEN && user.outbox.sendsFin() && !sender.isDone();
    }

    boolean isFor(Frame frame) {
        return state == State.CONNECTING
                ? frame.kind == Frame.ACCEPT || frame.kind == Frame.REFUSE
                : frame.from == peerId;
    }

    void onFrame(MatchEvent event, Frame frame, ByteBuffer bytes, int at) {
        if (state == State.CONNECTING) {
            onDialAnswered(event, frame);
        } else if (frame.kind == Frame.UNKNOWN) {
            onUnknown();
        } else if (frame.kind == Frame.CLOSE || frame.kind == Frame.RESET) {
            onPeerEnded(frame);
            endpoint.frames.answer(peer, event, Frame.UNKNOWN, frame);
        } else if (frame.kind != Frame.ACCEPT && frame.kind != Frame.REFUSE) {
            follow(event);
            if (state == State.ACCEPTING) {
                onConfirmed();
            }
            if (state == State.OPEN) {
                onTraffic(frame, bytes, at);
            }
        }
    }

    private void onDialAnswered(MatchEvent event, Frame frame) {
        Dial answered = requireNonNull(dial);
        if (frame.kind == Frame.REFUSE) {
            answered.onRefused(frame.key != Frame.NOT_STARTED);
            return;
        }
        dial = null;
        peerId = frame.from;
        user.local = event.target();
        open();
        probe();
        answered.succeed(user);
    }

    private void onConfirmed() {
        Port listening = requireNonNull(port);
        if (!listening.isFull()) {
            port = null;
            peer.removeAccepting(this);
            open();
            listening.offer(user);
        }
    }

    private void open() {
        state = State.OPEN;
        retry.stop();
        peer.open.add(this);
        peer.onHeard();
    }

    private void onTraffic(Frame frame, ByteBuffer bytes, int at) {
        if (!sender.isPossible(frame)) {
            abort(failure(Reason.PROTOCOL_ERROR, "the peer has acknowledged bytes that were never sent"));
            return;
        }
        peer.onHeard();
        probing = false;
        if (sender.reportsReading(frame)) {
            retry.stalled = 0;
        }
        if (sender.onAcknowledgement(frame)) {
            retry.stop();
        } else if (!sender.hasUnconfirmed()) {
            retry.unanswered = 0;
        }
        boolean urgent = frame.kind == Frame.PROBE;
        if (frame.length > 0) {
            urgent = !receiver.onSegment(frame, bytes, at) || frame.kind == Frame.FIN;
            unacknowledgedSegments++;
        }
        if (urgent
                || unacknowledgedSegments >= Frame.MAX_SEGMENTS / 4
                || (frame.kind == Frame.DATA && receiver.received - reportedReceived >= Frame.DATA_WINDOW / 2)) {
            send(Frame.ACK);
        }
        advance();
    }

    void onPulled(boolean delivered) {
        peer.onHeard();
        // While the peer is well ahead, every other piece is enough.
        boolean canWait =
                receiver.known - receiver.received > 2L * Node.MTU && receiver.received - reportedReceived <= Node.MTU;
        if (delivered && !canWait) {
            send(Frame.ACK);
        }
        advance();
    }

    /** Does all that the application's calls and the peer's frames have made possible. */
    void advance() {
        if (state != State.OPEN) {
            return;
        }
        if (user.isReset()) {
            abort(failure(Reason.CANCELLED, "it was reset"));
            return;
        }
        boolean closed = user.isClosed();
        if (closed) {
            receiver.discard();
        }
        user.tellReadable(false);
        sender.advance();
        receiver.pull();
        if (sender.isDone() && (closed || receiver.isDone())) {
            user.onEnded(false);
            end(Frame.CLOSE);
            return;
        }
        if (probing || sender.hasUnacknowledged()) {
            retry.start();
        } else {
            retry.stop();
        }
        if (!ackArmed && owesAck()) {
            ackArmed = true;
            ackAlarm.set(ACK_DELAY);
        }
    }

    private boolean owesAck() {
        return receiver.received > reportedReceived
                || receiver.known > reportedKnown
                || !user.inbox.wakeAt(reportedRead + Frame.DATA_WINDOW / 2);
    }

    private void onAckDue() {
        ackArmed = false;
        if (state == State.OPEN && owesAck()) {
            send(Frame.ACK);
        }
    }

    Frame newFrame(int kind) {
        Frame frame = endpoint.frames.frame.start(kind, peerId, id);
        frame.received = reportedReceived = receiver.received;
        frame.known = reportedKnown = receiver.known;
        frame.read = reportedRead = user.inbox.read();
        unacknowledgedSegments = 0;
        return frame;
    }

    /** Sends the frame that {@link #newFrame} gave. */
    void send(@Nullable Block data, int at) {
        if (framesUnderWay < 4 * Frame.MAX_SEGMENTS) {
            endpoint.frames.send(this, data, at);
        }
    }

    private void send(int kind) {
        newFrame(kind);
        send(null, 0);
    }

    /** Asks for an answer, until one comes. */
    void probe() {
        if (!probing && state == State.OPEN) {
            probing = true;
            send(Frame.PROBE);
            retry.start();
        }
    }

    void onSent() {
        peer.onSent();
        if (dial != null) {
            dial.onSent();
        }
    }

    void onSendFailed(LnetException why) {
        peer.onSendFailed(why);
        if (dial != null) {
            dial.onSendFailed(why);
        }
        onConnectionLost();
    }

    void onConnectionLost() {
        if (state == State.CONNECTING || state == State.ENDING || (state == State.OPEN && awaitsAnswer())) {
            retry.hasten();
        }
    }

    private boolean awaitsAnswer() {
        return probing || sender.hasUnacknowledged();
    }

    /** Whatever is under way may be stuck on a dead rail. */
    void onPathLost() {
        pathsLost++;
        framesUnderWay = 0;
        if (awaitsAnswer()) {
            retry.hastenAfresh();
        }
        receiver.abandonPulls(true);
        advance();
    }

    private void onRetry() {
        if (state != State.CONNECTING && retry.unanswered >= endpoint.peerTimeout) {
            if (state == State.OPEN) {
                giveUp("the peer has not answered");
            } else {
                forget();
            }
        } else if (state == State.OPEN && user.isClosed() && retry.stalled >= LINGER) {
            abort(failure(Reason.TIMED_OUT, "it was closed, and the peer has read nothing for a minute"));
        } else {
            // A frame that has not left this node is late, and probably not lost.
            if (framesUnderWay == 0 || retry.suspectsLoss()) {
                repeat();
            }
            retry.start();
        }
    }

    private void repeat() {
        if (state == State.CONNECTING) {
            newFrame(Frame.OPEN).ports(user.peerPort(), user.localPort());
            send(null, 0);
        } else if (state == State.ENDING) {
            send(lastKind);
        } else if (state == State.OPEN && sender.hasUnconfirmed()) {
            sender.resend();
        } else if (state == State.OPEN) {
            send(Frame.PROBE);
        }
    }

    private void onUnknown() {
        boolean wasOpen = state == State.OPEN;
        drop(failure(Reason.PEER_RESTARTED, "the peer has restarted, or had given this node up for dead"));
        if (wasOpen) {
            peer.probeAll();
        }
    }

    private void onPeerEnded(Frame frame) {
        if (state == State.OPEN && frame.kind == Frame.CLOSE && receiver.isDone() && sender.isPossible(frame)) {
            sender.onAcknowledgement(frame);
            user.onEnded(sender.hasUndelivered());
            forget();
        } else {
            drop(failure(Reason.CONNECTION_LOST, "the peer has reset it"));
        }
    }

    void giveUp(String what) {
        abort(peer.explain(this, what + " for " + Timeouts.describe(endpoint.peerTimeout)));
    }

    LnetException failure(Reason reason, String why) {
        return new LnetException(reason, Stage.SEND, user.peer(), user + " has ended: " + why);
    }

    private void abort(LnetException why) {
        user.onFailed(why);
        end(Frame.RESET);
    }

    /** Fails it without a word to the peer, whose own probes will find out. */
    void drop(LnetException why) {
        if (state == State.OPEN) {
            user.onFailed(why);
        } else if (dial != null) {
            dial.fail(why);
        }
        forget();
    }

    private void end(int kind) {
        stop();
        state = State.ENDING;
        lastKind = kind;
        repeat();
        retry.start();
    }

    void forget() {
        if (state != State.GONE) {
            stop();
            state = State.GONE;
            endpoint.remove(this);
        }
    }

    private void stop() {
        if (state == State.ACCEPTING) {
            peer.removeAccepting(this);
        }
        dial = null;
        peer.open.remove(this);
        sender.stop();
        receiver.stop();
        retry.stop();
        ackAlarm.cancel();
    }
}
