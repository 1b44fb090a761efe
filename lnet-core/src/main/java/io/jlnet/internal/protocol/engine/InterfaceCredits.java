package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.protocol.engine.Message.State;
import io.jlnet.internal.protocol.peers.LocalEnd;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.loop.Timer;
import java.util.concurrent.TimeUnit;

/**
 * Hands out interface credits, and replaces those that stalled peers hold, so that they cannot block an interface. Peer
 * credits still limit what each peer holds.
 */
final class InterfaceCredits {
    /** While messages wait, a credit that has been held for one to two rounds is written off and replaced. */
    private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final Timer round = new Timer(this::nextRound);
    private final Engine engine;
    private final Sender sender;

    InterfaceCredits(Engine engine, Sender sender) {
        this.engine = engine;
        this.sender = sender;
    }

    /** Returns true if the message may go now. Otherwise it queues, until {@link Sender#onInterfaceCredit}. */
    boolean take(Message message) {
        Path path = message.path();
        message.state = State.WAITING_FOR_INTERFACE_CREDIT;
        if (!path.isConnected() && path.waitingForInterface == 0) {
            // It will wait for a connection, and uses nothing of the interface meanwhile.
            message.creditRound = path.local.outstanding.exempt();
            return true;
        }
        if (!message.isBulk && path.peerCredits.isOverdrawn()) {
            // It has overtaken its peer's bulk messages, which may hold all interface credits too.
            message.creditRound = path.local.outstanding.exempt();
            return true;
        }
        if (path.local.credits.acquire(message)) {
            message.creditRound = path.local.outstanding.take();
            return true;
        }
        path.waitingForInterface++;
        planRound();
        return false;
    }

    /** Call for every message that was allowed to go, with a credit or without. */
    void giveBack(Message message) {
        if (message.local().outstanding.giveBack(message.creditRound)) {
            passOn(message.local());
        }
    }

    private void planRound() {
        if (!round.isSet()) {
            engine.loop.schedule(round, ROUND_NANOS);
        }
    }

    private void nextRound() {
        for (int i = 0; i < engine.interfaces.live.size(); i++) {
            LocalEnd local = engine.interfaces.live.get(i);
            LinkedQueue<Outbound> waiting = local.credits.waiting();
            int overdue = waiting.isEmpty() ? 0 : local.outstanding.nextRound();
            // If every credit is overdue, the queue may be full of stalled peers' messages too, so all pass.
            while (overdue == local.settings.config().credits() && waiting.poll() instanceof Message next) {
                endWait(next, local.outstanding.exempt());
            }
            for (int left = overdue; left > 0; left--) {
                passOn(local);
            }
            if (!waiting.isEmpty()) {
                planRound();
            }
        }
        sender.transmitReady();
    }

    private void passOn(LocalEnd local) {
        if (local.credits.release() instanceof Message next) {
            endWait(next, local.outstanding.take());
        }
    }

    private void endWait(Message message, long creditRound) {
        message.creditRound = creditRound;
        message.path().waitingForInterface--;
        sender.onInterfaceCredit(message);
    }
}
