package io.jlnet.test.sim;

import io.jlnet.lnet.Reason;
import java.io.PrintStream;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** One run: a cluster, bursts of work with faults among them, recovery, and the final account. All follows from the seed. */
final class Simulation {
    record Result(long traceHash, Tally tally) {}

    private final World world;
    private final Dice dice;
    private final Cluster cluster;
    private final Workload workload;
    private final Faults faults;

    private Simulation(World world) {
        this.world = world;
        this.dice = world.dice;
        this.cluster = new Cluster(world);
        world.calm = dice.oneIn(16);
        this.workload = new Workload(cluster);
        this.faults = new Faults(cluster, workload);
    }

    /** Throws if a check fails. The stream takes the trace, and may be null. */
    static Result run(long seed, PrintStream trace) {
        return watch("", seed, trace, world -> new Simulation(world).runAndExplain());
    }

    /** The option is what tells {@code simulate} the kind of run. */
    static Result watch(String option, long seed, PrintStream trace, Consumer<World> run) {
        World world = new World(seed, trace);
        LogWatch log = new LogWatch(world);
        try (log) {
            run.accept(world);
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(
                    "seed " + seed + ": " + (e instanceof AssertionError ? e.getMessage() : e)
                            + "\n  replay it with: src/test/simulate " + option + "--trace " + seed,
                    e);
        }
        return new Result(world.trace.hash(), world.tally);
    }

    private void runAndExplain() {
        try {
            run();
        } catch (AssertionError e) {
            Inventory.show(cluster);
            throw e;
        }
    }

    private void run() {
        cluster.machines.forEach(Machine::boot);
        world.pass(world.calm ? Clock.MILLI : dice.spread(Clock.MICRO, Clock.SECOND));
        storm();
        world.trace.note("the faults have stopped");
        // A PUT whose entry went with a restart would be held for ever, and block all behind it.
        cluster.ends.forEach(each -> each.node.engine.setLazy(TransferJob.LAZY_PORTAL, false));
        Recovery recovery = new Recovery(cluster, workload);
        recovery.awaitReleases();
        workload.jobs.forEach(this::count);
        recovery.requireEveryPairWorks();
        recovery.awaitCredits();
        cluster.close();
        workload.jobs.forEach(Job::checkAccount);
        world.pass(0);
    }

    private void storm() {
        List<FaultKind> kinds = faults.drawKinds();
        for (int bursts = dice.between(3, 10); bursts > 0; bursts--) {
            for (int i = world.calm ? 0 : dice.between(0, 3); i > 0; i--) {
                FaultKind kind = dice.pick(kinds);
                world.clock.after(dice.spread(10 * Clock.MICRO, 20 * Clock.MILLI), () -> faults.strike(kind));
            }
            world.pass(dice.spread(Clock.MICRO, 200 * Clock.MICRO));
            workload.burst();
            world.pass(dice.spread(100 * Clock.MICRO, 20 * Clock.MILLI));
            RdmaCredits.outstanding(cluster);
            world.pass(dice.spread(Clock.MILLI, 4 * Clock.SECOND));
            cluster.checkDevices();
        }
        world.pass(100 * Clock.MILLI);
        world.require(world.passUntil(faults::areOver, 60 * Clock.SECOND), Check.PROGRESS, () -> "a fault goes on");
        cluster.checkDevices();
    }

    private void count(Job job) {
        world.tally.add(job.order.kind() + (job.succeeded() ? " succeeded" : " failed"), 1);
        // The service's quotas and cache may be small on purpose.
        world.require(
                !world.calm
                        || job.succeeded()
                        || Set.of(Reason.BUSY, Reason.OUTCOME_UNKNOWN).contains(job.failure.reason()),
                Check.PROGRESS,
                () -> "with no fault at all, " + job + " failed with " + job.failure);
    }
}
