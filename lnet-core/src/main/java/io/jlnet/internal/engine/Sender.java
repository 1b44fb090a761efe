package io.jlnet.internal.engine;

import io.jlnet.internal.collect.LinkedQueue;
import io.jlnet.internal.credits.CreditPool;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.engine.Message.Place;
import io.jlnet.internal.peers.Path;
import io.jlnet.internal.wire.Header;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Takes a message through its peer's credits and then its interface's, to the link. */
final class Sender {
    private static final int MOST_URGENT = 4;

    private final LinkedQueue<Outbound> ready = new LinkedQueue<>();
    private final Resender resender;
    private final Tally tally;
    private boolean transmitting;

    Sender(Resender resender, Tally tally) {
        this.tally = tally;
        this.resender = resender;
    }

    void send(Message message) {
        Fault closed = message.local().closedBy;
        if (closed != null) {
            message.owner.onFailed(closed, Stage.QUEUE);
            return;
        }
        Path path = message.path();
        message.passedQueues = message.isUrgent && path.urgent < MOST_URGENT;
        weigh(message, 1);
        path.carried += message.weight();
        CreditPool<Outbound> credits = path.remote.credits;
        credits.resize(path.local.settings.config().peerCredits());
        message.place = Place.WAITING_FOR_PEER_CREDIT;
        if (message.passedQueues || (credits.acquire(message) && takeInterfaceCredit(message))) {
            if (transmitting || !ready.isEmpty()) {
                onInterfaceCredit(message);
                transmitReady();
            } else {
                transmit(message);
            }
        }
    }

    private void weigh(Message message, int sign) {
        tally.underWay(sign);
        Path path = message.path();
        path.load += sign * (long) message.weight();
        path.movable += message.isMovable() ? sign : 0;
        path.urgent += message.passedQueues ? sign : 0;
    }

    private static boolean takeInterfaceCredit(Message message) {
        message.place = Place.WAITING_FOR_INTERFACE_CREDIT;
        boolean granted = message.local().credits.acquire(message);
        message.path().waitingForInterface += granted ? 0 : 1;
        return granted;
    }

    private void onInterfaceCredit(Message message) {
        message.place = Place.READY;
        ready.add(message);
    }

    private void transmitReady() {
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
                message.place = Place.WITH_LINK;
                if (closed == null) {
                    message.local().link().send(message);
                } else {
                    fail(message, closed, Stage.QUEUE);
                }
            }
        } finally {
            transmitting = false;
        }
    }

    void finish(Message message) {
        Header header = message.header;
        message.local().statistics.sent().count(header.type, header.payloadLength);
        message.remote().statistics.sent().count(header.type, header.payloadLength);
        returnCredits(message);
    }

    void fail(Message message, Fault why, Stage stage) {
        if (stage == Stage.CONNECT && isFailedDial(message, why)) {
            // Those behind it would each only dial and fail in their turn.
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

    /** Takes the chosen ones among the messages that wait for credits off a path, to go another way or fail. */
    void evacuate(Path path, Predicate<Message> chosen, Fault why, Stage stage) {
        List<Message> leaving = new ArrayList<>();
        collect(path.remote.credits, path, Integer.MAX_VALUE, leaving);
        // The interface's queue has every peer's messages, so it is read no further than need be.
        collect(path.local.credits, path, path.waitingForInterface, leaving);
        leaving.removeIf(chosen.negate());
        // All leave their queues first, or the credits of one would go to the next.
        leaving.forEach(LinkedQueue::unlink);
        for (Message message : leaving) {
            returnCredits(message);
            resender.take(message, why, stage);
        }
    }

    private static void collect(CreditPool<Outbound> pool, Path path, int most, List<Message> found) {
        for (Outbound each = pool.waiting().peek(); most > 0 && each instanceof Message message; each = each.next()) {
            if (message.path() == path) {
                found.add(message);
                most--;
            }
        }
    }

    /** Takes a message back, unless some of it may have left. Its owner hears nothing of it. */
    boolean withdraw(Message message) {
        if (message.place != Place.WITH_LINK) {
            LinkedQueue.unlink(message);
        } else if (!message.local().link().withdraw(message)) {
            return false;
        }
        returnCredits(message);
        return true;
    }

    private void returnCredits(Message message) {
        Place was = message.place;
        message.place = Place.IDLE;
        if (was.compareTo(Place.WAITING_FOR_PEER_CREDIT) >= 0) {
            weigh(message, -1);
        }
        if (message.passedQueues) {
            was = Place.IDLE;
        } else if (was == Place.WAITING_FOR_INTERFACE_CREDIT) {
            message.path().waitingForInterface--;
        }
        if (was.compareTo(Place.READY) >= 0 && message.local().credits.release() instanceof Message next) {
            next.path().waitingForInterface--;
            onInterfaceCredit(next);
        }
        if (was.compareTo(Place.WAITING_FOR_INTERFACE_CREDIT) >= 0
                && message.remote().credits.release() instanceof Message next
                && takeInterfaceCredit(next)) {
            onInterfaceCredit(next);
        }
        transmitReady();
    }
}
