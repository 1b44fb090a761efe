package io.jlnet.test.sim;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.protocol.policy.Twins;
import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.fake.FakeHost;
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

    final Map<Long, CallJob> calls = new HashMap<>();

    private final Map<Integer, FakeHost> devices = new HashMap<>();

    Cluster(SimulationContext context, List<MachineConfig> plans) {
        this(context, new NetworkPaths(context, null), plans);
    }

    Cluster(SimulationContext context, NetworkPaths paths, List<MachineConfig> plans) {
        this.context = context;
        this.paths = paths;
        this.machines = plans.stream().map(plan -> new Machine(this, plan)).toList();
        this.ends = machines.stream().filter(each -> !each.plan.isRouter()).toList();
        machines.forEach(each -> context.trace.show(each.plan.toString()));
    }

    List<Nid> nids() {
        return machines.stream().flatMap(each -> each.nids.stream()).toList();
    }

    FakeHost deviceAt(List<Nid> nids) {
        int[] addresses = nids.stream().mapToInt(NetworkPaths::addressOf).toArray();
        return devices.computeIfAbsent(addresses[0], first -> paths.fabric.host(addresses));
    }

    /** Returns the sockets of the process that has the port, or else of any on that host. */
    TcpStack stackAt(Endpoint endpoint) {
        List<Machine> there = machines.stream()
                .filter(each -> each.has(TcpEnd.addressOf(endpoint)))
                .toList();
        return there.stream()
                .filter(each -> !each.isClient()
                        && DriverSettings.DEFAULTS.portOf(Twins.of(each.nids.get(0))) == endpoint.port())
                .findFirst()
                .orElse(there.get(0))
                .node
                .sockets;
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
