package io.jlnet.internal.engine;

import io.jlnet.internal.collect.LinkedQueue;
import io.jlnet.internal.credits.CreditPool;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.engine.Message.Place;
import io.jlnet.internal.peers.PeerInterface;
import io.jlnet.internal.wire.Header;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import java.util.function.Predicate;

/** Takes a message through its peer's credits and then its interface's, to the link. */
final class Sender {
    private final LinkedQueue<Outbound> ready = new LinkedQueue<>();
    private boolean transmitting;

    void send(Message message) {
        Fault closed = message.local().closedBy;
        if (closed != null) {
            message.owner.onFailed(closed, Stage.QUEUE);
            return;
        }
        CreditPool<Outbound> credits = message.remote().credits;
        credits.resize(message.local().settings.config().peerCredits());
        message.place = Place.WAITING_FOR_PEER_CREDIT;
        if (credits.acquire(message) && takeInterfaceCredit(message)) {
            if (transmitting || !ready.isEmpty()) {
                onInterfaceCredit(message);
                transmitReady();
            } else {
                transmit(message);
            }
        }
    }

    private static boolean takeInterfaceCredit(Message message) {
        message.place = Place.WAITING_FOR_INTERFACE_CREDIT;
        return message.local().credits.acquire(message);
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
            failWaiting(
                    message.remote(),
                    other -> other.local() == message.local() && other.peerPid == message.peerPid,
                    why,
                    stage);
        }
        returnCredits(message);
        message.owner.onFailed(why, stage);
    }

    private static boolean isFailedDial(Message message, Fault why) {
        return !message.isConnected()
                && why.reason() != Reason.CONNECTION_LOST
                && why.reason() != Reason.PEER_RESTARTED;
    }

    /** Fails the chosen ones among the messages that wait for a peer's credits. */
    static void failWaiting(PeerInterface remote, Predicate<Message> chosen, Fault why, Stage stage) {
        LinkedQueue<Outbound> waiting = remote.credits.waiting();
        for (Outbound each = waiting.peek(), next; each instanceof Message message; each = next) {
            next = each.next();
            if (chosen.test(message)) {
                waiting.remove(message);
                message.place = Place.IDLE;
                message.owner.onFailed(why, stage);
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
        if (was.compareTo(Place.READY) >= 0 && message.local().credits.release() instanceof Message next) {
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
