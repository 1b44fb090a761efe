package io.jlnet.test.sim;

import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.util.ArrayList;
import java.util.List;

/** Draws the jobs of a run, and keeps them for the final account. */
final class Workload {
    private static final List<JobSpec.Kind> KINDS = List.of(JobSpec.Kind.values());

    final List<Job> jobs = new ArrayList<>();

    private final Cluster cluster;
    private final SimulationContext context;
    private final SeededRandom random;
    /** Plain jobs must all succeed unless a fault strikes. */
    private final boolean plain;

    private final int longest;

    Workload(Cluster cluster) {
        this.cluster = cluster;
        this.context = cluster.context;
        this.random = context.random;
        this.plain = context.calm;
        // Bytes cost far more time than messages do.
        this.longest = random.oneIn(50) ? 5 << 19 : random.pick(3000, 20_000, 20_000, 100_000);
    }

    /** Starts a number of jobs at nearly the same time, between any machines or all in one direction. */
    void burst() {
        Machine from = random.pick(cluster.ends);
        Machine to = otherThan(from);
        boolean oneWay = random.oneIn(2);
        long span = random.spread(Clock.MICRO, 20 * Clock.MILLI);
        for (long left = random.spread(1, 24); left > 0; left--) {
            Machine sender = oneWay ? from : random.pick(cluster.ends);
            Machine receiver = oneWay ? to : random.oneIn(20) ? sender : otherThan(sender);
            context.clock.after(random.between(0, (int) span), () -> startAny(sender, receiver));
        }
    }

    Machine otherThan(Machine machine) {
        List<Machine> others =
                cluster.ends.stream().filter(each -> each != machine).toList();
        Machine other = random.pick(others);
        return other.isClient() ? random.pick(others) : other;
    }

    void startAny(Machine from, Machine to) {
        // A client can be reached only while it is connected.
        if (!from.node.isOpen() || (plain && to.isClient())) {
            return;
        }
        JobSpec.Kind kind = random.pick(KINDS);
        boolean isTransfer = kind == JobSpec.Kind.PUT || kind == JobSpec.Kind.GET;
        Nid source = !plain && isTransfer && random.oneIn(8) ? random.pick(from.nids) : Nid.ANY;
        Nid target = !plain && random.oneIn(4) ? random.pick(to.nids) : to.nids.get(0);
        boolean hasty = !plain && random.oneIn(5);
        long timeout = hasty ? random.spread(50 * Clock.MICRO, Clock.SECOND) : random.between(3, 12) * Clock.SECOND;
        int length = Math.min(
                drawLength(),
                switch (kind) {
                    case PUT, GET -> Node.MTU;
                    // A burst of these fits the smallest pool, which also bounds large bodies.
                    case INLINE_CALL, CALL -> 40_000;
                    case PULL, PUSH -> longest;
                });
        start(new JobSpec(kind, from, source, to, target, length, timeout, plain));
    }

    /** Often just around a size at which a driver or a router changes its ways. */
    private int drawLength() {
        return switch (random.between(0, 5)) {
            case 0 -> random.pick(0, 1, 8);
            case 1 -> Math.min(longest, random.pick(928, 3992, 4096, 16_384) + random.between(-2, 2));
            case 2 -> (int) random.spread(1, longest);
            default -> (int) random.spread(longest / 16, longest);
        };
    }

    Job start(JobSpec spec) {
        long id = jobs.size() + 1L;
        Job job;
        if (spec.kind() == JobSpec.Kind.PUT || spec.kind() == JobSpec.Kind.GET) {
            job = new TransferJob(id, spec);
        } else {
            cluster.calls.put(id, new CallJob(id, spec));
            job = cluster.calls.get(id);
        }
        jobs.add(job);
        job.start();
        return job;
    }

    List<Job> unreleased() {
        return jobs.stream().filter(job -> !job.isReleased()).toList();
    }
}
