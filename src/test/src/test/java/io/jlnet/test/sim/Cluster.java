package io.jlnet.test.sim;

import io.jlnet.lnet.Nid;
import io.jlnet.socket.internal.sockets.Endpoint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** The machines of one run. */
final class Cluster {
    final SimulationContext context;
    final NetworkPaths paths;
    final List<Machine> machines;
    /** Those that are not routers. */
    final List<Machine> ends;

    final List<Nid> nids;
    final Map<Long, CallJob> calls = new HashMap<>();

    Cluster(SimulationContext context) {
        this(context, MachineConfig.drawCluster(context.random));
    }

    Cluster(SimulationContext context, List<MachineConfig> plans) {
        this(context, new NetworkPaths(context, null), plans);
    }

    Cluster(SimulationContext context, NetworkPaths paths, List<MachineConfig> plans) {
        this.context = context;
        this.paths = paths;
        this.machines = plans.stream().map(plan -> new Machine(this, plan)).toList();
        this.ends = machines.stream().filter(each -> !each.plan.isRouter()).toList();
        this.nids = machines.stream().flatMap(each -> each.nids.stream()).toList();
        machines.forEach(each -> context.trace.show(each.plan.toString()));
    }

    TcpStack stackAt(Endpoint endpoint) {
        int address = TcpEnd.addressOf(endpoint);
        return machines.stream().filter(each -> each.has(address)).findFirst().orElseThrow().node.sockets;
    }

    void checkDevices() {
        List<String> violations = paths.fabric.violations();
        context.require(violations.isEmpty(), Check.PROTOCOL, violations::toString);
    }

    /** Closes every node, and checks that nothing is left. */
    void close() {
        machines.forEach(each -> each.node.close(() -> {}));
        BooleanSupplier closed = () -> machines.stream().allMatch(each -> each.node.isClosed());
        context.require(context.passUntil(closed, 60 * Clock.SECOND), Check.LEAK, () -> "a node does not close");
        checkDevices();
        List<String> leaks = paths.fabric.leaks();
        context.require(leaks.isEmpty(), Check.LEAK, leaks::toString);
    }
}
