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

/** Resends a message on another path, but only if it provably never arrived, since LNet has no duplicate filter. */
final class Resender {
    private final Engine engine;
    private final LinkedQueue<Outbound> waiting = new LinkedQueue<>();
    private final Task resend = Task.of(this::resend);

    Resender(Engine engine) {
        this.engine = engine;
    }

    /** Takes a message that holds no credit. The resend waits until the link has finished reporting the failure. */
    void take(Message message, Fault why, Stage stage) {
        if (stage != Stage.QUEUE) {
            message.count(Failure.of(why.reason()));
        }
        takeCounted(message, why, stage);
    }

    /** As {@link #take}, for a message whose failure has already been counted. */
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
            // A message that only left a queue has not been tried, so that does not count against retry_count.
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
