package io.jlnet.test.guest.inside;

import io.jlnet.Rpc;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerListener;
import io.jlnet.lnet.PeerTransport;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.Request;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** RPC load in which every byte is checked and every execution counted, and a record of the ways that it took. */
final class CheckedCalls implements PeerListener, AutoCloseable {
    private static final String SERVICE = "checked";
    private static final int WRITE = 1;
    private static final int READ = 2;
    private static final int[] SIZES = {100, 20_000, 200_000, (1 << 20) + 5000};
    private static final int MOST_CALLS = 1_000_000;
    private static final byte[] NOISE = new byte[2 << 20];

    static {
        new Random(5).nextBytes(NOISE);
    }

    private final Node node;
    private final Set<Long> executed = ConcurrentHashMap.newKeySet();
    private final List<String> faults = new CopyOnWriteArrayList<>();
    private final List<String> ways = new CopyOnWriteArrayList<>();
    private final List<Thread> callers = new ArrayList<>();

    /** Each client of a server has its own range, and so its own bytes. */
    private final AtomicLong ids = new AtomicLong(new Random().nextLong(1L << 56));

    private RpcServer server;
    private RpcClient client;
    private volatile boolean stopping;
    private final Map<Integer, Long> done = new HashMap<>();
    private long lastDone;
    private long longestGap;

    CheckedCalls(Node node) {
        this.node = node;
        node.addPeerListener(this);
    }

    void serve() {
        server = Rpc.serve(
                node,
                Service.named(SERVICE)
                        .with(WRITE, request -> handle(request, true))
                        .with(READ, request -> handle(request, false)));
    }

    private void handle(Request request, boolean write) throws Exception {
        long id = request.body().getLong(0);
        if (!executed.add(id)) {
            faults.add("call " + id + " ran twice");
        }
        try (Buffer buffer = node.buffers().allocate((int) request.bulkLength())) {
            if (write) {
                request.pull(0, buffer).get();
                check(id, buffer);
            } else {
                buffer.bytes().put(contentOf(id, buffer));
                request.push(0, buffer).get();
            }
        }
        request.reply();
    }

    private static ByteBuffer contentOf(long id, Buffer buffer) {
        return ByteBuffer.wrap(NOISE, (int) (id * 8 % 500_000), (int) buffer.length());
    }

    private void check(long id, Buffer buffer) {
        if (!buffer.bytes().equals(contentOf(id, buffer))) {
            faults.add("call " + id + " moved wrong bytes");
        }
    }

    void call(Nid peer) {
        client = Rpc.client(node);
        for (int size : SIZES) {
            callers.add(new Thread(() -> keepCalling(peer, size)));
        }
        callers.forEach(Thread::start);
    }

    private void keepCalling(Nid peer, int size) {
        try (Buffer buffer = node.buffers().allocate(size)) {
            Call call = client.newCall(peer, SERVICE);
            for (int i = 0; i < MOST_CALLS && !stopping; i++) {
                long id = ids.incrementAndGet();
                call.body(ByteBuffer.allocate(8).putLong(0, id));
                if (i % 2 == 0) {
                    buffer.bytes().put(contentOf(id, buffer));
                    call.operation(WRITE).source(buffer).send().get();
                } else {
                    call.operation(READ).sink(buffer).send().get();
                    check(id, buffer);
                }
                onDone(size);
            }
        } catch (Exception e) {
            faults.add(e.toString());
        }
    }

    private synchronized void onDone(int size) {
        long now = System.nanoTime();
        longestGap = done.isEmpty() ? 0 : Math.max(longestGap, now - lastDone);
        done.merge(size, 1L, Long::sum);
        lastDone = now;
    }

    @Override
    public void onTransportChange(PeerTransport now) {
        ways.add(now.net() + (now.isDegraded() ? " degraded" : ""));
        System.out.println(Instant.now() + " " + now);
    }

    /** Returns the calls that each caller has done, the longest time in ms in which none was, and the changes of transport. */
    synchronized String report() {
        if (!faults.isEmpty()) {
            throw new IllegalStateException(String.join("\n", faults));
        }
        long fewest = done.size() < SIZES.length ? 0 : Collections.min(done.values());
        return fewest + ";" + longestGap / 1_000_000 + ";" + String.join(",", ways);
    }

    synchronized void forget() {
        done.clear();
        longestGap = 0;
        ways.clear();
    }

    /** Lets the calls under way end. */
    void stop() throws InterruptedException {
        stopping = true;
        for (Thread caller : callers) {
            caller.join();
        }
    }

    @Override
    public void close() {
        stopping = true;
        if (client != null) {
            client.close();
        }
        if (server != null) {
            server.close();
        }
    }
}
