package io.jlnet.internal.protocol.engine;

import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.protocol.engine.Message.State;
import io.jlnet.internal.protocol.peers.LocalEnd;
import io.jlnet.internal.protocol.peers.Path;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.loop.Timer;
import java.util.concurrent.TimeUnit;

/**
 * Lends the interfaces' credits, and writes off those that stalled peers keep, so that they cannot hold up an
 * interface. Their peer credits still bound what they hold.
 */
final class InterfaceCredits {
    /** While messages wait, a credit that has been out for one or two of these is written off. */
    private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final Timer round = new Timer(this::nextRound);
    private final Engine engine;
    private final Sender sender;

    InterfaceCredits(Engine engine, Sender sender) {
        this.engine = engine;
        this.sender = sender;
    }

    /** Returns true if the message may go now. Otherwise it waits, and the sender gets it back in its turn. */
    boolean take(Message message) {
        Path path = message.path();
        message.state = State.WAITING_FOR_INTERFACE_CREDIT;
        if (!path.isConnected() && path.waitingForInterface == 0) {
            // It will wait for a dial, which uses nothing of the interface.
            message.creditRound = path.local.outstanding.exempt();
            return true;
        }
        if (!message.isBulk && path.remote.credits.isOverdrawn()) {
            // It has passed its peer's bulk, which may hold the interface's credits too.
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

    /** For a message that was let go, with a credit or without. */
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
            // Where nothing at all moves, the queue may be as full of stalled peers' messages.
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
