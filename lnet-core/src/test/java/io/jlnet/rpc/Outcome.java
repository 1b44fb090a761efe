package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** What the listener of one send heard. */
final class Outcome implements CallListener {
    final List<String> events = new ArrayList<>();
    String reply;
    LnetException failure;
    Runnable afterOutcome = () -> {};
    Runnable afterRelease = () -> {};

    @Override
    public void onReply(Call call, ByteBuffer body) {
        events.add("outcome");
        reply = StandardCharsets.UTF_8.decode(body).toString();
        afterOutcome.run();
    }

    @Override
    public void onFailure(Call call, LnetException why) {
        events.add("outcome");
        failure = why;
        afterOutcome.run();
    }

    @Override
    public void onRelease(Call call) {
        events.add("release");
        afterRelease.run();
    }

    void replied(String expected) {
        assertThat(failure).isNull();
        assertThat(reply).isEqualTo(expected);
    }

    LnetException neverRan(Reason reason) {
        return failed(reason, false);
    }

    LnetException mayHaveRun(Reason reason) {
        return failed(reason, true);
    }

    private LnetException failed(Reason reason, boolean mayHaveArrived) {
        assertThat(failure).isNotNull();
        assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(reason);
        assertThat(failure.mayHaveArrived()).as("may have arrived").isEqualTo(mayHaveArrived);
        assertThat(failure.peer()).isNotNull();
        return failure;
    }
}
