package io.jlnet.test.bench.cost;

import com.sun.management.ThreadMXBean;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.lang.management.ManagementFactory;

/** Keeps acknowledged PUTs under way between a pair of nodes, and measures what they cost the thread. */
final class PutLoad implements TransferListener {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int PORTAL = 9;
    private static final int STEPS_PER_LOOK_AT_THE_CLOCK = 1000;

    /** What both nodes did in an interval. */
    record Cost(long puts, long messages, double cpuSeconds, long allocatedBytes, long nativeCalls) {}

    private final NodePair nodes;
    private long puts;
    private int underWay;
    private boolean stopping;
    private LnetException failure;

    private PutLoad(NodePair nodes, int size, int depth) throws LnetException {
        this.nodes = nodes;
        nodes.server
                .newMatchEntry()
                .portal(PORTAL)
                .buffer(nodes.server.buffers().allocate(size))
                .options(MatchOption.PUT, MatchOption.REMOTE_OFFSET)
                .attach(event -> {});
        Buffer source = nodes.client.buffers().allocate(size);
        Nid server = nodes.server.nids().get(0);
        for (; underWay < depth; underWay++) {
            nodes.client.newTransfer().to(server).portal(PORTAL).buffer(source).put(this);
        }
    }

    /** Warms up for at most 4 seconds and then measures, both by the thread's CPU time. */
    static Cost measure(NodePair nodes, int size, int depth, double seconds) throws LnetException {
        PutLoad load = new PutLoad(nodes, size, depth);
        for (int i = 0; i < 8; i++) {
            load.run(Math.min(0.5, seconds / 2));
        }
        Cost cost = load.run(seconds);
        load.stopping = true;
        nodes.driveUntil(() -> load.underWay == 0);
        return cost;
    }

    private Cost run(double seconds) throws LnetException {
        long messages = nodes.messages();
        long putsBefore = puts;
        long calls = nodes.nativeCalls.sum();
        long allocated = THREADS.getCurrentThreadAllocatedBytes();
        long start = THREADS.getCurrentThreadCpuTime();
        long nanos;
        do {
            drive();
            nanos = THREADS.getCurrentThreadCpuTime() - start;
        } while (nanos < seconds * 1e9 && failure == null);
        allocated = THREADS.getCurrentThreadAllocatedBytes() - allocated;
        calls = nodes.nativeCalls.sum() - calls;
        if (failure != null) {
            throw failure;
        }
        return new Cost(puts - putsBefore, nodes.messages() - messages, nanos / 1e9, allocated, calls);
    }

    private void drive() {
        for (int i = 0; i < STEPS_PER_LOOK_AT_THE_CLOCK; i++) {
            nodes.step();
        }
    }

    @Override
    public void onSuccess(Transfer transfer, long length) {
        puts++;
    }

    @Override
    public void onFailure(Transfer transfer, LnetException why) {
        failure = why;
    }

    @Override
    public void onRelease(Transfer transfer) {
        if (stopping || failure != null || !transfer.put(this)) {
            underWay--;
        }
    }
}
