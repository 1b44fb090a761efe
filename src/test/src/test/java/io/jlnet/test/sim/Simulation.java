package io.jlnet.test.sim;

import io.jlnet.lnet.Reason;
import java.io.PrintStream;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** One run: a cluster, bursts of work with faults among them, recovery, and the final account. All follows from the seed. */
final class Simulation {
    record Result(long traceHash, EventCounts counts) {}

    private final SimulationContext context;
    private final SeededRandom random;
    private final Cluster cluster;
    private final Workload workload;
    private final Faults faults;

    private Simulation(SimulationContext context, Function<SeededRandom, List<MachineConfig>> draw) {
        this.context = context;
        this.random = context.random;
        this.cluster = new Cluster(context, draw.apply(random));
        context.calm = random.oneIn(16);
        this.workload = new Workload(cluster);
        this.faults = new Faults(cluster, workload);
    }

    /** Throws if a check fails. The stream takes the trace, and may be null. */
    static Result run(long seed, PrintStream trace) {
        return watch("", seed, trace, context -> new Simulation(context, MachineConfig::drawCluster).runAndExplain());
    }

    /** The same with servers that have ports, and clients. */
    static Result runShared(long seed, PrintStream trace) {
        return watch(
                "--shared ",
                seed,
                trace,
                context -> new Simulation(context, MachineConfig::drawShared).runAndExplain());
    }

    /** The option is what tells {@code simulate} the kind of run. */
    static Result watch(String option, long seed, PrintStream trace, Consumer<SimulationContext> run) {
        SimulationContext context = new SimulationContext(seed, trace);
        LogWatch log = new LogWatch(context);
        try (log) {
            run.accept(context);
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(
                    "seed " + seed + ": " + (e instanceof AssertionError ? e.getMessage() : e)
                            + "\n  replay it with: src/test/simulate " + option + "--trace " + seed,
                    e);
        }
        return new Result(context.trace.hash(), context.counts);
    }

    private void runAndExplain() {
        try {
            run();
        } catch (AssertionError e) {
            StateDump.show(cluster);
            throw e;
        }
    }

    private void run() {
        cluster.machines.forEach(Machine::boot);
        context.pass(context.calm ? Clock.MILLI : random.spread(Clock.MICRO, Clock.SECOND));
        storm();
        context.trace.note("the faults have stopped");
        // A PUT whose entry went with a restart would be held for ever, and block all behind it.
        cluster.ends.forEach(each -> each.node.engine.setLazy(TransferJob.LAZY_PORTAL, false));
        Recovery recovery = new Recovery(cluster, workload);
        recovery.awaitReleases();
        workload.jobs.forEach(this::count);
        recovery.requireEveryPairWorks();
        recovery.awaitClientsForgotten();
        recovery.awaitCredits();
        cluster.close();
        workload.jobs.forEach(Job::checkAccount);
        context.pass(0);
    }

    private void storm() {
        List<FaultKind> kinds = faults.drawKinds();
        for (int bursts = random.between(3, 10); bursts > 0; bursts--) {
            for (int i = context.calm ? 0 : random.between(0, 3); i > 0; i--) {
                FaultKind kind = random.pick(kinds);
                context.clock.after(random.spread(10 * Clock.MICRO, 20 * Clock.MILLI), () -> faults.strike(kind));
            }
            context.pass(random.spread(Clock.MICRO, 200 * Clock.MICRO));
            workload.burst();
            context.pass(random.spread(100 * Clock.MICRO, 20 * Clock.MILLI));
            RdmaCredits.outstanding(cluster);
            context.pass(random.spread(Clock.MILLI, 4 * Clock.SECOND));
            cluster.checkDevices();
        }
        context.pass(100 * Clock.MILLI);
        context.require(context.passUntil(faults::areOver, 60 * Clock.SECOND), Check.PROGRESS, () -> "a fault goes on");
        cluster.checkDevices();
    }

    private void count(Job job) {
        context.counts.add(job.spec.kind() + (job.succeeded() ? " succeeded" : " failed"), 1);
        // The service's quotas and cache may be small on purpose.
        context.require(
                !context.calm
                        || job.succeeded()
                        || Set.of(Reason.BUSY, Reason.OUTCOME_UNKNOWN).contains(job.failure.reason()),
                Check.PROGRESS,
                () -> "with no fault at all, " + job + " failed with " + job.failure);
    }
}
