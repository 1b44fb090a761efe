package io.jlnet.test.bench;

import io.jlnet.NodeBuilder;
import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.CallListener;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.Service;
import io.jlnet.test.contract.LoopbackNodes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Bursts of small messages, started off the loop, with both ends in this JVM. One operation is one round trip. */
@State(Scope.Thread)
public class Messages implements TransferListener, CallListener {
    /** A count, not a time, so that the few KiB which JMH allocates in an iteration weigh the same on any machine. */
    private static final int MESSAGES = 50_000;

    private static final int CONTROLS = 1000;
    private static final int BURST = 8;
    private static final int LENGTH = 256;

    @Param({"tcp", "lo"})
    public String net;

    private final Transfer[] transfers = new Transfer[BURST];
    private final Call[] calls = new Call[BURST];
    private final AtomicInteger underWay = new AtomicInteger();
    private volatile LnetException failure;
    private volatile Thread waiter;
    private Node client;

    /** The nodes end with the JVM: the profiler would count a close as part of the last iteration. */
    @Setup
    public void start() throws IOException {
        LoopbackNodes nodes = new LoopbackNodes();
        // With "named", the client has no interface of its own, and the server a host name.
        boolean tcp = !net.equals("lo");
        client = (net.equals("tcp") ? nodes.builder() : new NodeBuilder().acceptPort(nodes.port())).start();
        Node server = tcp ? nodes.builder().start() : client;
        Nid peer = tcp ? server.nids().get(0).withHostName(net.equals("named") ? "localhost" : null) : Nid.LO;
        server.newMatchEntry()
                .portal(9)
                .buffer(server.buffers().allocate(LENGTH))
                .options(MatchOption.PUT, MatchOption.GET, MatchOption.REMOTE_OFFSET)
                .attach(event -> {});
        Rpc.serve(server, Service.named("echo").withInline(0, (request, reply) -> reply.put(request)));
        RpcClient rpc = Rpc.client(client);
        for (int i = 0; i < BURST; i++) {
            Buffer buffer = client.buffers().allocate(LENGTH);
            transfers[i] = client.newTransfer().to(peer).portal(9).buffer(buffer);
            calls[i] = rpc.newCall(peer, "echo").body(ByteBuffer.allocate(LENGTH));
        }
    }

    @Benchmark
    @OperationsPerInvocation(MESSAGES)
    public void put() throws LnetException {
        for (int sent = 0; sent < MESSAGES; sent += BURST) {
            for (Transfer transfer : transfers) {
                started(transfer.put(this));
            }
            awaitReleases();
        }
    }

    @Benchmark
    @OperationsPerInvocation(MESSAGES)
    public void get() throws LnetException {
        for (int sent = 0; sent < MESSAGES; sent += BURST) {
            for (Transfer transfer : transfers) {
                started(transfer.get(this));
            }
            awaitReleases();
        }
    }

    @Benchmark
    @OperationsPerInvocation(MESSAGES)
    public void call() throws LnetException {
        for (int sent = 0; sent < MESSAGES; sent += BURST) {
            for (Call call : calls) {
                started(call.send(this));
            }
            awaitReleases();
        }
    }

    /** The control: it allocates on the loop's thread, which the profiler must see. */
    @Benchmark
    @OperationsPerInvocation(CONTROLS)
    public void allocateOnTheLoop() {
        Supplier<byte[]> page = () -> new byte[4096];
        for (int i = 0; i < CONTROLS; i++) {
            CompletableFuture.supplyAsync(page, client.loop()).join();
        }
    }

    private void started(boolean taken) {
        if (!taken) {
            throw new IllegalStateException("the queue is full");
        }
        underWay.incrementAndGet();
    }

    private void awaitReleases() throws LnetException {
        waiter = Thread.currentThread();
        while (underWay.get() > 0) {
            LockSupport.park();
        }
        if (failure != null) {
            throw failure;
        }
    }

    private void released() {
        if (underWay.decrementAndGet() == 0) {
            LockSupport.unpark(waiter);
        }
    }

    @Override
    public void onSuccess(Transfer transfer, long length) {}

    @Override
    public void onReply(Call call, ByteBuffer body) {}

    @Override
    public void onFailure(Transfer transfer, LnetException why) {
        failure = why;
    }

    @Override
    public void onFailure(Call call, LnetException why) {
        failure = why;
    }

    @Override
    public void onRelease(Transfer transfer) {
        released();
    }

    @Override
    public void onRelease(Call call) {
        released();
    }
}
