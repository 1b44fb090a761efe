package io.jlnet.test.sim;

import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.stream.StreamOptions;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;

/** One run of streams under faults. A stream that is open fails only if a node of its restarts, or an end resets it. */
final class StreamSimulation {
    /** Longer than the faults and the time-outs of the drivers. */
    private static final Duration PEER_TIMEOUT = Duration.ofSeconds(150);

    private final SimulationContext context;
    private final SeededRandom random;
    private final Cluster cluster;
    private final Workload workload;
    private final Faults faults;
    private final StreamPairs pairs;
    private final int longest;

    private StreamSimulation(SimulationContext context) {
        this.context = context;
        this.random = context.random;
        this.cluster = new Cluster(
                context, random.oneIn(3) ? MachineConfig.drawShared(random) : MachineConfig.drawCluster(random));
        context.calm = random.oneIn(16);
        this.workload = new Workload(cluster);
        this.faults = new Faults(cluster, workload);
        this.pairs = new StreamPairs(StreamOptions.defaults()
                .withSendBytes(random.pick(0, 1 << 20, 64 << 20))
                .withReceiveBytes(random.pick(0, 1 << 20, 64 << 20))
                .withPeerTimeout(PEER_TIMEOUT));
        this.longest = random.oneIn(10) ? 6 << 20 : random.pick(20_000, 300_000, 1 << 20);
    }

    static Simulation.Result run(long seed, PrintStream trace) {
        return Simulation.watch("--streams ", seed, trace, context -> new StreamSimulation(context).run());
    }

    private void run() {
        cluster.machines.forEach(Machine::boot);
        context.pass(10 * Clock.MILLI);
        List<FaultKind> kinds = faults.drawKinds();
        for (int bursts = random.between(3, 6); bursts > 0; bursts--) {
            for (int i = random.between(1, 3); i > 0; i--) {
                openAny();
            }
            for (int i = context.calm ? 0 : random.between(0, 4); i > 0; i--) {
                FaultKind kind = random.pick(kinds);
                context.clock.after(random.spread(200 * Clock.MICRO, 200 * Clock.MILLI), () -> faults.strike(kind));
            }
            context.pass(random.spread(10 * Clock.MILLI, 4 * Clock.SECOND));
        }
        context.pass(200 * Clock.MILLI);
        context.require(context.passUntil(faults::areOver, 60 * Clock.SECOND), Check.PROGRESS, () -> "a fault goes on");
        context.passUntil(() -> pairs.all.stream().allMatch(StreamPairs.Pair::isOver), 3 * PEER_TIMEOUT.toNanos());
        pairs.all.forEach(this::judge);
        context.require(
                context.passUntil(this::arePoolsFree, 2 * PEER_TIMEOUT.toNanos()),
                Check.LEAK,
                () -> "all streams are closed, and a pool is still in use");
        cluster.close();
        context.pass(Clock.SECOND);
    }

    private boolean arePoolsFree() {
        // The jobs that a fault starts keep their buffers.
        return pairs.all.stream().allMatch(StreamPairs.Pair::isOver)
                && (!workload.jobs.isEmpty()
                        || cluster.ends.stream()
                                .allMatch(each -> each.node.buffers.use().usedBytes() == 0));
    }

    private void openAny() {
        Machine from = random.pick(cluster.ends);
        Machine to = random.pick(cluster.ends);
        to = to == from ? random.pick(cluster.ends) : to;
        if (to.isClient() || !from.node.isOpen() || !to.node.isOpen()) {
            return;
        }
        Nid target = !context.calm && random.oneIn(4) ? random.pick(to.nids) : to.nids.get(0);
        for (StreamUser user :
                pairs.open(from, to, target, drawPlan(), drawPlan()).users()) {
            user.readPause = random.spread(2 * Clock.MICRO, 100 * Clock.MILLI);
            user.writePause = random.spread(2 * Clock.MICRO, 200 * Clock.MILLI);
            user.largestWrite = Math.min(Node.MTU, 2 + user.out.length() / random.pick(1, 4, 20));
        }
    }

    private StreamUser.Plan drawPlan() {
        StreamUser.Ending ending =
                random.oneIn(6) ? random.pick(List.of(StreamUser.Ending.values())) : StreamUser.Ending.ORDERLY;
        long length = random.oneIn(4) ? random.between(0, 100) : random.spread(longest / 16, longest);
        return new StreamUser.Plan(random.between(0, 1 << 20), length, ending);
    }

    private void judge(StreamPairs.Pair pair) {
        boolean opened = pair.client().stream != null;
        context.require(
                opened || !context.calm, Check.PROGRESS, () -> "with no fault at all: " + pair.client().failure);
        boolean mayFail = !opened
                || pair.users().stream()
                        .anyMatch(user -> !user.node.isOpen() || user.out.ending() == StreamUser.Ending.RESET);
        for (StreamUser user : pair.users()) {
            context.require(user.done || user.stream == null, Check.PROGRESS, () -> user + " does not end");
            context.require(mayFail || user.failure == null, Check.PROGRESS, () -> user + " fails: " + user.failure);
            context.require(
                    mayFail || user.out.ending() == StreamUser.Ending.CLOSE || user.read == user.in.length(),
                    Check.BYTES,
                    () -> user + " is incomplete");
            context.counts.add("stream KiB checked", user.read >> 10);
        }
        context.counts.add(!opened ? "streams not opened" : mayFail ? "streams that may fail" : "streams completed", 1);
    }
}
