package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.Rpc;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

class ErrorsTest extends Rig {
    /** Its last eighth is the time that BUSY has to arrive in. */
    private static final Duration WAIT = Duration.ofSeconds(2);

    @Test
    void bodiesOfEverySizeComeBack() {
        serve(holding());
        Call call = call(ECHO);
        for (int length : new int[] {0, 1, 184, 185, Rpc.MAX_BODY, 3}) {
            run(call.body(text("x".repeat(length)))).replied("x".repeat(length));
        }
    }

    @Test
    void aNodeCanCallItself() {
        serve(holding());
        run(Rpc.client(serverNode).newCall(SERVER, NAME).operation(ECHO).body(text("me")))
                .replied("me");
    }

    @Test
    void whatIsMissingIsNamed() {
        serve(holding());
        assertThat(run(call(9)).neverRan(Reason.NO_SUCH_OPERATION)).hasMessageContaining("operation 9");
        assertThat(run(client.newCall(SERVER, "other")).neverRan(Reason.NO_SUCH_SERVICE))
                .hasMessageContaining("'other'");
        run(client.newCall(Nid.parse("192.0.2.9@tcp"), NAME)).neverRan(Reason.NOT_LISTENING);
        run(client.newCall(Nid.parse("192.0.2.1@tcp5"), NAME)).neverRan(Reason.NO_ROUTE);
    }

    @Test
    void aNodeWithNoServiceRefusesAtOnce() {
        run(call(ECHO)).neverRan(Reason.NO_SUCH_SERVICE);
    }

    @Test
    void aServicesOwnErrorKeepsItsCodeAndText() {
        serve(holding()
                .with(2, request -> {
                    throw new CompletionException(new ServiceException(-28, "é".repeat(2000)));
                })
                .withInline(3, (request, reply) -> {
                    throw new ServiceException(-28, "é".repeat(1000));
                })
                .with(4, request -> request.fail(new ServiceException(-28, "é".repeat(1000)))));
        for (int operation = 2; operation <= 4; operation++) {
            assertThat(run(call(operation)).mayHaveRun(Reason.SERVICE_ERROR))
                    .hasMessage("é".repeat(1000))
                    .isInstanceOfSatisfying(
                            ServiceException.class,
                            error -> assertThat(error.code()).isEqualTo(-28));
        }
    }

    @Test
    void aHandlerThatThrowsFailsItsCallTellsNoDetailAndKeepsNoQuota() {
        serve(holding()
                .withQuotas(1, 1)
                .with(2, request -> {
                    throw new AssertionError("broken");
                })
                .withInline(3, (request, reply) -> reply.put(new byte[Rpc.MAX_BODY + 1]))
                .withInline(4, (request, reply) -> ErrorsTest.<RuntimeException>smuggle(new IOException("disk")))
                .with(5, request -> {
                    throw new LnetException(Reason.BAD_CHECKSUM, "secret");
                }));
        for (int i = 0; i < 2; i++) {
            assertThat(run(call(2)).mayHaveRun(Reason.HANDLER_FAILED))
                    .hasMessageNotContainingAny("broken", "Assertion");
        }
        assertThat(run(call(3)).mayHaveRun(Reason.HANDLER_FAILED)).hasMessageNotContaining("BufferOverflow");
        assertThat(run(call(4)).mayHaveRun(Reason.HANDLER_FAILED))
                .hasMessageNotContaining("disk")
                .hasMessageContaining("log");
        assertThat(run(call(5)).mayHaveRun(Reason.BAD_CHECKSUM)).hasMessageNotContaining("secret");
    }

    /** As other languages on the JVM can. */
    @SuppressWarnings("unchecked")
    private static <T extends Exception> void smuggle(Exception checked) throws T {
        throw (T) checked;
    }

    @Test
    void aHandlerThatNeverAnswersEndsAtTheDeadlineEvenIfNoCancelArrives() {
        serve(holding().withQuotas(1, 1));
        run(call(ECHO));
        Outcome outcome = send(call(HOLD).timeout(Duration.ofMillis(300)));
        Request request = next();
        assertThat(request.peer()).isEqualTo(CLIENT);
        assertThat(request.timeLeft()).isLessThanOrEqualTo(Duration.ofMillis(300));
        network.partition(CLIENT, SERVER);
        await(outcome).mayHaveRun(Reason.TIMED_OUT);
        until(request::isCancelled);
        request.reply();
        network.heal();
        outcome = send(call(HOLD));
        next().reply();
        await(outcome).replied("");
    }

    @Test
    void quotasHoldForEachPeerAndInAllAndComeBack() throws LnetException {
        serve(holding().withQuotas(3, 2));
        Call cancelled = call(HOLD);
        send(cancelled);
        send(call(HOLD));
        settle();
        run(call(HOLD).timeout(WAIT)).neverRan(Reason.BUSY);
        RpcClient other = Rpc.client(node(Nid.parse("192.0.2.3@tcp")));
        send(other.newCall(SERVER, NAME));
        settle();
        send(other.newCall(SERVER, NAME));
        run(call(ECHO)).replied("");
        settle();
        assertThat(held).hasSize(3);
        cancelled.cancel();
        settle();
        assertThat(held).extracting(Request::isCancelled).containsExactly(true, false, false, false);
    }

    @Test
    void aHandlerThatIsStuckKeepsItsPlaceUntilItEnds() {
        List<Runnable> queued = new ArrayList<>();
        serve(holding().withQuotas(1, 1).withExecutor(queued::add));
        Call call = call(HOLD);
        Outcome outcome = send(call);
        settle();
        call.cancel();
        await(outcome);
        send(call);
        settle();
        assertThat(queued).hasSize(1);
        queued.remove(0).run();
        settle();
        assertThat(queued).hasSize(1);
        assertThat(held).isEmpty();
    }

    @Test
    void anExecutorThatThrowsMeansBusyEvenIfItKeptTheTask() {
        List<Runnable> queued = new ArrayList<>();
        serve(holding().withQuotas(1, 1).withExecutor(task -> {
            queued.add(task);
            throw queued.size() == 1 ? new RejectedExecutionException() : new IllegalStateException();
        }));
        for (int i = 0; i < 3; i++) {
            run(call(HOLD)).neverRan(Reason.BUSY);
        }
        assertThat(queued).hasSize(3).allSatisfy(Runnable::run);
        assertThat(held).isEmpty();
    }

    @Test
    void aRestartBetweenCallsIsUnseenAndOneDuringACallIsAnUnknownOutcome() throws LnetException {
        serve(holding());
        run(call(ECHO)).replied("");
        restart();
        Outcome outcome = send(call(HOLD));
        next();
        restart();
        await(outcome).mayHaveRun(Reason.OUTCOME_UNKNOWN);
        assertThat(held).isEmpty();
    }

    private void restart() throws LnetException {
        network.partition(CLIENT, SERVER);
        close(serverNode);
        serverNode = node(SERVER);
        serve(holding());
        network.heal();
    }

    @Test
    void aLostReplyThatWasEvictedIsAnUnknownOutcome() {
        serve(holding().withReplyCacheBytes(0));
        Outcome outcome = send(call(HOLD));
        Request request = next();
        network.drop(1);
        request.reply();
        settle();
        network.heal();
        await(outcome).mayHaveRun(Reason.OUTCOME_UNKNOWN);
        assertThat(held).isEmpty();
    }
}
