package io.jlnet.internal.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.NodeBuilder;
import io.jlnet.Rpc;
import io.jlnet.TestNetwork;
import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ThreadFactoryTest {
    private final NodeBuilder builder = new TestNetwork(1).node("10.0.0.1@tcp");
    private final List<Thread> made = new CopyOnWriteArrayList<>();

    private Thread record(Runnable work) {
        Thread thread = new Thread(work);
        made.add(thread);
        return thread;
    }

    /** Returns the threads of the loop, a handler and a future. */
    private static List<Thread> threadsOf(Node node) {
        CompletableFuture<Thread> handler = new CompletableFuture<>();
        RpcServer server = Rpc.serve(node, Service.named("s").with(1, request -> {
            handler.complete(Thread.currentThread());
            request.reply();
        }));
        try (server;
                RpcClient client = Rpc.client(node)) {
            client.newCall(node.nids().get(0), "s").operation(1).send().join();
        }
        return List.of(
                CompletableFuture.supplyAsync(Thread::currentThread, node.loop())
                        .join(),
                handler.join(),
                CompletableFuture.supplyAsync(Thread::currentThread, node.executor())
                        .join());
    }

    @Test
    void makesTheThreadsOfANodeAndItsRpc(@TempDir Path folder) throws Exception {
        try (Node node = builder.threadFactory(this::record)
                .controlSocket(folder.resolve("s"))
                .start()) {
            assertThat(made).containsAll(threadsOf(node)).allMatch(Thread::isDaemon);
            assertThat(made.stream().map(Thread::getName))
                    .contains("jlnet-loop", "jlnet-handler", "jlnet-worker", "jlnet-interfaces", "jlnet-control");
        }
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21, disabledReason = "needs virtual threads")
    void virtualThreadsRunOnlyTheApplicationsCode() throws Exception {
        ThreadFactory virtual = (ThreadFactory) Class.forName("java.lang.Thread$Builder")
                .getMethod("factory")
                .invoke(Thread.class.getMethod("ofVirtual").invoke(null));
        try (Node node = builder.threadFactory(virtual).start()) {
            assertThat(threadsOf(node).stream().map(thread -> thread.toString().startsWith("VirtualThread")))
                    .containsExactly(false, true, true);
        }
    }

    @Test
    void aStartWithoutOneOfItsThreadsSaysSoAndLeavesNothing(@TempDir Path folder) throws Exception {
        builder.controlSocket(folder.resolve("s"));
        builder.threadFactory(this::record).start().close();
        int needed = (int) made.stream()
                .filter(thread -> !thread.getName().equals("jlnet-worker"))
                .count();
        for (int given = 0; given < needed; given++) {
            int most = given;
            made.clear();
            builder.threadFactory(work -> made.size() < most ? record(work) : null);
            assertThatThrownBy(builder::start)
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasMessageStartingWith("the thread factory gave no thread for jlnet-");
            assertThat(made).noneMatch(Thread::isAlive);
            assertThat(folder.resolve("s")).doesNotExist();
        }
    }

    @Test
    void workersThatWaitForEachOtherAllGetAThread() throws Exception {
        Workers workers = new FactoryWorkers(new NodeThreads(this::record));
        CountDownLatch running = new CountDownLatch(20);
        CompletableFuture<Void> end = new CompletableFuture<>();
        for (int i = 0; i < 20; i++) {
            workers.execute(() -> {
                running.countDown();
                end.join();
            });
        }
        running.await();
        end.complete(null);
        workers.close();
        assertThat(made).hasSizeGreaterThanOrEqualTo(20);
    }

    /** Sends them in one step of the loop. */
    private static List<CompletableFuture<ByteBuffer>> burst(Node node, RpcClient client, int calls) {
        return CompletableFuture.supplyAsync(
                        () -> Stream.generate(() -> client.newCall(node.nids().get(0), "s")
                                        .operation(1)
                                        .send())
                                .limit(calls)
                                .toList(),
                        node.loop())
                .join();
    }

    @Test
    @SuppressWarnings("try")
    void handlersThatWaitForEachOtherAllGetAThread() throws Exception {
        CountDownLatch running = new CountDownLatch(8);
        Service service = Service.named("s").with(1, request -> {
            running.countDown();
            running.await();
            request.reply();
        });
        try (Node node = builder.start();
                RpcServer server = Rpc.serve(node, service);
                RpcClient client = Rpc.client(node)) {
            assertThat(burst(node, client, 8)).allMatch(reply -> !reply.join().hasRemaining());
        }
    }

    @Test
    @SuppressWarnings({"try", "FutureReturnValueIgnored"})
    void aHandlerStartsWithoutAnotherPollByTheCaller() throws Exception {
        Semaphore started = new Semaphore(0);
        AtomicBoolean arrived = new AtomicBoolean();
        Service service = Service.named("s")
                .with(1, request -> started.release())
                .withInline(2, (body, reply) -> {
                    arrived.set(true);
                });
        try (Node node = builder.progress(Progress.CALLER).start();
                RpcClient client = Rpc.client(node)) {
            Rpc.serve(node, service);
            for (int open = 0; open < 3; open++) {
                // The inline call shows that the one before it has arrived.
                client.newCall(node.nids().get(0), "s").operation(1).send();
                client.newCall(node.nids().get(0), "s").operation(2).send();
                while (!arrived.getAndSet(false)) {
                    node.loop().poll(Duration.ofMillis(10));
                }
                assertThat(started.tryAcquire(20, TimeUnit.SECONDS)).isTrue();
            }
        }
    }

    @Test
    @SuppressWarnings("try")
    void aHandlersInterruptDoesNotReachTheNext() throws Exception {
        Service service = Service.named("s").with(1, request -> {
            request.reply(ByteBuffer.allocate(Thread.interrupted() ? 1 : 0));
            Thread.currentThread().interrupt();
        });
        try (Node node = builder.start();
                RpcServer server = Rpc.serve(node, service);
                RpcClient client = Rpc.client(node)) {
            assertThat(burst(node, client, 50)).allMatch(reply -> !reply.join().hasRemaining());
        }
    }

    @Test
    @SuppressWarnings("try")
    void callsThatGetNoThreadAreTurnedAwayWhileAHandlerBlocks() throws Exception {
        AtomicInteger threadsLeft = new AtomicInteger(Integer.MAX_VALUE);
        CompletableFuture<Void> end = new CompletableFuture<>();
        CountDownLatch refused = new CountDownLatch(3);
        Service service = Service.named("s").with(1, request -> {
            end.join();
            request.reply();
        });
        builder.executor(Runnable::run)
                .threadFactory(work -> threadsLeft.getAndDecrement() > 0 ? new Thread(work) : null);
        try (Node node = builder.start();
                RpcServer server = Rpc.serve(node, service);
                RpcClient client = Rpc.client(node)) {
            threadsLeft.set(1);
            List<CompletableFuture<Reason>> outcomes = burst(node, client, 4).stream()
                    .map(reply -> reply.handle((body, failure) -> {
                        refused.countDown();
                        return failure == null ? null : ((LnetException) failure).reason();
                    }))
                    .toList();
            refused.await();
            end.complete(null);
            assertThat(outcomes.stream().map(CompletableFuture::join))
                    .containsExactlyInAnyOrder(null, Reason.BUSY, Reason.BUSY, Reason.BUSY);
        }
    }
}
