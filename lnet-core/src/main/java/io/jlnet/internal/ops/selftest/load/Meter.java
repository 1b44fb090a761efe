package io.jlnet.internal.ops.selftest.load;

import io.jlnet.internal.ops.selftest.data.Payloads;
import io.jlnet.internal.ops.selftest.srpc.Srpc;
import io.jlnet.internal.ops.selftest.traffic.Destination;
import io.jlnet.internal.ops.selftest.traffic.TestClient;
import io.jlnet.internal.ops.selftest.wire.SrpcMessage;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Runs the traffic of a plan and times it. The measurement starts and ends with the end of an operation, so it covers a
 * whole number of operations even when they are slow.
 */
final class Meter implements TestClient.Observer {
    final Histogram latency = new Histogram();
    final CompletableFuture<Void> idle;

    private final Plan plan;
    private final long warmUpNanos;
    private final long durationNanos;
    private final TestClient client;
    private final Console console;
    private final Consumer<LnetException> onFailure;
    private boolean measuring;
    private boolean stopped;
    private long phaseStart;
    private long latestEnd;
    private long operations;
    private long errors;

    Meter(Srpc srpc, Payloads payloads, Plan plan, Console console, Consumer<LnetException> onFailure) {
        this.console = console;
        this.plan = plan;
        this.onFailure = onFailure;
        warmUpNanos = plan.warmUp().toNanos();
        durationNanos = plan.duration().toNanos();
        idle = srpc.node.loop().newFuture();
        client = new TestClient(srpc, payloads, plan.workload(), SrpcMessage.BYTE_LENGTHS, this);
    }

    void start() {
        plan.servers().forEach(server -> client.addUnits(new Destination(server, Node.PID), plan.concurrency()));
        beginPhase(warmUpNanos == 0, System.nanoTime());
        client.run(-1, true);
    }

    private void beginPhase(boolean measured, long now) {
        measuring = measured;
        phaseStart = now;
        latestEnd = now;
        operations = 0;
    }

    void stop() {
        stopped = true;
        client.stop();
    }

    void abort() {
        stopped = true;
        client.abort();
    }

    Reading reading() {
        return new Reading(
                measuring ? Reading.Phase.MEASURING : Reading.Phase.WARMING_UP, operations, latestEnd - phaseStart);
    }

    long errors() {
        return errors;
    }

    /** The loop's clock is read once per step, which is too coarse for latency. */
    @Override
    public long onStart() {
        return System.nanoTime();
    }

    @Override
    public void onSuccess(long startedAt) {
        if (stopped) {
            return;
        }
        latestEnd = System.nanoTime();
        operations++;
        if (measuring) {
            latency.record(latestEnd - startedAt);
            if (latestEnd - phaseStart >= durationNanos) {
                stop();
            }
        } else if (latestEnd - phaseStart >= warmUpNanos) {
            beginPhase(true, latestEnd);
        }
    }

    @Override
    public void onFailure(Nid server, LnetException failure) {
        errors++;
        String kind = plan.workload().kind().name().toLowerCase(Locale.ROOT);
        onFailure.accept(Console.during("a " + kind + " with " + server + " failed", failure));
        stop();
    }

    @Override
    public void onUnanswered(Nid server) {
        console.keepSessionOn(server);
    }

    @Override
    public void onIdle() {
        idle.complete(null);
    }
}
