package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.protocol.credits.PeerCredits;
import io.jlnet.internal.protocol.engine.Message.State;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.protocol.peers.Peer;
import io.jlnet.internal.protocol.policy.HealthError;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.status.Failure;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** Takes a message through its peer's credits and then its interface's, to the link. */
final class Sender {
    private static final int MAX_URGENT = 4;

    private final LinkedQueue<Outbound> ready = new LinkedQueue<>();
    private final Engine engine;
    private final InterfaceCredits interfaceCredits;
    private final Resender resender;
    private final NodeCounters counters;
    private boolean transmitting;
    private long underWay;

    Sender(Engine engine, NodeCounters counters) {
        this.engine = engine;
        this.counters = counters;
        this.interfaceCredits = new InterfaceCredits(engine, this);
        this.resender = new Resender(engine);
    }

    /** Returns how many messages wait for a credit or are with a link. */
    long underWay() {
        return underWay;
    }

    void send(Message message) {
        Path path = message.path();
        Fault closed = path.local.closedBy;
        if (closed != null) {
            message.owner.onFailed(closed, Stage.QUEUE);
            return;
        }
        message.passedQueues = message.isUrgent && path.urgent < MAX_URGENT;
        message.isBulk = message.carriesBulk();
        account(message, path, 1);
        path.carried += message.weight();
        PeerCredits<Outbound> credits = path.peerCredits;
        credits.resize(path.local.peerCredits);
        message.state = State.WAITING_FOR_PEER_CREDIT;
        if (message.passedQueues
                || (credits.acquire(message, message.isBulk, Sender::isBatched) && interfaceCredits.take(message))) {
            if (transmitting || !ready.isEmpty()) {
                onInterfaceCredit(message);
                transmitReady();
            } else {
                transmit(message);
            }
        }
    }

    private static boolean isBatched(Outbound message) {
        return ((Message) message).isBatched();
    }

    private void account(Message message, Path path, int sign) {
        counters.underWay(sign);
        underWay += sign;
        path.load += sign * (long) message.weight();
        path.movable += message.isMovable() ? sign : 0;
        path.urgent += message.passedQueues ? sign : 0;
        // A ping's length is only the size of its reply buffer.
        if (message.length >= Path.LONG && !message.isUrgent) {
            path.countLong(message.length, sign);
        }
    }

    /** The message has all its credits, and goes with the next {@link #transmitReady}. */
    void onInterfaceCredit(Message message) {
        message.state = State.READY;
        ready.add(message);
    }

    void transmitReady() {
        if (!transmitting && ready.poll() instanceof Message first) {
            transmit(first);
        }
    }

    /** A loop, not a recursion: a link may end a message at once, which lets the next one go. */
    private void transmit(Outbound first) {
        transmitting = true;
        try {
            for (Outbound next = first; next instanceof Message message; next = ready.poll()) {
                Fault closed = message.local().closedBy;
                message.state = State.WITH_LINK;
                if (closed == null) {
                    handOver(message);
                } else {
                    fail(message, closed, Stage.QUEUE);
                }
            }
        } finally {
            transmitting = false;
        }
    }

    /** If the link throws, this message must still end and the queued ones must still be sent. */
    private void handOver(Message message) {
        HealthError simulated = engine.faults.errorFor(message);
        if (simulated != null) {
            simulate(message, simulated);
            return;
        }
        Link link = message.local().link();
        try {
            link.send(message);
        } catch (RuntimeException | Error e) {
            engine.loop.report(e);
            if (message.state == State.WITH_LINK && (link.withdraw(message) || !message.isQueued())) {
                fail(message, new Fault(Reason.SYSTEM_ERROR, "the driver failed to send: " + e), Stage.SEND);
            }
        }
    }

    /** Fails a message for a fault rule. Its connection stays. */
    private void simulate(Message message, HealthError kind) {
        Fault why = new Fault(
                Reason.CONNECTION_LOST, "a fault rule simulated " + kind.name().toLowerCase(Locale.ROOT));
        Path path = message.path();
        Peer peer = path.peer();
        // The kernel keeps no health for the only NID of a peer, unless one of the two routes.
        boolean hasHealth = !kind.isRemote()
                || peer.interfaces().size() > 1
                || peer.isGateway
                || engine.settings.isOn(Setting.ROUTING);
        if (hasHealth && path.local != engine.loopback) {
            engine.liveness.recordFailure(path, why);
            path.askForRecovery();
        }
        message.count(Failure.valueOf(kind.name()));
        returnCredits(message);
        resender.takeCounted(message, why, kind.allowsResend() ? Stage.CONNECT : Stage.SEND);
    }

    void finish(Message message) {
        Header header = message.header;
        if (message.resends > 0) {
            counters.successfulResends++;
        }
        message.path().noteMoved(header.payloadLength);
        message.path().countSent(header.type, header.payloadLength);
        returnCredits(message);
    }

    void fail(Message message, Fault why, Stage stage) {
        if (stage == Stage.CONNECT && isFailedDial(message, why)) {
            // The messages queued behind it would each dial again and fail.
            evacuate(message.path(), other -> other.peerPid == message.peerPid, why, stage);
        }
        returnCredits(message);
        resender.take(message, why, stage);
    }

    private static boolean isFailedDial(Message message, Fault why) {
        return !message.path().isConnected()
                && why.reason() != Reason.CONNECTION_LOST
                && why.reason() != Reason.PEER_RESTARTED;
    }

    /** Takes the chosen messages that wait for credits off a path. They are resent on another, or fail. */
    void evacuate(Path path, Predicate<Message> chosen, Fault why, Stage stage) {
        List<Message> leaving = new ArrayList<>();
        collect(path.remote.credits.waiting(false), path, Integer.MAX_VALUE, leaving);
        collect(path.remote.credits.waiting(true), path, Integer.MAX_VALUE, leaving);
        // The interface's queue holds every peer's messages, so the search stops once this path's are found.
        collect(path.local.credits.waiting(), path, path.waitingForInterface, leaving);
        leaving.removeIf(chosen.negate());
        // Unlink them all first, or the credits that one returns would be granted to the next.
        leaving.forEach(LinkedQueue::unlink);
        for (Message message : leaving) {
            returnCredits(message);
            resender.take(message, why, stage);
        }
    }

    private static void collect(LinkedQueue<Outbound> queue, Path path, int max, List<Message> found) {
        for (Outbound each = queue.peek(); max > 0 && each instanceof Message message; each = each.next()) {
            if (message.path() == path) {
                found.add(message);
                max--;
            }
        }
    }

    /** Takes a message back, unless part of it may have been sent. Its owner is not called. */
    boolean withdraw(Message message) {
        if (message.state != State.WITH_LINK) {
            LinkedQueue.unlink(message);
        } else if (!message.local().link().withdraw(message)) {
            return false;
        }
        returnCredits(message);
        return true;
    }

    private void returnCredits(Message message) {
        State was = message.state;
        message.state = State.IDLE;
        if (was != State.IDLE && was != State.WAITING_FOR_ANOTHER_PATH) {
            Path path = message.path();
            account(message, path, -1);
            if (!message.passedQueues && was != State.WAITING_FOR_PEER_CREDIT) {
                if (was == State.WAITING_FOR_INTERFACE_CREDIT) {
                    path.waitingForInterface--;
                } else {
                    interfaceCredits.giveBack(message);
                }
                returnPeerCredit(path.peerCredits, message.isBulk);
            }
        }
        transmitReady();
    }

    private void returnPeerCredit(PeerCredits<Outbound> credits, boolean isBulk) {
        credits.release(isBulk);
        while (credits.grant(Sender::isBatched) instanceof Message next) {
            if (interfaceCredits.take(next)) {
                onInterfaceCredit(next);
            }
        }
    }
}
