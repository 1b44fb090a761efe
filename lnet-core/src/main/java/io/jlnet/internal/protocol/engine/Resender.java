package io.jlnet.internal.protocol.engine;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.internal.protocol.status.Failure;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.loop.Task;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;

/** Finds another path for each message that provably never arrived. LNet has no duplicate filter, so for no other. */
final class Resender {
    private final Engine engine;
    private final LinkedQueue<Outbound> waiting = new LinkedQueue<>();
    private final Task resend = new Task(this::resend);

    Resender(Engine engine) {
        this.engine = engine;
    }

    /** Takes a message that holds no credit. It waits until the link has reported all of the failure. */
    void take(Message message, Fault why, Stage stage) {
        if (stage != Stage.QUEUE) {
            message.count(Failure.of(why.reason()));
        }
        takeCounted(message, why, stage);
    }

    /** The same for a message whose failure is in the statistics already. */
    void takeCounted(Message message, Fault why, Stage stage) {
        if (stage == Stage.SEND || message.isResponse || why.reason() == Reason.BAD_BUFFER) {
            giveUp(message, why, stage);
            return;
        }
        message.lastFailure = why;
        message.lastFailureStage = stage;
        message.state = Message.State.WAITING_FOR_ANOTHER_PATH;
        waiting.add(message);
        engine.loop.callBack(resend);
    }

    private void resend() {
        while (waiting.poll() instanceof Message message) {
            message.state = Message.State.IDLE;
            // Leaving a queue is no try, so a message may do that as often as paths fail.
            boolean tried = message.lastFailureStage == Stage.CONNECT;
            if ((!tried || message.resends < engine.settings.get(Setting.RETRY_COUNT))
                    && engine.addressing.readdress(message)) {
                message.resends += tried ? 1 : 0;
                engine.counters.resent++;
                engine.paths.noteUse(message.path());
                message.owner.onNewPath();
                engine.sender.send(message);
            } else {
                giveUp(message, requireNonNull(message.lastFailure), message.lastFailureStage);
            }
        }
    }

    private void giveUp(Message message, Fault why, Stage stage) {
        if (message.resends > 0) {
            engine.counters.failedResends++;
        }
        message.owner.onFailed(why, stage);
    }
}
