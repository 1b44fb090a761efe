package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class MisuseTest extends Rig {
    private static void refused(Class<? extends RuntimeException> type, String words, ThrowingCallable misuse) {
        assertThatThrownBy(misuse).isInstanceOf(type).hasMessageContaining(words);
    }

    private static void badState(String words, ThrowingCallable misuse) {
        refused(IllegalStateException.class, words, misuse);
    }

    private static void badArgument(String words, ThrowingCallable misuse) {
        refused(IllegalArgumentException.class, words, misuse);
    }

    @Test
    void aNameIsServedOnceOnANode() {
        RpcServer first = serve(holding());
        badState("'store'", () -> serve(holding()));
        run(call(ECHO)).replied("");
        Rpc.serve(clientNode, holding());
        first.close();
        serve(holding());
        first.close();
        badState("'store'", () -> serve(holding()));
        run(call(ECHO)).replied("");
    }

    @Test
    void badSettingsThrowAtOnce() {
        badArgument("name", () -> Service.named(""));
        badArgument("operation 1", () -> holding().with(ECHO, Request::reply));
        badArgument("0 and 1", () -> holding().withQuotas(0, 1));
        badArgument("-1", () -> holding().withReplyCacheBytes(-1));
        badArgument("wildcard", () -> client.newCall(Nid.ANY, NAME));
        badArgument("positive", () -> call(0).timeout(Duration.ZERO));
        badArgument(
                "read-only",
                () -> call(0).sink(
                                clientNode.buffers().wrap(ByteBuffer.allocate(1).asReadOnlyBuffer())));
        badArgument("node", () -> call(0).source(wrap(serverNode, new byte[1])));
        badState("future", () -> call(0).whenReleased().join());
    }

    @Test
    void aCallUnderWayCannotBeChangedOrSent() {
        serve(holding());
        Call call = call(ECHO);
        Outcome outcome = send(call);
        badState("release", () -> call.operation(2));
        badState("release", () -> call.body(text("")));
        badState("release", () -> call.sink(wrap(clientNode, new byte[1])));
        badState("release", () -> call.send(new Outcome()));
        badState("release", () -> call.send().cancel(false));
        await(outcome).replied("");
    }

    @Test
    void useAfterCloseThrows() throws LnetException {
        Buffer buffer = clientNode.buffers().allocate(8);
        Call call = call(ECHO).source(buffer);
        buffer.close();
        badState("closed", () -> call.send().cancel(false));
        call.source(wrap(clientNode, new byte[0]));
        client.close();
        badState("closed", () -> call.send().cancel(false));
        badState("closed", () -> call(ECHO));
        close(serverNode);
        badState("closed", () -> Rpc.client(serverNode));
        badState("closed", () -> serve(holding()));
    }

    @Test
    void aRequestChecksItsBulkAndIsAnsweredOnce() {
        serve(holding());
        Outcome outcome = send(call(HOLD).sink(wrap(clientNode, new byte[4])));
        Request request = next();
        Buffer four = wrap(serverNode, new byte[4]);
        badArgument("source", () -> request.pull(0, four).join());
        badArgument(
                "read-only",
                () -> request.pull(
                                0,
                                serverNode.buffers().wrap(ByteBuffer.allocate(1).asReadOnlyBuffer()))
                        .join());
        for (long offset : new long[] {-1, 1, Long.MAX_VALUE}) {
            badArgument("offset " + offset, () -> request.push(offset, four).join());
        }
        CompletableFuture<Void> push = request.push(0, four);
        badState("push", request::reply);
        assertThat(failureOf(push)).isNull();
        request.reply();
        badState("answered", request::reply);
        badState("answered", () -> request.fail(new ServiceException(1, "")));
        badState("answered", () -> request.push(0, four).join());
        await(outcome).replied("");
    }

    @Test
    void blockingOnTheLoopFailsThatCallOnly() {
        AtomicReference<RpcServer> server = new AtomicReference<>();
        server.set(serve(holding()
                .with(
                        2,
                        request ->
                                request.pull(0, wrap(serverNode, new byte[1])).join())
                .with(3, request -> server.get().close())));
        for (int operation = 2; operation <= 3; operation++) {
            run(call(operation).source(wrap(clientNode, new byte[1]))).mayHaveRun(Reason.HANDLER_FAILED);
        }
        run(call(ECHO)).replied("");
    }
}
