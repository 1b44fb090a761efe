package io.jlnet.test.sim;

import io.jlnet.lnet.Nid;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** One run with no fault but slow links and much work: no call fails, and neither time nor bytes are wasted. */
final class LoadSimulation {
    private static final long TIMEOUT = 50 * Clock.SECOND;
    /** The headers of a call's messages and of their packets, with a few resends. */
    private static final int BYTES_PER_CALL = 2000;
    /** Dials, discovery, pings and the turns of the loops. */
    private static final long SPARE_BYTES = 256 << 10;

    private static final int FEWEST_FOR_MEDIAN = 4;
    private static final int FILLER_BYTES = 9 << 10;
    private static final long SPARE_TIME = 30 * Clock.MILLI;

    final SimulationContext context;
    final Cluster cluster;
    final Machine server;
    final List<Machine> clients;

    private final Load load;
    private final LinkRate rate;
    private final Workload workload;

    private LoadSimulation(SimulationContext context, Load load) {
        this.context = context;
        this.load = load;
        context.calm = true;
        context.hasDefaults = true;
        context.trace.show(load.toString());
        this.rate = new LinkRate(load.megabits());
        this.cluster = new Cluster(
                context, new NetworkPaths(context, rate), MachineConfig.withDefaults(load.clients() + 1, load.rails()));
        this.server = cluster.machines.get(0);
        this.clients = cluster.machines.subList(1, cluster.machines.size());
        this.workload = new Workload(cluster);
    }

    /** Throws if a check fails. The stream takes the trace, and may be null. */
    static Simulation.Result run(long seed, PrintStream trace) {
        return Simulation.watch("--load ", seed, trace, context -> run(context, Load::draw, LoadSimulation::carryLoad));
    }

    /** Gives a test a connected cluster, and closes that afterwards. */
    static void run(Load load, Consumer<LoadSimulation> test) {
        SimulationContext context = new SimulationContext(1, null);
        LogWatch log = new LogWatch(context);
        try (log) {
            run(context, random -> load, test);
        }
    }

    private static void run(
            SimulationContext context, Function<SeededRandom, Load> load, Consumer<LoadSimulation> test) {
        LoadSimulation run = new LoadSimulation(context, load.apply(context.random));
        run.connect();
        test.accept(run);
        run.cluster.close();
        run.workload.jobs.forEach(Job::checkAccount);
        context.pass(0);
    }

    private void connect() {
        cluster.machines.forEach(Machine::boot);
        context.pass(Clock.MILLI);
        await(clients.stream().map(each -> start(each, JobSpec.Kind.CALL, 0)).toList());
        context.pass(Clock.SECOND);
    }

    Job start(Machine client, JobSpec.Kind kind, int length) {
        return workload.start(new JobSpec(kind, client, Nid.ANY, server, server.nids.get(0), length, TIMEOUT, true));
    }

    /** Requires that they all succeed. */
    void await(List<Job> jobs) {
        for (Job job : jobs) {
            context.passUntil(job::isReleased, 2 * TIMEOUT);
            context.require(
                    job.succeeded(),
                    Check.PROGRESS,
                    () -> "with no fault at all, " + job + " failed with " + job.failure + "; " + load);
        }
        context.pass(0);
    }

    /** Starts all the load at once. Beside bulk, the first client makes one small call after another. */
    void carryLoad() {
        long start = context.clock.now();
        long bytesBefore = rate.bytes;
        List<Job> jobs = new ArrayList<>();
        for (Machine client : clients) {
            for (Load.Batch batch : load.batches()) {
                for (int i = 0; i < batch.count(); i++) {
                    jobs.add(start(client, batch.kind(), batch.length()));
                }
            }
        }
        boolean isBulk = load.batches().stream().allMatch(Load.Batch::isBulk);
        List<Job> small = isBulk ? callBeside(jobs) : List.of();
        await(jobs);
        jobs.addAll(small);
        long in = bytesAsked(jobs, JobSpec.Kind.PUSH);
        long out = bytesAsked(jobs, JobSpec.Kind.PULL);
        requireAtMost(
                "bytes on the wire", rate.bytes - bytesBefore, (in + out) * 21 / 20 + SPARE_BYTES + fillerSince(start));
        if (isBulk) {
            // On o2ib both directions draw on the server's credits, so they may take turns.
            long linkTime = rate.nanosFor(server.hasNet(true) ? in + out : Math.max(in, out));
            long end = jobs.stream().mapToLong(job -> job.decidedAt).max().orElseThrow();
            requireAtMost(
                    "ms for the bulk", (end - start) / Clock.MILLI, (linkTime * 23 / 20 + SPARE_TIME) / Clock.MILLI);
            requirePrompt(small);
        }
    }

    /** Both ends test each path for long packets once a second, if there are several. */
    private long fillerSince(long start) {
        int rails = load.rails().size();
        long seconds = 1 + (context.clock.now() - start) / Clock.SECOND;
        return rails == 1 || server.hasNet(true) ? 0 : seconds * clients.size() * rails * rails * 2 * FILLER_BYTES;
    }

    private List<Job> callBeside(List<Job> bulk) {
        List<Job> small = new ArrayList<>();
        while (!bulk.stream().allMatch(Job::isDecided)) {
            small.add(start(
                    clients.get(0), JobSpec.Kind.INLINE_CALL, context.random.pick(0, 2000, 6000, Load.LONGEST_BODY)));
            await(small.subList(small.size() - 1, small.size()));
            context.pass(context.random.spread(rate.nanosFor(1 << 19), rate.nanosFor(1 << 21)));
        }
        return small;
    }

    /** Returns the bytes of one direction, which the bulk of one kind does not take. */
    private static long bytesAsked(List<Job> jobs, JobSpec.Kind otherWay) {
        return jobs.stream()
                .mapToLong(job -> BYTES_PER_CALL / 2 + (job.spec.kind() == otherWay ? 0 : job.spec.length()))
                .sum();
    }

    /** The bounds are 30 and 100 ms where a client has 1 Gbit/s, and as many bytes' time where it has less. */
    private void requirePrompt(List<Job> small) {
        long[] millis = small.stream()
                .mapToLong(job -> job.took() / Clock.MILLI)
                .sorted()
                .toArray();
        int slowness = Math.max(1, 1000 * clients.size() / rate.megabits);
        // Fewer have met only the start of the bulk, before o2ib knows the path's rate.
        if (millis.length >= FEWEST_FOR_MEDIAN) {
            requireAtMost("ms for the median small call", millis[(millis.length - 1) / 2], 30L * slowness);
        }
        requireAtMost("ms for the slowest small call", millis[millis.length - 1], 100L * slowness);
    }

    private void requireAtMost(String what, long count, long most) {
        context.trace.show(count + " " + what + ", of at most " + most);
        context.require(
                count <= most, Check.PROGRESS, () -> count + " " + what + ", not at most " + most + "; " + load);
    }
}
