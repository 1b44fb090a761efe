package io.jlnet.test.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.Rpc;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.rpc.metrics.CallSample;
import io.jlnet.internal.rpc.server.Server;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerListener;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.ClientOptions;
import io.jlnet.rpc.Handler;
import io.jlnet.rpc.Request;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import io.jlnet.rpc.ServiceException;
import io.jlnet.test.contract.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What RPC must do over every driver. */
abstract class RpcContract {
    private static final int ECHO = 0;
    private static final int WRITE = 1;
    private static final int READ = 2;
    private static final int LARGE_REPLY = 3;
    private static final int SWAP = 20;
    private static final int LENGTH = (24 << 20) + 13;

    Node serverNode;
    Node clientNode;
    private final AtomicInteger executions = new AtomicInteger();
    private final AtomicInteger connectionsLost = new AtomicInteger();
    private final byte[] stored = new byte[LENGTH];
    private volatile boolean breakDuringBulk;
    private RpcServer server;
    private RpcClient client;

    /** Starts both nodes. */
    abstract void connect() throws IOException;

    /** Breaks the connections while bulk moves. Runs on the server's loop, just after its first pieces have started. */
    abstract void breakConnections();

    abstract void afterClose() throws IOException;

    @BeforeEach
    void start() throws IOException {
        connect();
        Buffer store = serverNode.buffers().wrap(ByteBuffer.wrap(stored));
        server = Rpc.serve(
                serverNode,
                Service.named("contract")
                        .withExecutor(Runnable::run)
                        .withInline(ECHO, (request, reply) -> reply.put(request))
                        .withInline(LARGE_REPLY, (request, reply) -> reply.position(Rpc.MAX_BODY))
                        .with(SWAP, this::swap)
                        .with(WRITE, request -> answerAfter(request, request.pull(0, store)))
                        .with(READ, request -> answerAfter(request, request.push(0, store))));
        client = Rpc.client(clientNode);
        clientNode.addPeerListener(new PeerListener() {
            @Override
            public void onDown(Nid nid, LnetException why) {
                connectionsLost.incrementAndGet();
            }
        });
    }

    /** Answers with the source, and pushes the body. */
    private void swap(Request request) {
        executions.incrementAndGet();
        ByteBuffer source = ByteBuffer.allocate((int) request.sourceLength());
        var unused = request.pull(0, serverNode.buffers().wrap(source))
                .thenCompose(done -> request.push(0, serverNode.buffers().wrap(request.body())))
                .thenRun(() -> request.reply(source));
    }

    private void answerAfter(Request request, CompletableFuture<Void> move) {
        executions.incrementAndGet();
        if (breakDuringBulk) {
            serverNode.loop().execute(this::breakConnections);
        }
        var unused = move.whenComplete((done, failure) -> {
            if (failure == null) {
                request.reply();
            } else {
                request.fail(new ServiceException(1, failure.toString()));
            }
        });
    }

    @AfterEach
    void stop() throws IOException {
        client.close();
        server.close();
        clientNode.close();
        serverNode.close();
        afterClose();
        assertThat(clientNode.counters().exceptions() + serverNode.counters().exceptions())
                .isZero();
    }

    private static List<CallSample> meters(Node node) {
        return ((ManagedNode) node).usage().calls();
    }

    private static void awaitMeter(Node node, Predicate<CallSample> wanted) throws InterruptedException {
        for (int i = 0; i < 30_000 && meters(node).stream().noneMatch(wanted); i++) {
            Thread.sleep(1);
        }
        assertThat(meters(node)).anyMatch(wanted);
    }

    @Test
    void callsAreCountedAndUnknownNamesShareAMeter() throws Exception {
        call(ECHO).call();
        for (int i = 0; i < 3; i++) {
            assertThatThrownBy(call(100 + i)::call).isInstanceOf(LnetException.class);
            assertThatThrownBy(client.newCall(serverNode.nids().get(0), "absent" + i)::call)
                    .isInstanceOf(LnetException.class);
        }
        List<CallSample> served = meters(serverNode);
        assertThat(served.stream().map(each -> each.service() + " " + each.operation()))
                .containsExactly("contract 0", "contract (other)", "(other) (other)");
        assertThat(served.get(0).outcomes()).isEqualTo(Map.of("ok", 1L));
        assertThat(served.get(1).outcomes()).containsEntry("no-such-operation", 3L);
        assertThat(served.get(2).outcomes().get("no-such-service")).isGreaterThanOrEqualTo(3);
        assertThat(meters(clientNode))
                .hasSize(7)
                .allMatch(each -> each.active() == 0 && each.durations().count() == 1);
        assertThat(meters(clientNode).get(1).outcomes()).containsEntry("no-such-operation", 1L);
    }

    @Test
    void waitingResentAndParkedCallsAreCounted() throws Exception {
        BlockingQueue<Request> requests = new LinkedBlockingQueue<>();
        AtomicInteger intercepted = new AtomicInteger();
        RpcServer one = Rpc.serve(
                serverNode,
                Service.named("one")
                        .withQuotas(1, 1)
                        .with(0, requests::add)
                        .withInterceptor(call -> call.onOutcome(failure -> intercepted.incrementAndGet())));
        try (one) {
            var first = client.newCall(serverNode.nids().get(0), "one").send();
            Request watch = requests.take();
            var second = client.newCall(serverNode.nids().get(0), "one").send();
            awaitMeter(serverNode, meter -> meter.active() == 2 && meter.waiting() == 1 && meter.resends() > 0);
            watch.park();
            requests.take().reply();
            second.get();
            awaitMeter(serverNode, meter -> meter.parked() == 1 && meter.waits().count() == 1);
            awaitMeter(clientNode, meter -> meter.parked() == 1 && meter.resends() > 0);
            watch.reply();
            first.get();
        }
        assertThat(intercepted).hasValue(2);
        for (Node node : List.of(serverNode, clientNode)) {
            CallSample meter = meters(node).get(0);
            assertThat(List.of(meter.active(), meter.waiting(), meter.parked())).containsOnly(0L);
            assertThat(meter.outcomes()).isEqualTo(Map.of("ok", 2L));
        }
    }

    private Call call(int operation) {
        return client.newCall(serverNode.nids().get(0), "contract").operation(operation);
    }

    @Test
    void manyCallsAtOnceEachGetTheirOwnReply() {
        List<ByteBuffer> bodies = IntStream.rangeClosed(0, 256)
                .mapToObj(i -> ByteBuffer.wrap(Bytes.pattern(i * 64, i)))
                .toList();
        List<CompletableFuture<ByteBuffer>> replies =
                bodies.stream().map(body -> call(ECHO).body(body).send()).toList();
        assertThat(replies.stream().map(CompletableFuture::join).toList()).isEqualTo(bodies);
    }

    @Test
    void aBurstOfSmallCallsHasRoomForItsLargeReplies() {
        List<CompletableFuture<Integer>> lengths = IntStream.range(0, 3000)
                .mapToObj(i -> call(LARGE_REPLY).send().thenApply(ByteBuffer::remaining))
                .toList();
        assertThat(lengths.stream().map(CompletableFuture::join)).containsOnly(Rpc.MAX_BODY);
    }

    @Test
    void aTokenOfTheLargestSizeIsCheckedBesideAFullBody() throws LnetException {
        String token = "t".repeat(8192 - "token".length());
        Service guarded = Service.named("guarded")
                .withInline(ECHO, (request, reply) -> reply.put(request))
                .withInterceptor(call -> {
                    if (!call.metadata().equals(Map.of("token", token))) {
                        throw new ServiceException(13, "bad token");
                    }
                });
        ClientOptions options = ClientOptions.defaults().withInterceptor(call -> call.metadata("token", token));
        ByteBuffer body = ByteBuffer.wrap(Bytes.pattern(Rpc.MAX_BODY, 2));
        RpcServer serving = Rpc.serve(serverNode, guarded);
        try (serving;
                RpcClient trusted = Rpc.client(clientNode, options)) {
            Call call = trusted.newCall(serverNode.nids().get(0), "guarded").body(body);
            assertThat(call.call()).isEqualTo(body);
            assertThatThrownBy(call.metadata("token", "wrong")::call)
                    .isInstanceOf(ServiceException.class)
                    .hasMessage("bad token");
        }
    }

    @Test
    void aLargeBodyAndReplyGoWithASourceAndASink() {
        byte[] body = Bytes.pattern((2 << 20) + 5, 1);
        ByteBuffer source = ByteBuffer.wrap(Bytes.pattern((3 << 20) + 7, 2));
        Buffer sink = clientNode.buffers().wrap(ByteBuffer.allocate(4 << 20));
        Call call = call(SWAP).checksums(true).body(ByteBuffer.wrap(body));
        call.source(clientNode.buffers().wrap(source)).sink(sink);
        assertThat(call.send().join()).isEqualTo(source);
        Bytes.assertHolds(sink.slice(0, call.pushed()), body);
        assertThat(call.pushed()).isEqualTo(body.length);
        assertThat(executions).hasValue(1);
    }

    @Test
    void bulkThatIsOfferedOnwardWhileItArrivesIsIntact() throws LnetException {
        byte[] original = Bytes.pattern(LENGTH, 1);
        Handler relay = request -> {
            try (Buffer passing = clientNode.buffers().allocate(LENGTH)) {
                CompletableFuture<Void> pulled = request.pull(0, passing);
                call(WRITE).onBehalfOf(request).source(passing).checksums(true).call();
                pulled.join();
            }
            request.reply();
        };
        // Rpc.serve would refuse a node that cannot listen, which is reached over the connection of this first call.
        call(ECHO).call();
        RpcServer relaying = Server.start(clientNode, Service.named("relay").with(0, relay), 1);
        try (relaying;
                RpcClient writer = Rpc.client(serverNode)) {
            writer.newCall(clientNode.nids().get(0), "relay")
                    .source(serverNode.buffers().wrap(ByteBuffer.wrap(original)))
                    .checksums(true)
                    .call();
        }
        assertThat(ByteBuffer.wrap(stored)).isEqualTo(ByteBuffer.wrap(original));
        assertThat(executions).hasValue(1);
    }

    @Test
    void aNodeWhoseServiceHasClosedRefusesAtOnce() {
        call(ECHO).send().join();
        server.close();
        assertThat(call(ECHO)
                        .send()
                        .handle((reply, failure) -> (LnetException) failure)
                        .join())
                .extracting(LnetException::reason, LnetException::mayHaveArrived)
                .containsExactly(Reason.NO_SUCH_SERVICE, false);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void bulkGoesBothWaysOnceAndIntact(boolean connectionLost) {
        breakDuringBulk = connectionLost;
        byte[] original = Bytes.pattern(LENGTH, 1);
        Buffer back = clientNode.buffers().wrap(ByteBuffer.allocate(LENGTH));
        call(WRITE)
                .checksums(true)
                .source(clientNode.buffers().wrap(ByteBuffer.wrap(original)))
                .send()
                .join();
        int lostInPull = connectionsLost.getAndSet(0);
        call(READ).checksums(true).sink(back).send().join();
        Bytes.assertHolds(back, original);
        assertThat(executions).hasValue(2);
        assertThat(List.of(lostInPull > 0, connectionsLost.get() > 0)).containsOnly(connectionLost);
    }

    @Test
    void parkedCallsPassTheQuotaAndEndByAnswerCancelOrClose() throws InterruptedException {
        BlockingQueue<Request> parked = new LinkedBlockingQueue<>();
        RpcServer watches =
                Rpc.serve(serverNode, Service.named("watches").withQuotas(1, 1).with(0, request -> {
                    request.park();
                    parked.add(request);
                }));
        List<Request> requests = new ArrayList<>();
        List<CompletableFuture<ByteBuffer>> replies = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            replies.add(client.newCall(serverNode.nids().get(0), "watches").send());
            requests.add(parked.take());
        }

        requests.get(0).reply();
        assertThat(replies.get(0).join().remaining()).isZero();
        replies.get(1).cancel(false);
        requests.get(1).whenCancelled().join();
        watches.close(Duration.ofHours(1));
        assertThat(replies.get(2)
                        .handle((reply, failure) -> ((LnetException) failure).reason())
                        .join())
                .isEqualTo(Reason.CALL_AGAIN);
    }
}
