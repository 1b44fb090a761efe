package io.jlnet.test.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.Rpc;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Transfer;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import io.jlnet.test.contract.Bytes;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** 64 threads on one node. */
class ConcurrentCallersTest {
    private static final int THREADS = 64;
    private static final int LENGTH = 8192;

    @ParameterizedTest
    @EnumSource(names = {"TCP", "VERBS"})
    void everyCallRunsOnceAndGetsItsOwnAnswer(TestTransport transport) throws Exception {
        int rounds = 15;
        try (TestTransport.Site site = transport.open()) {
            Node server = site.start(Progress.THREAD);
            Node client = site.start(Progress.THREAD);
            Queue<Integer> executed = new ConcurrentLinkedQueue<>();
            Service service = Service.named("pattern").with(0, request -> {
                int seed = request.body().getInt(0);
                executed.add(seed);
                request.push(0, server.buffers().wrap(ByteBuffer.wrap(Bytes.pattern(LENGTH, seed))))
                        .join();
                request.reply(request.body());
            });
            RpcServer serving = Rpc.serve(server, service);
            RpcClient rpc = Rpc.client(client);
            inEveryThread(thread -> () -> {
                for (int seed = thread * rounds; seed < (thread + 1) * rounds; seed++) {
                    try (Buffer sink = client.buffers().allocate(LENGTH)) {
                        Call call = rpc.newCall(server.nids().get(0), "pattern")
                                .body(ByteBuffer.allocate(4).putInt(0, seed))
                                .sink(sink);
                        assertThat(call.send().get().getInt()).isEqualTo(seed);
                        Bytes.assertHolds(sink, Bytes.pattern(LENGTH, seed));
                    }
                }
                return true;
            });
            rpc.close();
            serving.close();
            assertThat(executed.stream().sorted().toList())
                    .isEqualTo(IntStream.range(0, THREADS * rounds).boxed().toList());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"TCP", "VERBS"})
    void aCloseInTheirMidstGivesEachOperationAnOutcomeAndARelease(TestTransport transport) throws Exception {
        try (TestTransport.Site site = transport.open()) {
            Node server = site.start(Progress.THREAD);
            Node client = site.start(Progress.THREAD);
            Nid peer = server.nids().get(0);
            server.newMatchEntry().portal(9).options(MatchOption.PUT).attach(event -> {});
            Rpc.serve(server, Service.named("empty").withInline(0, (request, reply) -> {}));
            RpcClient rpc = Rpc.client(client);
            CountDownLatch flowing = new CountDownLatch(THREADS);
            inEveryThread(thread -> () -> {
                Transfer put = client.newTransfer().to(peer).portal(9);
                Call call = rpc.newCall(peer, "empty");
                put.put().get();
                call.send().get();
                flowing.countDown();
                flowing.await();
                return assertThatThrownBy(() -> {
                            for (int i = 0; i < 1_000_000; i++) {
                                if (thread < 2 && i == 3) {
                                    client.close();
                                }
                                settle(put.put(), put.whenReleased());
                                settle(call.send(), call.whenReleased());
                                settle(client.ping(peer, Duration.ofMinutes(1)), client.whenReady());
                            }
                        })
                        .isInstanceOf(ClosedException.class);
            });
            assertThat(client.counters().active()).isZero();
        }
    }

    private static void settle(Future<?> outcome, Future<?> release) throws Exception {
        try {
            outcome.get(30, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            assertThat(((LnetException) e.getCause()).reason()).isEqualTo(Reason.SHUT_DOWN);
        }
        release.get(30, TimeUnit.SECONDS);
    }

    private static void inEveryThread(IntFunction<Callable<Object>> work) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            for (Future<Object> each :
                    threads.invokeAll(IntStream.range(0, THREADS).mapToObj(work).toList())) {
                each.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }
}
