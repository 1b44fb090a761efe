package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.jlnet.Rpc;
import io.jlnet.TestNetwork;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@link Call#call}. */
class BlockingCallTest {
    private static final int ECHO = 0;
    private static final int FAIL = 1;
    private static final int INTERRUPT = 2;

    private final ExecutorService oneThread = Executors.newSingleThreadExecutor();
    private final CompletableFuture<Request> held = new CompletableFuture<>();
    private Node serverNode;
    private Node clientNode;
    private RpcServer server;
    private Call call;

    private void start(Progress progress) throws LnetException {
        TestNetwork network = new TestNetwork(1);
        Thread caller = Thread.currentThread();
        serverNode = network.node(Rig.SERVER.toString()).start();
        clientNode = network.node(Rig.CLIENT.toString())
                .progress(progress)
                .executor(oneThread)
                .start();
        server = Rpc.serve(
                serverNode,
                Service.named(Rig.NAME)
                        .withInline(ECHO, (request, reply) -> reply.put(request))
                        .with(FAIL, request -> request.fail(new ServiceException(5, "no")))
                        .with(INTERRUPT, request -> {
                            held.complete(request);
                            caller.interrupt();
                        }));
        call = Rpc.client(clientNode).newCall(Rig.SERVER, Rig.NAME).body(Rig.text("hello"));
    }

    @AfterEach
    void stop() {
        Thread.interrupted();
        server.close(Duration.ZERO);
        clientNode.close();
        serverNode.close();
        oneThread.shutdown();
    }

    @Test
    void itThrowsTheFailureItselfWithTheCallersStack() throws LnetException {
        start(Progress.THREAD);
        ServiceException error = catchThrowableOfType(ServiceException.class, call.operation(FAIL)::call);
        LnetException failure = catchThrowableOfType(LnetException.class, call.operation(9)::call);
        assertThat(error)
                .extracting(ServiceException::code, Throwable::getMessage, LnetException::mayHaveArrived)
                .containsExactly(5, "no", true);
        assertThat(failure)
                .extracting(LnetException::reason, LnetException::peer, LnetException::mayHaveArrived)
                .containsExactly(Reason.NO_SUCH_OPERATION, Rig.SERVER, false);
        assertThat(error).hasStackTraceContaining("itThrowsTheFailureItself");
        assertThat(failure).hasStackTraceContaining("itThrowsTheFailureItself");
    }

    @ParameterizedTest
    @EnumSource(names = {"THREAD", "CALLER"})
    void anInterruptCancelsItAndHandsTheBufferBack(Progress progress) throws Exception {
        start(progress);
        try (Buffer sink = clientNode.buffers().allocate(4096)) {
            LnetException failure = catchThrowableOfType(
                    LnetException.class, call.operation(INTERRUPT).sink(sink)::call);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(failure.reason()).isEqualTo(Reason.CANCELLED);
            assertThat(failure.mayHaveArrived()).isTrue();
            assertThat(call.whenReleased()).isDone();
            assertThat(call.operation(ECHO).call()).isEqualTo(Rig.text("hello"));
            held.join().whenCancelled().join();
        }
    }

    @Test
    void anInterruptedThreadSendsNothing() throws LnetException {
        start(Progress.THREAD);
        Thread.currentThread().interrupt();
        LnetException failure = catchThrowableOfType(LnetException.class, call::call);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure.reason()).isEqualTo(Reason.CANCELLED);
        assertThatThrownBy(call::whenReleased).hasMessageContaining("never sent");
    }

    @Test
    void itRefusesTheLoopBeforeItSends() throws LnetException {
        start(Progress.THREAD);
        CompletableFuture<Throwable> thrown = new CompletableFuture<>();
        clientNode.loop().execute(() -> thrown.complete(catchThrowable(call::call)));
        assertThat(thrown.join()).isInstanceOf(IllegalStateException.class).hasMessageContaining("loop");
        assertThatThrownBy(call::whenReleased).hasMessageContaining("never sent");
    }

    @Test
    void itWorksOnTheOnlyThreadOfTheNodesExecutor() throws Exception {
        start(Progress.THREAD);
        assertThat(oneThread.submit(call::call).get()).isEqualTo(Rig.text("hello"));
    }
}
