package io.jlnet.internal.ops.selftest.load;

import io.jlnet.internal.ops.selftest.data.Payloads;
import io.jlnet.internal.ops.selftest.srpc.OnLoop;
import io.jlnet.internal.ops.selftest.srpc.Srpc;
import io.jlnet.internal.ops.selftest.wire.Check;
import io.jlnet.internal.ops.selftest.wire.Kind;
import io.jlnet.internal.ops.selftest.wire.Workload;
import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.jvm.NodeThreads;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Loop;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One test against some servers, driven by its own thread. It runs only while a client polls it. Thread-safe. */
public final class Run {
    private static final long TICK_MILLIS = 200;
    private static final int KEEP_ALIVE_TICKS = 5;
    /** How long the operations in flight get, once the run has failed or been stopped. */
    private static final int GRACE_TICKS = 5;

    private static final Duration SHORT_LEAVE_TIMEOUT = Duration.ofSeconds(1);

    public final Plan plan;

    private final Loop loop;
    private final long leaseNanos;
    private final Payloads payloads;
    private final Srpc srpc;
    private final Console console;
    private final Meter meter;
    private final Thread thread;
    private final AtomicReference<@Nullable LnetException> failure = new AtomicReference<>();
    private volatile long renewedAt = System.nanoTime();
    private volatile boolean stopped;
    private volatile Reading reading = Reading.NONE;
    private volatile long errors;
    private volatile @Nullable Outcome outcome;

    private Run(Node node, Plan plan, Duration lease) {
        this.plan = plan;
        thread = NodeThreads.of(node).forNode("jlnet-selftest", this::drive);
        loop = node.loop();
        leaseNanos = lease.toNanos();
        Workload workload = plan.workload();
        payloads = new Payloads(
                node.buffers(),
                workload.kind() == Kind.WRITE ? workload.size() : 0,
                workload.kind() == Kind.READ && workload.check() == Check.NONE ? workload.size() : 0);
        srpc = new Srpc(node, plan.timeout());
        console = new Console(srpc, plan);
        meter = new Meter(srpc, payloads, plan, console, this::fail);
    }

    /** Starts a run, which fails once nobody has called {@link #await} for the time of the lease. */
    public static Run start(Node node, Plan plan, Duration lease) {
        Run run = new Run(node, plan, lease);
        run.thread.start();
        return run;
    }

    /** Waits a while for the end. The lease starts again after that. Returns null if the run goes on. */
    public @Nullable Outcome await(Duration timeout) throws InterruptedException {
        renewedAt = System.nanoTime() + timeout.toNanos();
        TimeUnit.NANOSECONDS.timedJoin(thread, timeout.toNanos());
        renewedAt = System.nanoTime();
        return outcome;
    }

    public Reading reading() {
        return reading;
    }

    /** Ends the run soon, with what it has measured so far. */
    public void stop() {
        stopped = true;
    }

    /** Fails the run soon. */
    public void fail(LnetException why) {
        failure.compareAndSet(null, why);
    }

    /** Ends the run without waiting for its servers. */
    public void abandon() {
        thread.interrupt();
    }

    /** Returns whether the run is over, and its lease has expired. */
    public boolean isExpired() {
        return outcome != null && leaseExpired();
    }

    private boolean leaseExpired() {
        return System.nanoTime() - renewedAt > leaseNanos;
    }

    private void drive() {
        List<String> warnings = List.of();
        try {
            try {
                console.open();
                if (!mustEnd()) {
                    measure();
                }
            } catch (LnetException e) {
                fail(e);
            }
            warnings = console.close(mustEnd() ? SHORT_LEAVE_TIMEOUT : plan.timeout());
        } catch (InterruptedException | IllegalStateException e) {
            fail(new LnetException(Reason.SHUT_DOWN, "the node is closing", e));
        } catch (ExecutionException | RuntimeException | Error e) {
            HeapReserve.awaitRoom();
            fail(Console.during("the test failed unexpectedly", e));
        } finally {
            release();
            LnetException first = failure.get();
            outcome = new Outcome(
                    reading, srpc.netsUsed(), meter.latency, Math.max(errors, first == null ? 0 : 1), first, warnings);
        }
    }

    private boolean mustEnd() {
        if (leaseExpired()) {
            fail(new LnetException(Reason.CANCELLED, "the test was ended because its client stopped polling"));
        }
        return stopped || failure.get() != null;
    }

    private void measure() throws InterruptedException, ExecutionException {
        runOnLoop(meter::start);
        int graceLeft = GRACE_TICKS;
        for (long tick = 1; !becomesIdle(); tick++) {
            if (mustEnd()) {
                runOnLoop(graceLeft-- > 0 ? meter::stop : meter::abort);
            } else if (tick % KEEP_ALIVE_TICKS == 0) {
                keepAlive();
            }
        }
    }

    private void keepAlive() throws InterruptedException {
        try {
            console.keepAlive();
        } catch (LnetException e) {
            fail(e);
        }
    }

    /** Waits for a tick at most, and then reads the meter. */
    private boolean becomesIdle() throws InterruptedException, ExecutionException {
        boolean idle;
        try {
            meter.idle.get(TICK_MILLIS, TimeUnit.MILLISECONDS);
            idle = true;
        } catch (TimeoutException e) {
            idle = false;
        }
        runOnLoop(() -> {
            reading = meter.reading();
            errors = meter.errors();
        });
        return idle;
    }

    private void runOnLoop(Runnable task) throws InterruptedException, ExecutionException {
        OnLoop.run(loop, task).get();
    }

    private void release() {
        try {
            loop.execute(() -> {
                meter.abort();
                payloads.close();
            });
        } catch (IllegalStateException nodeIsClosed) {
            // The node has freed the buffers.
        }
    }
}
