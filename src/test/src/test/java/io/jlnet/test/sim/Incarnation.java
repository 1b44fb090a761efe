package io.jlnet.test.sim;

import io.jlnet.internal.node.admin.EngineAdmin;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.status.Statistic;
import io.jlnet.internal.rpc.client.Client;
import io.jlnet.internal.rpc.server.RefusalSender;
import io.jlnet.internal.rpc.server.Server;
import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.memory.NodeBuffers;
import io.jlnet.internal.runtime.memory.PinBudget;
import io.jlnet.internal.runtime.memory.PoolSettings;
import io.jlnet.lnet.Counters;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.RpcClient;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** One life of a node: the real engine, drivers and RPC, on simulated threads. */
final class Incarnation {
    static final long SLOWEST_WAKE = 256 * Clock.MICRO;

    private static final long LONGEST_CLOSE = 5 * Clock.SECOND;
    private static final int STEPS_PER_AUDIT = 8;

    final SimulationContext context;
    final Machine machine;
    final Pauses pauses;
    final EventLoop loop;
    final NodeBuffers buffers;
    final Engine engine;
    final EngineAdmin admin;
    final PinBudget budget;
    final TcpStack sockets;
    final Payloads payloads;
    final MemoryPressure memoryPressure;
    final NodeInterfaces nodeInterfaces;
    final CreditAudit credits;
    final Node api;
    final ArrayDeque<Transfer> idleTransfers = new ArrayDeque<>();
    /** By server and kind, since a call keeps those. */
    final Map<List<Object>, Call> idleCalls = new HashMap<>();

    RpcClient client;

    private final Cluster cluster;
    private final SimulatedThread thread;
    /** Its clock may wrap around, as {@link System#nanoTime} may. */
    private final long epoch;

    /** Null while the service restarts. */
    private Server server;

    private int steps;
    private boolean closing;
    private boolean closed;

    Incarnation(Cluster cluster, Machine machine) {
        this.cluster = cluster;
        this.context = cluster.context;
        this.machine = machine;
        pauses = new Pauses(context.clock);
        thread = new SimulatedThread(context, pauses, SLOWEST_WAKE, this::step);
        epoch = context.random.oneIn(2) ? context.random.nextSeed() : Long.MAX_VALUE - 2 * Clock.SECOND;
        loop = new EventLoop(epoch + context.clock.now(), new SplittableRandom(context.random.nextSeed()));
        loop.wakeWith(thread::wake);
        buffers = new NodeBuffers(new PoolSettings(machine.plan.poolBytes(), false), loop, this::inBackground);
        engine = new Engine(loop, buffers, this::inBackground, wallTime());
        admin = new EngineAdmin(engine, machine.plan.driverTimeout());
        // The jobs' own registered buffers can fill the usual budget, which is a fault.
        budget = new PinBudget(machine.plan.pinnedBytes() * (context.calm ? 4 : 1), "the simulated limit");
        sockets = new TcpStack(context, cluster.paths, cluster::stackAt, thread::wake);
        memoryPressure = new MemoryPressure(buffers, budget);
        payloads = new Payloads(this);
        nodeInterfaces = new NodeInterfaces(this, thread::wake);
        credits = new CreditAudit(this);
        api = NodeFacade.of(engine, admin, buffers, this::inBackground);
    }

    void start() {
        loop.execute(() -> machine.plan.settings().forEach(admin::set));
        nodeInterfaces.openAll();
        RefusalSender.answerForAbsent(api);
        if (!machine.plan.isRouter()) {
            engine.setLazy(TransferJob.LAZY_PORTAL, true);
            client = Client.start(api, context.random.nextSeed());
            startService();
        }
    }

    void startService() {
        if (isOpen()) {
            server = Server.start(api, new CheckedService(this, cluster.calls).describe(), context.random.nextSeed());
        }
    }

    boolean isServing() {
        return server != null;
    }

    void closeService(Duration drainTime, Runnable then) {
        var unused = server.beginClose(drainTime).thenRun(() -> inBackground(then));
        server = null;
    }

    Instant wallTime() {
        return Instant.ofEpochSecond(1_700_000_000, context.clock.now());
    }

    void inBackground(Runnable task) {
        context.clock.after(context.random.spread(Clock.MICRO, Clock.MILLI), task);
    }

    private void step() {
        context.actor = machine.plan.name();
        int work = loop.step(epoch + context.clock.now());
        context.trace.mix(work);
        sockets.pump();
        if (++steps % STEPS_PER_AUDIT == 0) {
            credits.checkConserved();
        }
        if (work > 0 || !nodeInterfaces.arm()) {
            thread.wake();
        } else {
            thread.wakeAfter(loop.planSleep());
        }
    }

    boolean isOpen() {
        return !closing;
    }

    boolean isClosed() {
        return closed;
    }

    /** Closes with no time to drain, and checks that nothing is left. */
    void close(Runnable then) {
        context.trace.note(machine + " closes");
        closing = true;
        engine.transfers.close();
        engine.entries.close();
        loop.execute(() -> {
            engine.close();
            nodeInterfaces.closeAll();
        });
        awaitRest(context.clock.now(), then);
    }

    private void awaitRest(long since, Runnable then) {
        int unreleased = engine.transfers.active() + engine.entries.active();
        if (unreleased == 0 && nodeInterfaces.areGone() && payloads.lent() == 0) {
            end();
            then.run();
            return;
        }
        context.require(
                context.clock.now() - since < LONGEST_CLOSE + pauses.excuse(since),
                Check.OUTCOME,
                () -> machine + " cannot close: " + unreleased + " transfers and entries and " + payloads.lent()
                        + " buffers are not released, and its links are "
                        + (nodeInterfaces.areGone() ? "gone" : "open"));
        context.clock.after(10 * Clock.MILLI, () -> awaitRest(since, then));
    }

    private void end() {
        closed = true;
        thread.end();
        nodeInterfaces.closeDrivers();
        payloads.close();
        memoryPressure.giveBack();
        buffers.close();
        credits.checkConserved();
        Counters counters = engine.statistics.counters();
        context.require(counters.protocolErrors() == 0, Check.PROTOCOL, () -> machine + " saw a breach of protocol");
        requireNone(buffers.pooledBytes(), "bytes of its pool");
        requireNone(budget.used(), "bytes of its budget for pinning");
        requireNone(machine.sharesHost() ? 0 : machine.device.pinnedBytes(), "pinned bytes");
        requireNone(sockets.openSockets(), "sockets");
        requireNone(engine.statistics.all().get(Statistic.MSGS_ALLOC), "messages");
        requireNone(engine.guards.connections(), "connections");
        Stream.of(Limit.values())
                .forEach(limit -> context.counts.add(FaultKind.LOW_LIMIT, engine.guards.refusals(limit)));
        context.counts.add(
                "messages forwarded", engine.statistics.router().forwarded().messages());
        context.counts.add(
                "messages moved to another path", engine.statistics.all().get(Statistic.RESEND_COUNT));
    }

    private void requireNone(long count, String what) {
        context.require(count == 0, Check.LEAK, () -> machine + " is closed, and holds " + count + " " + what);
    }
}
