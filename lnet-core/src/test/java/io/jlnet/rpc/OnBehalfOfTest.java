package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Reason;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A request's cancel and deadline reach its handler, and the calls that it makes. */
class OnBehalfOfTest extends Rig {
    @Test
    void aCancelPassesOn() {
        serve(holding());
        Call first = call(HOLD);
        send(first);
        Request outer = next();
        Call second = call(HOLD).timeout(Duration.ofHours(1)).onBehalfOf(outer);
        Outcome onward = send(second);
        Request inner = next();
        assertThat(inner.timeLeft()).isLessThan(Duration.ofMinutes(1));
        assertThat(inner.whenCancelled()).isNotDone();

        first.cancel();

        until(inner.whenCancelled()::isDone);
        assertThat(outer.whenCancelled()).isCompleted();
        await(onward).mayHaveRun(Reason.CANCELLED);
        run(second).neverRan(Reason.CANCELLED);
        run(second.onBehalfOf(null).operation(ECHO)).replied("");
    }

    @Test
    void anAnswerEndsNoCall() {
        serve(holding());
        Outcome first = send(call(HOLD));
        Request outer = next();
        Outcome onward = send(call(HOLD).onBehalfOf(outer));
        Request inner = next();

        outer.reply();
        await(first);
        inner.reply(text("late"));

        await(onward).replied("late");
        assertThat(outer.whenCancelled()).isNotDone();
    }
}
