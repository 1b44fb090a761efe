package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.Rpc;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Interceptors on both sides. */
class InterceptorTest extends Rig {
    private static final ServerInterceptor TOKEN = call -> {
        if (!call.metadata().containsKey("token")) {
            throw new ServiceException(13, "no token");
        }
    };

    private final List<String> seen = new CopyOnWriteArrayList<>();
    private final ServerInterceptor watch = call -> call.onOutcome(this::note);

    private void note(LnetException failure) {
        seen.add(failure == null ? "ok" : failure.reason().name());
    }

    private void intercept(ClientInterceptor first, ClientInterceptor second) {
        client = Rpc.client(
                clientNode, ClientOptions.defaults().withInterceptor(first).withInterceptor(second));
    }

    @Test
    void aServersIsToldWhatTheCallerIsWhenParkingEndsACall() throws LnetException {
        serve(holding().withInterceptor(watch));
        Outcome outcome = send(call(HOLD));
        next().park();
        settle();
        close(serverNode);
        await(outcome);
        assertThat(seen).containsExactly("CALL_AGAIN");
    }

    @Test
    void aClientsSeesEachSendOnceAndItsMetadataIsForThatSendOnly() {
        serve(holding());
        List<OutgoingCall> calls = new ArrayList<>();
        intercept(calls::add, call -> {
            assertThat(clientNode.loop().isCurrent()).isFalse();
            call.metadata("send" + calls.size(), "");
            call.metadata("token", "default");
            call.onOutcome(this::note);
        });
        Call call = call(HOLD).metadata("token", "own");
        Outcome outcome = send(call);
        outcome.afterOutcome = () -> seen.add("caller");
        next().reply();
        await(outcome);
        outcome = send(call);
        assertThat(next().metadata()).isEqualTo(Map.of("token", "own", "send2", ""));
        call.cancel();
        await(outcome);

        assertThat(seen).containsExactly("ok", "caller", "CANCELLED");
        assertThat(calls)
                .hasSize(2)
                .allMatch(each -> each.server().equals(SERVER) && each.service().equals(NAME))
                .allMatch(each -> each.operation() == HOLD);
        assertThatThrownBy(() -> calls.get(0).metadata("late", "")).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aClientsThatThrowsStopsTheSendAndLeavesTheCallUsable() {
        serve(holding());
        intercept(
                call -> call.onOutcome(this::note), call -> call.metadata("k", "v".repeat(seen.isEmpty() ? 9000 : 1)));
        Call call = call(ECHO);
        assertThatThrownBy(call::send).isInstanceOf(IllegalArgumentException.class);
        run(call).replied("");
        assertThat(seen).containsExactly("CANCELLED", "ok");
        assertThat(echoes).hasValue(1);
    }

    @Test
    void anOutcomeListenerThatThrowsHarmsNothing() {
        Consumer<LnetException> broken = failure -> {
            throw new IllegalStateException("broken");
        };
        serve(holding().withInterceptor(watch).withInterceptor(call -> call.onOutcome(broken)));
        intercept(call -> call.onOutcome(this::note), call -> call.onOutcome(broken));
        run(call(ECHO)).replied("");
        assertThat(seen).containsExactly("ok", "ok");
    }

    @ParameterizedTest
    @ValueSource(ints = {HOLD, ECHO})
    void aRefusalKeepsAnyHandlerFromRunningAndTakesNoQuota(int operation) {
        serve(holding()
                .withQuotas(1, 1)
                .withInterceptor(watch)
                .withInterceptor(TOKEN)
                .withInterceptor(call -> seen.add(call.peer() + " " + call.service() + " " + call.operation())));
        assertThat(run(call(operation)).neverRan(Reason.SERVICE_ERROR))
                .hasMessage("no token")
                .isInstanceOfSatisfying(
                        ServiceException.class, e -> assertThat(e.code()).isEqualTo(13));
        Outcome running = send(call(HOLD).metadata("token", ""));
        Request request = next();
        run(call(operation)).neverRan(Reason.SERVICE_ERROR);
        request.reply();
        await(running).replied("");

        assertThat(held).isEmpty();
        assertThat(echoes).hasValue(0);
        assertThat(seen).containsExactly("SERVICE_ERROR", CLIENT + " store 0", "SERVICE_ERROR", "ok");
    }

    @ParameterizedTest
    @ValueSource(ints = {HOLD, ECHO})
    void aLargeBodyDoesNotMoveForARefusedCallerAndIsInterceptedOnce(int operation) {
        serve(Service.named(NAME)
                .withExecutor(Runnable::run)
                .with(HOLD, Request::reply)
                .withInline(ECHO, (request, reply) -> {})
                .withInterceptor(watch)
                .withInterceptor(TOKEN)
                .withInterceptor(scope("a")));
        Call call = call(operation).body(ByteBuffer.allocate(1 << 20)).source(wrap(clientNode, new byte[1 << 20]));
        run(call).neverRan(Reason.SERVICE_ERROR);
        assertThat(serverNode.counters().receivedBytes()).isLessThan(Rpc.MAX_BODY);
        run(call.metadata("token", "")).replied("");
        assertThat(seen)
                .containsExactly(
                        "SERVICE_ERROR", "a on " + Thread.currentThread().getName(), "/a", "ok");
    }

    @Test
    void aServersLearnsHowAParkedCallEnds() {
        serve(holding().withInterceptor(watch));
        Outcome answered = send(call(HOLD));
        Request first = next();
        Call cancelled = call(HOLD);
        send(cancelled);
        first.park();
        next().park();
        settle();
        first.reply();
        await(answered).replied("");
        cancelled.cancel();
        until(() -> seen.size() == 2);
        assertThat(seen).containsExactly("ok", "CANCELLED");
    }

    @Test
    void aServersThatFailsKeepsTheHandlerFromRunning() {
        serve(holding().withInterceptor(call -> {
            throw new IllegalStateException("secret");
        }));
        assertThat(run(call(ECHO)).mayHaveRun(Reason.HANDLER_FAILED)).hasMessageNotContaining("secret");
        assertThat(echoes).hasValue(0);
    }

    @Test
    void anOldClientGetsARefusalThatItCanReadAndAResendIsNotIntercepted() {
        serve(holding().withInterceptor(watch).withInterceptor(TOKEN));
        client.close(Duration.ZERO);
        ScriptedPeer old = new ScriptedPeer(clientNode, RpcHeader.REPLY_PORTAL);
        RpcHeader request = new RpcHeader().reset(RpcHeader.REQUEST, 5, 0, 1);
        for (int copy = 1; copy <= 3; copy++) {
            old.toServer(ScriptedPeer.encode(request, ""), RpcHeader.returnAddress(1, 1, copy > 1));
            int sent = copy;
            until(() -> old.inbox.size() == sent);
            request.incarnation = old.inbox.get(0).frame().incarnation;
        }
        assertThat(old.inbox.subList(1, 3))
                .allMatch(reply -> reply.frame().status == ReplyStatus.SERVICE_ERROR)
                .allMatch(reply -> reply.body().equals("no token"));
        assertThat(seen).containsExactly("SERVICE_ERROR");
    }

    private ServerInterceptor scope(String name) {
        return call -> call.aroundHandler(() -> {
            if (call.metadata().containsKey(name)) {
                throw new ServiceException(1, name);
            }
            seen.add(name + " on " + Thread.currentThread().getName());
            return () -> seen.add("/" + name);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void scopesNestAroundTheHandlerOnItsThread(boolean inline) {
        Service service = Service.named(NAME).withInterceptor(scope("a")).withInterceptor(scope("b"));
        serve(
                inline
                        ? service.withInline(0, (request, reply) -> seen.add("handler"))
                        : service.with(0, request -> {
                            seen.add("handler");
                            request.reply();
                        }));
        String on = " on " + (inline ? Thread.currentThread().getName() : "jlnet-handler");
        run(call(0)).replied("");
        until(() -> seen.contains("/a"));
        assertThat(run(call(0).metadata("b", "")).failure).hasMessage("b");
        assertThat(seen).containsExactly("a" + on, "b" + on, "handler", "/b", "/a", "a" + on, "/a");
    }

    @Test
    void aServersLearnsEachWayThatACallEndsAfterItsHandlerHasReturned() {
        RpcServer server = serve(holding().withQuotas(1, 1).withInterceptor(watch));
        Outcome outcome = send(call(HOLD));
        Request request = next();
        assertThat(seen).isEmpty();
        request.reply(ByteBuffer.allocate(1));
        await(outcome);

        outcome = send(call(HOLD));
        next().fail(new ServiceException(2, "late"));
        assertThat(await(outcome).failure).hasMessage("late");

        Call cancelled = call(HOLD);
        send(cancelled);
        request = next();
        cancelled.cancel();
        until(request::isCancelled);
        request.reply();

        send(call(HOLD));
        next();
        send(call(HOLD));
        settle();
        server.close(Duration.ZERO);
        assertThat(seen).containsExactly("ok", "SERVICE_ERROR", "CANCELLED", "CLOSING", "SHUT_DOWN");
    }

    @Test
    void aServersLearnsOfTheDeadline() {
        serve(holding().withInterceptor(watch));
        client.close(Duration.ZERO);
        ScriptedPeer peer = new ScriptedPeer(clientNode, RpcHeader.REPLY_PORTAL);
        RpcHeader request = new RpcHeader().reset(RpcHeader.REQUEST, 5, 0, 1);
        request.microsLeft = 1000;
        peer.toServer(ScriptedPeer.encode(request, ""), RpcHeader.returnAddress(1, 1, false));
        until(() -> !peer.inbox.isEmpty());
        request.incarnation = peer.inbox.get(0).frame().incarnation;
        peer.toServer(ScriptedPeer.encode(request, ""), RpcHeader.returnAddress(1, 1, true));
        until(() -> !seen.isEmpty());
        assertThat(seen).containsExactly("TIMED_OUT");
    }
}
