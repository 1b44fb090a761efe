package io.jlnet.test.sim;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.engine.LocalInterface;
import io.jlnet.internal.protocol.policy.FaultRule;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.fake.Call;
import io.jlnet.o2ib.fake.FakeHost;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Strikes with faults, each of which ends by itself. */
final class Faults {
    private static final long LONGEST = 8 * Clock.SECOND;

    private final Cluster cluster;
    private final Workload workload;
    private final SimulationContext context;
    private final SeededRandom random;
    private int lasting;

    Faults(Cluster cluster, Workload workload) {
        this.cluster = cluster;
        this.workload = workload;
        this.context = cluster.context;
        this.random = context.random;
    }

    boolean areOver() {
        return lasting == 0;
    }

    /** A run has only a few, since each hides what some others would reveal. The drivers' own come more often. */
    List<FaultKind> drawKinds() {
        List<FaultKind> all = new ArrayList<>(List.of(FaultKind.values()));
        for (int i = 0; i < 2; i++) {
            all.addAll(List.of(FaultKind.RESET, FaultKind.BROKEN_QUEUE_PAIR, FaultKind.FAILED_VERBS_CALL));
        }
        all.removeIf(kind -> cluster.machines.stream().noneMatch(kind::canStrike));
        return Stream.generate(() -> random.pick(all))
                .limit(random.spread(1, 16))
                .toList();
    }

    void strike(FaultKind kind) {
        Machine machine =
                random.pick(cluster.machines.stream().filter(kind::canStrike).toList());
        Incarnation node = machine.node;
        if (!node.isOpen()) {
            return;
        }
        context.trace.note("FAULT " + kind + " at " + machine);
        switch (kind) {
            case MESSAGE_LOSS, MESSAGE_DELAY -> addRule(node, kind);
            case PACKET_DELAY -> last(kind, cluster.paths.slowDown(drawWays(machine)));
            case PARTITION -> last(kind, cluster.paths.cut(drawWays(machine)));
            case RESET -> reset(node.sockets);
            case BROKEN_QUEUE_PAIR -> breakQueuePair(machine.device);
            case SIMULTANEOUS_CONNECT -> connectBothWays();
            case RESTART -> restart(machine, kind, () -> {});
            case CRASH -> crash(machine);
            case PAUSE -> pause(node);
            case FAILED_VERBS_CALL -> failCall(machine.device);
            case PORT_DOWN -> takePortDown(node);
            case DEVICE_REMOVAL -> removeDevice(machine);
            case INTERFACE_REMOVAL -> removeInterface(node);
            case FULL_POOL -> fillPool(node);
            case FULL_PIN_BUDGET -> fillPinBudget(node);
            case NO_DESCRIPTORS -> {
                node.sockets.outOfDescriptors = true;
                last(kind, () -> node.sockets.outOfDescriptors = false);
            }
            case LOW_LIMIT -> lowerLimit(node);
            case ROUTING_OFF -> {
                context.counts.add(kind, 1);
                change(node, kind, Setting.ROUTING, 0, 1);
            }
            case CANCEL -> cancel();
            case SERVICE_RESTART -> restartService(node);
        }
    }

    private long drawDuration() {
        return random.spread(random.oneIn(2) ? Clock.MILLI : Clock.SECOND / 4, LONGEST);
    }

    private void last(FaultKind kind, Runnable end) {
        lasting++;
        context.clock.after(drawDuration(), () -> {
            context.trace.note("the " + kind + " ends");
            lasting--;
            end.run();
        });
    }

    private NetworkPaths.Ways drawWays(Machine machine) {
        Nid nid = random.pick(machine.nids);
        Machine other = random.pick(cluster.machines);
        int choice = random.between(0, 2);
        context.trace.note("  of "
                + List.of(nid, "the whole machine", "its ways to " + other).get(choice));
        return switch (choice) {
            case 0 -> waysOf(nid);
            case 1 -> waysOf(machine);
            default -> (from, to) -> machine.has(from) && other.has(to);
        };
    }

    private static NetworkPaths.Ways waysOf(Nid nid) {
        return (from, to) -> from == NetworkPaths.addressOf(nid);
    }

    private static NetworkPaths.Ways waysOf(Machine machine) {
        return (from, to) -> machine.has(from);
    }

    private void addRule(Incarnation node, FaultKind kind) {
        Duration latency = Duration.ofNanos(kind == FaultKind.MESSAGE_LOSS ? 0 : drawDuration() / 2);
        NidList all = NidList.parse(
                cluster.nids().stream().map(nid -> "*@" + nid.net()).collect(Collectors.joining(" ")));
        FaultRule rule = new FaultRule(all, all, 0, -1, random.pick(1, 2, 3, 10), Duration.ZERO, latency);
        node.loop.execute(() -> node.admin.addFault(rule));
        last(
                kind,
                () -> node.loop.execute(() -> {
                    node.admin.faults().stream()
                            .filter(status -> status.rule() == rule)
                            .forEach(status ->
                                    context.counts.add(kind, status.hit().messages()));
                    node.admin.deleteFaults(each -> each == rule);
                }));
    }

    private void reset(TcpStack sockets) {
        if (sockets.ends.isEmpty() || random.oneIn(3)) {
            sockets.nextDialResetsAfter = random.between(0, 300);
            last(FaultKind.RESET, () -> sockets.nextDialResetsAfter = -1);
        } else {
            TcpEnd end = random.pick(sockets.ends);
            end.resetAfter(random.spread(1, 30_000) - 1);
            end.pump();
        }
    }

    private void breakQueuePair(FakeHost device) {
        if (!device.queuePairs().isEmpty()) {
            device.breakQueuePair(random.pick(device.queuePairs()).number());
            context.counts.add(FaultKind.BROKEN_QUEUE_PAIR, 1);
        }
    }

    /** Has two machines drop their connections, and then send to each other in the same instant. */
    private void connectBothWays() {
        Machine one = random.pick(cluster.ends);
        Machine other = workload.otherThan(one);
        for (Machine machine : List.of(one, other)) {
            Incarnation node = machine.node;
            Fault why = new Fault(Reason.CONNECTION_LOST, "the simulation ended it");
            node.loop.execute(() -> node.nodeInterfaces
                    .all()
                    .forEach(
                            local -> cluster.nids().forEach(peer -> local.link().disconnect(peer, why))));
        }
        context.clock.after(random.spread(Clock.MICRO, Clock.MILLI), () -> {
            workload.startAny(one, other);
            workload.startAny(other, one);
        });
    }

    private void restart(Machine machine, FaultKind kind, Runnable beforeBoot) {
        context.counts.add(kind, 1);
        lasting++;
        machine.node.close(() -> {
            lasting--;
            last(kind, () -> {
                beforeBoot.run();
                if (!machine.sharesHost()) {
                    machine.device.restoreDevice();
                }
                machine.boot();
            });
        });
    }

    private void restartService(Incarnation node) {
        if (node.isServing()) {
            context.counts.add(FaultKind.SERVICE_RESTART, 1);
            lasting++;
            node.closeService(Duration.ofNanos(random.oneIn(2) ? 0 : random.spread(Clock.MICRO, Clock.SECOND)), () -> {
                lasting--;
                last(FaultKind.SERVICE_RESTART, node::startService);
            });
        }
    }

    private void crash(Machine machine) {
        machine.node.sockets.crash();
        restart(machine, FaultKind.CRASH, cluster.paths.cut(waysOf(machine)));
    }

    private void removeDevice(Machine machine) {
        Incarnation node = machine.node;
        machine.device.removeDevice();
        last(FaultKind.DEVICE_REMOVAL, () -> {
            if (node.isOpen()) {
                restart(machine, FaultKind.DEVICE_REMOVAL, () -> {});
            }
        });
    }

    private void pause(Incarnation node) {
        long nanos = drawDuration();
        context.trace.note("  for " + nanos / Clock.MILLI + " ms");
        context.counts.add(FaultKind.PAUSE, 1);
        node.pauses.begin(nanos);
        lasting++;
        context.clock.after(nanos, () -> lasting--);
    }

    private void failCall(FakeHost device) {
        Call call = random.oneIn(3)
                ? random.pick(List.of(Call.POST_SENDS, Call.POST_RECEIVES))
                : random.pick(List.of(Call.values()));
        int nth = (int) random.spread(1, 6);
        long failing = device.calls(call) + nth;
        context.trace.note("  " + call + " number " + nth);
        int errno = random.pick(VerbsException.ENOMEM, VerbsException.EINVAL, VerbsException.EPERM);
        // From a bind, EPERM is no passing fault: it says that the node lacks the privilege to listen.
        device.failCall(call, nth, call == Call.BIND && errno == VerbsException.EPERM ? VerbsException.EINVAL : errno);
        last(FaultKind.FAILED_VERBS_CALL, () -> {
            context.counts.add(FaultKind.FAILED_VERBS_CALL, device.calls(call) >= failing ? 1 : 0);
            device.failCall(call, 0, 0);
        });
    }

    private void takePortDown(Incarnation node) {
        Nid nid = random.pick(node.machine.nids);
        context.trace.note("  of " + nid);
        context.counts.add(FaultKind.PORT_DOWN, 1);
        if (nid.net().isRdma()) {
            node.machine.device.portDown();
            last(FaultKind.PORT_DOWN, node.machine.device::portUp);
            return;
        }
        Runnable mend = cluster.paths.cut(waysOf(nid));
        setUp(node, nid, false);
        last(FaultKind.PORT_DOWN, () -> {
            mend.run();
            setUp(node, nid, true);
        });
    }

    private static void setUp(Incarnation node, Nid nid, boolean up) {
        node.loop.execute(() -> node.nodeInterfaces.all().stream()
                .filter(local -> local.nid.equals(nid))
                .forEach(local -> local.setUp(up)));
    }

    private void removeInterface(Incarnation node) {
        node.loop.execute(() -> {
            if (node.isOpen() && !node.nodeInterfaces.all().isEmpty()) {
                LocalInterface local = random.pick(node.nodeInterfaces.all());
                context.trace.note("  " + local.nid + " is removed");
                context.counts.add(FaultKind.INTERFACE_REMOVAL, 1);
                node.nodeInterfaces.remove(local, reopen -> last(FaultKind.INTERFACE_REMOVAL, reopen));
            }
        });
    }

    private void fillPool(Incarnation node) {
        context.counts.add(FaultKind.FULL_POOL, 1);
        last(FaultKind.FULL_POOL, node.memoryPressure.fillPool());
    }

    private void fillPinBudget(Incarnation node) {
        context.counts.add(FaultKind.FULL_PIN_BUDGET, 1);
        last(FaultKind.FULL_PIN_BUDGET, node.memoryPressure.fillPinBudget(random.spread(1, 3 << 20)));
    }

    private void lowerLimit(Incarnation node) {
        Limit limit = random.pick(Stream.of(Limit.values())
                .filter(each -> each != Limit.PINNED_BYTES)
                .toList());
        Setting setting = Setting.of(limit);
        change(node, FaultKind.LOW_LIMIT, setting, Math.max(setting.min, random.spread(1, 8)), setting.byDefault);
    }

    private void change(Incarnation node, FaultKind kind, Setting setting, long value, long afterwards) {
        context.trace.note("  " + setting + " is " + value);
        node.loop.execute(() -> node.admin.set(setting, value));
        last(kind, () -> node.loop.execute(() -> node.admin.set(setting, afterwards)));
    }

    private void cancel() {
        for (Job job : workload.unreleased()) {
            if (random.oneIn(2)) {
                context.trace.note("  job " + job.id + " is cancelled");
                context.counts.add(FaultKind.CANCEL, job.isDecided() ? 0 : 1);
                job.cancel();
            }
        }
    }
}
