package io.jlnet.test.sim;

import io.jlnet.internal.driver.Driver;
import io.jlnet.internal.driver.DriverContext;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.protocol.engine.LocalInterface;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.status.RouteStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.o2ib.internal.O2ibDriverProvider;
import io.jlnet.socket.internal.link.SocketDriver;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A node's drivers and interfaces, brought up and down in the order that a real node keeps. */
final class NodeInterfaces {
    private final Incarnation node;
    private final SimulationContext context;
    private final MachineConfig plan;
    private final DriverSettings settings;
    private final Driver tcp;
    private final Driver rdma;
    private final Map<Nid, LocalInterface> open = new LinkedHashMap<>();
    /** Those that have a link, be it still or already. */
    private int links;

    NodeInterfaces(Incarnation node, Runnable wakeLoop) {
        this.node = node;
        this.context = node.context;
        this.plan = node.machine.plan;
        this.settings = new DriverSettings(
                988,
                987,
                DriverSettings.Accept.BY_PORT,
                false,
                DriverSettings.DEFAULTS.allowed(),
                plan.driverTimeout());
        this.tcp = node.machine.hasNet(false)
                ? new SocketDriver(node.loop, settings, node.engine.guards, node.sockets)
                : null;
        this.rdma = node.machine.hasNet(true) ? openRdma(wakeLoop) : null;
        drivers().forEach(driver -> node.loop.addPoller(driver.poller()));
    }

    private Driver openRdma(Runnable wakeLoop) {
        SimulatedControlThread control = new SimulatedControlThread(node);
        node.machine.device.wakeWith(control::wake, wakeLoop);
        try {
            return new O2ibDriverProvider(node.machine.device, control::drive)
                    .create(new DriverContext(node.loop, settings, node.budget, node.engine.guards));
        } catch (LnetException e) {
            throw new AssertionError(e);
        }
    }

    private Stream<Driver> drivers() {
        return Stream.of(tcp, rdma).filter(Objects::nonNull);
    }

    /** Returns false if there is work after all. */
    boolean arm() {
        return rdma == null || rdma.poller().arm();
    }

    List<LocalInterface> all() {
        return List.copyOf(open.values());
    }

    boolean areAllOpen() {
        return open.size() == plan.nets().size();
    }

    boolean areGone() {
        return links == 0;
    }

    void openAll() {
        plan.nets().forEach(this::open);
    }

    /** Tries until it works, since a fault may strike here too. */
    private void open(NetConfig config) {
        if (!node.isOpen()) {
            return;
        }
        Nid nid = node.machine.nids.get(plan.nets().indexOf(config));
        LinkSettings described = new LinkSettings(config, nid, "sim", 0, node.wallTime());
        LocalInterface local = node.engine.newInterface(described);
        try {
            Link link = (config.net().isRdma() ? rdma : tcp).open(described, local);
            pin(link);
            links++;
            node.credits.watch(local);
            node.loop.execute(() -> {
                open.put(local.nid, local);
                node.engine.add(local, link);
                addRoutes();
            });
        } catch (LnetException e) {
            context.trace.note(config.nid() + " cannot start: " + e.getMessage());
            context.clock.after(300 * Clock.MILLI, () -> open(config));
        }
    }

    private void pin(Link link) throws LnetException {
        try {
            if (link.registrar() != null) {
                node.buffers.addDevice(link.registrar(), node.budget.limit());
            }
        } catch (LnetException e) {
            link.dispose();
            throw e;
        }
    }

    private void addRoutes() {
        List<Route> present =
                node.admin.routes().stream().map(RouteStatus::route).toList();
        try {
            node.admin.addRoutes(plan.routes().stream()
                    .filter(route -> !present.contains(route)
                            && node.engine.interfaces.isOn(route.gateway().net()))
                    .toList());
        } catch (LnetException e) {
            throw new AssertionError(e);
        }
    }

    /** On the loop: removes an interface, and then runs an action that is given what adds it again. */
    void remove(LocalInterface local, Consumer<Runnable> then) {
        open.remove(local.nid);
        node.engine.remove(
                local,
                () -> node.inBackground(() -> {
                    if (local.link().registrar() != null) {
                        node.buffers.removeDevice(local.link().registrar());
                    }
                    local.link().dispose();
                    node.sockets.pump();
                    links--;
                    then.accept(() -> open(local.settings.config()));
                }));
    }

    /** On the loop. */
    void closeAll() {
        all().forEach(local -> remove(local, reopen -> {}));
    }

    void closeDrivers() {
        drivers().forEach(Driver::close);
    }
}
