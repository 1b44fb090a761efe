package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Transfer;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A transfer that its listener starts again keeps the timer of its first start. */
class RestartTest extends Fabric {
    private final TestNode a = node(A);
    private final TestNode b = node(B);

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 10, 30})
    void theSecondStartHasItsOwnDeadline(int seconds) {
        attach(b.entry(4, MatchOption.PUT).threshold(1));
        Outcomes second = new Outcomes();
        b.paused = true;
        a.transfer(B, 4).put(startingAgain(Duration.ofSeconds(seconds), second));
        advance(Duration.ofSeconds(3));
        b.paused = false;

        advance(Duration.ofSeconds(seconds).minusNanos(1));
        assertThat(second.heard).isEmpty();
        advance(Duration.ofNanos(1));
        second.assertEnded("TIMED_OUT at RESPONSE");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 30})
    void theLastReleaseLeavesNoTimer(int seconds) {
        attach(b.entry(4, MatchOption.PUT, MatchOption.REMOTE_OFFSET));
        Outcomes second = new Outcomes();
        a.transfer(B, 4).put(startingAgain(Duration.ofSeconds(seconds), second));
        settle();

        second.assertEnded("moved 4");
        assertThat(Duration.ofNanos(a.loop.planSleep())).isGreaterThan(Duration.ofMinutes(1));
    }

    private static Outcomes startingAgain(Duration timeout, Outcomes next) {
        return new Outcomes() {
            @Override
            public void onRelease(Transfer transfer) {
                transfer.timeout(timeout).put(next);
            }
        };
    }
}
