package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One outcome and one release on every path. {@link Rig} checks both for each send. */
class LifecycleTest extends Rig {
    private RpcServer server;

    @BeforeEach
    void start() {
        server = serve(holding());
        run(call(ECHO));
    }

    @Test
    void aCallCancelledBeforeItLeftCanBeSentAgainFromItsRelease() {
        Call call = call(ECHO).source(wrap(clientNode, new byte[1]));
        Outcome second = newOutcome();
        Outcome first = send(call);
        first.afterRelease = () -> call.send(second);
        call.cancel();
        await(first).neverRan(Reason.CANCELLED);
        await(second).replied("");
    }

    @Test
    void aCancelAfterTheOutcomeDoesNotTouchTheNextSend() {
        Call call = call(ECHO);
        call.cancel();
        run(call).replied("");
        call.cancel();
        run(call).replied("");
    }

    @Test
    void aSendThatFailsAtOnceIsNotReportedInsideTheListenerThatMadeIt() throws LnetException {
        Outcome inner = newOutcome();
        List<String> heardInside = new ArrayList<>();
        Outcome outer = send(call(ECHO));
        Call nowhere = client.newCall(Nid.parse("192.0.2.1@tcp5"), NAME);
        outer.afterOutcome = () -> {
            nowhere.send(inner);
            nowhere.cancel();
            heardInside.addAll(inner.events);
        };
        await(inner).neverRan(Reason.NO_ROUTE);
        assertThat(heardInside).isEmpty();
    }

    @Test
    void aListenerThatThrowsStillGetsItsRelease() {
        Outcome outcome = send(call(ECHO));
        outcome.afterOutcome = client::close;
        await(outcome).replied("");
        run(call(ECHO)).replied("");
        expectedLoopExceptions = 1;
    }

    @Test
    void closingTheClientReturnsAfterEveryOutcome() {
        Outcome running = send(call(HOLD).sink(wrap(clientNode, new byte[1])));
        Request request = next();
        Outcome fresh = send(call(HOLD));
        client.close(Duration.ZERO);
        running.mayHaveRun(Reason.SHUT_DOWN);
        assertThat(fresh.failure.reason()).isEqualTo(Reason.SHUT_DOWN);
        until(request::isCancelled);
        client.close();
    }

    @Test
    void closingTheClientsNodeEndsItsCalls() {
        Outcome outcome = send(call(HOLD).sink(wrap(clientNode, new byte[1])));
        next();
        close(clientNode);
        outcome.mayHaveRun(Reason.SHUT_DOWN);
        client.close();
    }

    @Test
    void closingTheServerFailsWhatOutlastsTheDrain() {
        Outcome outcome = send(call(HOLD).source(wrap(clientNode, new byte[1])));
        Request request = next();
        server.close(SHORT);
        await(outcome).mayHaveRun(Reason.SHUT_DOWN);
        assertThat(request.isCancelled()).isTrue();
        assertThat(failureOf(request.pull(0, wrap(serverNode, new byte[1]))).reason())
                .isEqualTo(Reason.SHUT_DOWN);
        server.close();
    }

    @Test
    void closingTheServersNodeEndsItsCalls() {
        Outcome outcome = send(call(HOLD));
        Request request = next();
        close(serverNode);
        assertThat(request.isCancelled()).isTrue();
        request.reply();
        await(outcome).mayHaveRun(Reason.NOT_LISTENING);
        server.close();
    }

    @Test
    void aFullQueueIsAResultThatCanBeWaitedOn() {
        Call first = call(HOLD);
        send(first);
        for (int i = 1; i < 1 << 14; i++) {
            send(call(HOLD));
        }
        Call extra = call(ECHO);
        assertThat(extra.send(new Outcome())).isFalse();
        assertThatThrownBy(extra.send()::join).cause().extracting("reason").isEqualTo(Reason.QUEUE_FULL);
        CompletableFuture<Void> ready = client.whenReady();
        assertThat(ready).isNotDone();
        first.cancel();
        until(ready::isDone);
        send(extra);
    }

    @Test
    void aFutureThatEndsEarlyCancelsTheCall() {
        CompletableFuture<ByteBuffer> timed = call(HOLD).send();
        Request request = next();
        var unused = timed.orTimeout(1, TimeUnit.MILLISECONDS);
        CompletableFuture<ByteBuffer> completed = call(HOLD).send();
        Request other = next();
        completed.complete(text(""));
        until(() -> timed.isDone() && !step());
        long start = System.nanoTime();
        until(() -> request.isCancelled() && other.isCancelled());
        assertThat(System.nanoTime() - start).as("well before the deadline").isLessThan(10_000_000_000L);
    }

    @Test
    void aCallWithNoBulkCanBeSentAgainAsSoonAsItsFutureHasFailed() {
        Call call = call(9).body(text("again"));
        CompletableFuture<ByteBuffer> retried =
                call.send().exceptionallyCompose(failure -> call.operation(ECHO).send());
        until(retried::isDone);
        assertThat(retried.join()).isEqualTo(text("again"));

        CompletableFuture<ByteBuffer> first = call.operation(HOLD).send();
        Request abandoned = next();
        CompletableFuture<ByteBuffer> second = first.exceptionallyCompose(failure -> call.send());
        first.completeExceptionally(new TimeoutException());
        Request request = next();
        settle();
        assertThat(List.of(abandoned.isCancelled(), request.isCancelled())).containsExactly(true, false);
        assertThatThrownBy(() -> call.operation(ECHO)).isExactlyInstanceOf(IllegalStateException.class);
        request.reply(request.body());
        until(second::isDone);
        assertThat(second.join()).isEqualTo(text("again"));
    }

    @Test
    void aCallWithBulkIsNotFreeUntilItsRelease() {
        Call call = call(HOLD).sink(wrap(clientNode, new byte[1]));
        call.send().cancel(false);
        assertThatThrownBy(() -> call.operation(ECHO)).isExactlyInstanceOf(IllegalStateException.class);
        until(call.whenReleased()::isDone);
        run(call.operation(ECHO)).replied("");
    }

    @Test
    void cancellingTheFutureCancelsTheCall() {
        Call call = call(HOLD);
        CompletableFuture<ByteBuffer> future = call.send();
        Request request = next();
        future.cancel(false);
        until(() -> request.isCancelled() && call.whenReleased().isDone());
        assertThat(future).isCancelled();
    }
}
