package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.Rpc;
import io.jlnet.TestNetwork;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Nodes, handlers and callers on threads of their own. */
class ThreadsTest {
    private final TestNetwork network = new TestNetwork(1);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Semaphore entered = new Semaphore(0);
    private final Semaphore gate = new Semaphore(0);
    private final AtomicInteger echoes = new AtomicInteger();
    private Node serverNode;
    private Node clientNode;
    private RpcServer server;
    private RpcClient client;

    @BeforeEach
    void start() throws LnetException {
        serverNode = network.node(Rig.SERVER.toString()).start();
        clientNode = network.node(Rig.CLIENT.toString()).start();
        server = Rpc.serve(
                serverNode,
                Service.named(Rig.NAME)
                        .with(Rig.HOLD, request -> {
                            entered.release();
                            gate.acquire();
                            request.reply(Rig.text("late"));
                        })
                        .with(Rig.ECHO, request -> {
                            echoes.incrementAndGet();
                            request.reply(request.body());
                        }));
        client = Rpc.client(clientNode);
    }

    @AfterEach
    void stop() {
        gate.release();
        threads.shutdown();
        clientNode.close();
        serverNode.close();
        assertThat(clientNode.counters().exceptions() + serverNode.counters().exceptions())
                .isZero();
    }

    private Call call(int operation) {
        return client.newCall(Rig.SERVER, Rig.NAME).operation(operation);
    }

    private static LnetException failureOf(CompletableFuture<ByteBuffer> future) {
        return future.handle((reply, failure) -> (LnetException) failure).join();
    }

    @Test
    void aBlockedHandlerHoldsUpNoOtherAndFinishesInTheServersDrain() throws Exception {
        CompletableFuture<ByteBuffer> slow = call(Rig.HOLD).send();
        entered.acquire();
        assertThat(failureOf(call(Rig.ECHO).send())).isNull();
        Future<?> closing = threads.submit(() -> server.close(Duration.ofMinutes(10)));
        LnetException refusal = null;
        for (int i = 0; i < 1_000_000 && refusal == null; i++) {
            refusal = failureOf(call(Rig.ECHO).send());
        }
        assertThat(refusal)
                .extracting(LnetException::reason, LnetException::mayHaveArrived)
                .containsExactly(Reason.CLOSING, false);
        assertThat(closing).isNotDone();
        gate.release();
        assertThat(slow.get()).isEqualTo(Rig.text("late"));
        closing.get();
    }

    @Test
    void theClientsDrainLetsACallFinish() throws Exception {
        CompletableFuture<ByteBuffer> slow = call(Rig.HOLD).send();
        entered.acquire();
        Future<?> closing = threads.submit(() -> client.close(Duration.ofMinutes(10)));
        assertThatThrownBy(() -> closing.get(50, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        gate.release();
        assertThat(slow.get()).isEqualTo(Rig.text("late"));
        closing.get();
    }

    @Test
    void callersThatCancelAndRaceTheNodesCloseAllGetTheirEnding() throws Exception {
        CountDownLatch underWay = new CountDownLatch(2000);
        AtomicInteger mayHaveRun = new AtomicInteger();
        List<Future<?>> callers = new ArrayList<>();
        for (int seed = 0; seed < 8; seed++) {
            Random random = new Random(seed);
            Call call = call(Rig.ECHO).sink(Rig.wrap(clientNode, new byte[1]));
            callers.add(threads.submit(() -> {
                for (int i = 0; i < 1_000_000; i++) {
                    ByteBuffer body = Rig.text("" + random.nextLong());
                    CompletableFuture<ByteBuffer> reply;
                    try {
                        reply = call.body(body).send();
                    } catch (ClosedException e) {
                        return;
                    }
                    if (random.nextInt(4) == 0) {
                        call.cancel();
                    }
                    LnetException failure = failureOf(reply);
                    if (failure == null) {
                        assertThat(reply.join()).isEqualTo(body);
                    } else {
                        assertThat(failure.reason()).isIn(Reason.CANCELLED, Reason.SHUT_DOWN);
                    }
                    mayHaveRun.addAndGet(failure == null || failure.mayHaveArrived() ? 1 : 0);
                    call.whenReleased().join();
                    underWay.countDown();
                }
            }));
        }
        underWay.await();
        clientNode.close();
        for (Future<?> caller : callers) {
            caller.get();
        }
        assertThat(echoes.get()).isBetween(1, mayHaveRun.get());
    }
}
