package io.jlnet.test.sim;

import io.jlnet.Rpc;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.util.ArrayList;
import java.util.List;

/** Draws the jobs of a run, and keeps them for the final account. */
final class Workload {
    private static final List<Order.Kind> KINDS = List.of(Order.Kind.values());

    final List<Job> jobs = new ArrayList<>();

    private final Cluster cluster;
    private final World world;
    private final Dice dice;
    /** Plain jobs must all succeed unless a fault strikes. */
    private final boolean plain;

    private final int longest;

    Workload(Cluster cluster) {
        this.cluster = cluster;
        this.world = cluster.world;
        this.dice = world.dice;
        this.plain = world.calm;
        // Bytes cost far more time than messages do.
        this.longest = dice.oneIn(50) ? 5 << 19 : dice.pick(3000, 20_000, 20_000, 100_000);
    }

    /** Starts a number of jobs at nearly the same time, between any machines or all in one direction. */
    void burst() {
        Machine from = dice.pick(cluster.ends);
        Machine to = otherThan(from);
        boolean oneWay = dice.oneIn(2);
        long span = dice.spread(Clock.MICRO, 20 * Clock.MILLI);
        for (long left = dice.spread(1, 24); left > 0; left--) {
            Machine sender = oneWay ? from : dice.pick(cluster.ends);
            Machine receiver = oneWay ? to : dice.oneIn(20) ? sender : otherThan(sender);
            world.clock.after(dice.between(0, (int) span), () -> startAny(sender, receiver));
        }
    }

    Machine otherThan(Machine machine) {
        return dice.pick(cluster.ends.stream().filter(each -> each != machine).toList());
    }

    void startAny(Machine from, Machine to) {
        if (!from.node.isOpen()) {
            return;
        }
        Order.Kind kind = dice.pick(KINDS);
        boolean isTransfer = kind == Order.Kind.PUT || kind == Order.Kind.GET;
        Nid source = !plain && isTransfer && dice.oneIn(8) ? dice.pick(from.nids) : Nid.ANY;
        Nid target = !plain && dice.oneIn(4) ? dice.pick(to.nids) : to.nids.get(0);
        boolean hasty = !plain && dice.oneIn(5);
        long timeout = hasty ? dice.spread(50 * Clock.MICRO, Clock.SECOND) : dice.between(3, 12) * Clock.SECOND;
        int length = Math.min(
                drawLength(),
                switch (kind) {
                    case PUT, GET -> Node.MTU;
                    case INLINE_CALL, CALL -> Rpc.MAX_BODY - Long.BYTES;
                    case PULL, PUSH -> longest;
                });
        start(new Order(kind, from, source, to, target, length, timeout, plain));
    }

    /** Often just around a size at which a driver or a router changes its ways. */
    private int drawLength() {
        return switch (dice.between(0, 5)) {
            case 0 -> dice.pick(0, 1, 8);
            case 1 -> Math.min(longest, dice.pick(928, 3992, 4096, 16_384) + dice.between(-2, 2));
            case 2 -> (int) dice.spread(1, longest);
            default -> (int) dice.spread(longest / 16, longest);
        };
    }

    Job start(Order order) {
        long id = jobs.size() + 1L;
        Job job;
        if (order.kind() == Order.Kind.PUT || order.kind() == Order.Kind.GET) {
            job = new TransferJob(id, order);
        } else {
            cluster.calls.put(id, new CallJob(id, order));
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
