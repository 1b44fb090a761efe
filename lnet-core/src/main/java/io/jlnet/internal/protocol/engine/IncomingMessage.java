package io.jlnet.internal.protocol.engine;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound;
import io.jlnet.internal.protocol.peers.LocalEnd;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.PeerInterface;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.loop.Task;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Stage;
import org.jspecify.annotations.Nullable;

/** An incoming message, from its header until its event is reported and its ACK or REPLY has left. Pooled. */
final class IncomingMessage extends Inbound implements Message.Owner {
    private final Engine engine;
    private final EventLoop loop;
    private final Message response;
    private final Task report = new Task() {
        @Override
        protected void run() {
            report();
        }
    };

    @Nullable
    IncomingMessage nextInPool;

    private @Nullable Path path;
    private @Nullable Resumer resumer;
    private @Nullable RoutedMessage routedMessage;

    private @Nullable ReusableMatchEntry entry;
    private @Nullable Operation operation;
    private boolean dropped;
    /** Dropped by a fault rule, so it does not count as a sign of life. */
    private boolean lost;

    private boolean submitted;
    /** The number of bytes that it moves, or 0 if that is below {@link Path#LONG}. */
    private int longLength;

    private boolean deferred;
    /** How many of its event and its response have not finished yet. */
    private int holds;

    long delayedUntil;
    long matchedOffset;
    int matchedLength;

    @Nullable
    Fault failure;

    IncomingMessage(Engine engine) {
        this.engine = engine;
        this.loop = engine.loop;
        this.response = new Message(engine.sender, this);
        response.isResponse = true;
    }

    @SuppressWarnings("ReferenceEquality") // Only to save the collector's barrier.
    IncomingMessage reset(Path along, Nid from) {
        if (path != along || sender != from) {
            path = along;
            sender = from;
        }
        direct = false;
        length = 0;
        dropped = false;
        submitted = false;
        failure = null;
        return this;
    }

    LocalEnd local() {
        return path().local;
    }

    Path path() {
        return requireNonNull(path);
    }

    PeerInterface remote() {
        return path().remote;
    }

    RoutedMessage routedMessage() {
        if (routedMessage == null) {
            routedMessage = new RoutedMessage(engine, this);
        }
        return routedMessage;
    }

    ReusableMatchEntry entry() {
        return requireNonNull(entry);
    }

    @Override
    public Verdict submit(Resumer resumeWith) {
        Path path = path();
        submitted = true;
        engine.counters.underWay(1);
        int toMove = direct ? header.length : header.payloadLength;
        longLength = toMove >= Path.LONG ? toMove : 0;
        if (longLength > 0) {
            path.countLong(longLength, 1);
        }
        if (!sender.isPlain() && !takeNidsFromConnection()) {
            return drop();
        }
        lost = engine.faults.drops(this);
        if (lost) {
            return drop();
        }
        path.signsOfLife++;
        path.remote.heard(loop.now(), path.local.peerTimeoutSeconds);
        Verdict verdict = engine.faults.delays(this) ? Verdict.LATER : engine.receiver.dispatch(this);
        if (verdict == Verdict.LATER && !engine.admission.admitsDeferral(this)) {
            LinkedQueue.unlink(this);
            if (routedMessage != null) {
                engine.forwarder.release(routedMessage);
            }
            return drop();
        }
        if (verdict == Verdict.LATER) {
            resumer = resumeWith;
            setDeferred(true);
        }
        return verdict;
    }

    /** Dispatches a message that a fault rule has delayed. It is too late by now to close its connection. */
    void dispatchDelayed() {
        Verdict verdict = engine.receiver.dispatch(this);
        if (verdict != Verdict.LATER) {
            resume(verdict == Verdict.FATAL ? drop() : verdict);
        }
    }

    private void setDeferred(boolean now) {
        if (deferred != now) {
            deferred = now;
            path().held += now ? 1 : -1;
            engine.counters.deferred += now ? 1 : -1;
            if (now) {
                engine.paths.noteHold(path());
            }
        }
    }

    /** Gives the link the verdict for a deferred message. */
    void resume(Verdict verdict) {
        setDeferred(false);
        try {
            requireNonNull(resumer).resume(this, verdict);
        } catch (RuntimeException | Error e) {
            // A failure in one link must not block the deferred messages of others.
            loop.report(e);
        }
    }

    /**
     * A header has no room for a port, and NAT may have changed its addresses. So a peer with a port or a client id
     * speaks only for itself, and only to this node. Returns false for a message that is meant to be routed.
     */
    private boolean takeNidsFromConnection() {
        Nid self = local().nid;
        if (!header.source.net().equals(self.net()) || !header.destination.net().equals(self.net())) {
            return false;
        }
        header.source = sender;
        header.destination = self;
        return true;
    }

    Verdict drop() {
        dropped = true;
        return Verdict.DROP;
    }

    /** Accepts a request that has just matched an entry. */
    Verdict acceptInto(ReusableMatchEntry matched) {
        entry = matched;
        matchedOffset = offset;
        matchedLength = length;
        if (header.type == MessageType.GET && !direct) {
            length = 0;
        }
        matched.onMatch();
        return Verdict.ACCEPT;
    }

    Verdict acceptFor(Operation answered) {
        operation = answered;
        if (header.type == MessageType.REPLY) {
            memory = answered.message.memory;
            offset = answered.message.offset;
            length = header.payloadLength;
        }
        answered.onResponseStart();
        return Verdict.ACCEPT;
    }

    @Override
    public void finish(@Nullable Fault why) {
        LinkedQueue.unlink(this);
        setDeferred(false);
        if (submitted) {
            engine.counters.underWay(-1);
            if (longLength > 0) {
                path().longUnderWay--;
                path().noteMoved(why == null && !dropped ? longLength : 0);
            }
        }
        holds = 1;
        boolean isBeingRouted = routedMessage != null && routedMessage.step != RoutedMessage.Step.NONE;
        if (dropped || (why == null && (entry != null || operation != null || isBeingRouted))) {
            path().signsOfLife += why == null && !lost ? 1 : 0;
            count();
        }
        if (isBeingRouted) {
            routedMessage().onStored(why, dropped);
        } else if (entry != null) {
            finishRequest(why);
        } else {
            if (operation != null) {
                operation.onResponseEnd(header.type == MessageType.ACK ? header.length : header.payloadLength, why);
            }
            releaseHold();
        }
    }

    private void count() {
        if (dropped) {
            path().countDropped(header.type, header.payloadLength);
            return;
        }
        path().countReceived(header.type, header.payloadLength);
        if (direct) {
            path().countSent(MessageType.REPLY, matchedLength);
        }
    }

    private void finishRequest(@Nullable Fault why) {
        failure = why;
        if (why == null && header.type == MessageType.GET && !direct) {
            // The event waits until the REPLY is sent, since that still reads the buffer.
            respond(MessageType.REPLY, matchedLength);
            return;
        }
        loop.callBack(report);
        if (why == null && header.type == MessageType.PUT && header.wantsAck() && !entry().has(MatchOption.NO_ACK)) {
            holds++;
            respond(MessageType.ACK, 0);
        }
    }

    private void respond(MessageType type, int payloadLength) {
        Header answer = response.header;
        answer.handleNode = header.handleNode;
        answer.handleObject = header.handleObject;
        answer.matchBits = header.matchBits;
        answer.headerData = header.headerData;
        answer.portal = header.portal;
        answer.offset = header.offset;
        answer.type = type;
        answer.source = header.destination;
        answer.sourcePid = Node.PID;
        answer.destination = header.source;
        answer.destinationPid = header.sourcePid;
        answer.payloadLength = payloadLength;
        answer.length = matchedLength;
        response.carry(
                payloadLength == 0 ? Memory.EMPTY : memory, payloadLength == 0 ? 0 : matchedOffset, payloadLength);
        // The response takes the request's path, so a routed one goes through the same gateway.
        response.isUrgent = type == MessageType.REPLY && header.portal == 0;
        response.route(path(), sender.equals(header.source) ? header.sourcePid : Node.PID);
        response.send();
    }

    @Override
    public void onSent() {
        if (response.header.type == MessageType.REPLY) {
            loop.callBack(report);
        } else {
            releaseHold();
        }
    }

    @Override
    public void onFailed(Fault why, Stage stage) {
        if (response.header.type == MessageType.REPLY) {
            failure = why;
        }
        onSent();
    }

    private void report() {
        engine.event.pointAt(this);
        entry().report(engine.event);
        engine.event.pointAt(null);
        releaseHold();
    }

    void releaseHold() {
        if (--holds == 0) {
            entry = null;
            operation = null;
            resumer = null;
            if (memory != Memory.EMPTY) {
                memory = Memory.EMPTY;
                response.carry(Memory.EMPTY, 0, 0);
            }
            engine.receiver.recycle(this);
        }
    }
}
