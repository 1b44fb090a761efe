package io.jlnet.internal.node;

import io.jlnet.internal.driver.Driver;
import io.jlnet.internal.driver.DriverContext;
import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.engine.Engine;
import io.jlnet.internal.engine.LocalInterface;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.loop.Poller;
import io.jlnet.internal.memory.NodeBuffers;
import io.jlnet.internal.memory.PinBudget;
import io.jlnet.internal.memory.Registrar;
import io.jlnet.internal.runner.LoopRunner;
import io.jlnet.internal.wire.PingInfo;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a node's interfaces up and down: the blocking half of that work, off the loop and one change at a time. */
final class Nets {
    private static final Logger LOG = LoggerFactory.getLogger(Nets.class);

    private record Running(LocalInterface local, Link link, Host.Claim claim) {}

    private final NodeSettings settings;
    private final LoopRunner runner;
    private final Engine engine;
    private final NodeBuffers buffers;
    private final DriverContext context;
    private final Map<Integer, Driver> drivers = new HashMap<>();
    private final Map<Nid, Running> running = new LinkedHashMap<>();
    private volatile List<Nid> nids = List.of();

    Nets(NodeSettings settings, LoopRunner runner, Engine engine, NodeBuffers buffers) {
        this.settings = settings;
        this.runner = runner;
        this.engine = engine;
        this.buffers = buffers;
        PinBudget budget = new PinBudget(
                settings.host().lockedMemoryLimit(),
                "the locked-memory limit; raise it with ulimit -l, or LimitMEMLOCK under systemd");
        this.context = new DriverContext(engine.loop, settings.drivers(), budget);
    }

    List<Nid> nids() {
        return nids;
    }

    synchronized Nid add(NetConfig config) throws LnetException {
        engine.transfers.requireOpen();
        DriverProvider provider = providerFor(config.net());
        HostInterface chosen = settings.host().resolve(config);
        Nid nid = chosen.nid();
        if (running.containsKey(nid)) {
            throw new LnetException(Reason.NET_EXISTS, "this node already has " + nid);
        }
        if (running.size() + 1 >= PingInfo.MOST_ENTRIES) {
            throw new LnetException(
                    Reason.BAD_ARGUMENT, "peers accept no more than " + running.size() + " NIDs of one node");
        }
        LinkSettings linkSettings = new LinkSettings(config, nid, chosen.name(), chosen.speedMbit(), Instant.now());
        Host.Claim claim = settings.host().claim(chosen);
        Link link = null;
        try {
            LocalInterface local = engine.newInterface(linkSettings);
            link = driverOf(provider).open(linkSettings, local);
            start(new Running(local, link, claim));
        } catch (LnetException | RuntimeException | Error e) {
            release(nid, link, claim);
            throw e;
        }
        String dialOnly = link.dialOnlyReason();
        LOG.info("Added {} on {}{}", nid, chosen.name(), dialOnly == null ? "" : ", dial-only: " + dialOnly);
        return nid;
    }

    private DriverProvider providerFor(Net net) throws LnetException {
        if (net.equals(Net.LO)) {
            throw new LnetException(Reason.NET_EXISTS, "every node has lo already");
        }
        for (DriverProvider provider : settings.providers()) {
            if (provider.netType() == net.type()) {
                return provider;
            }
        }
        String remedy = net.type() == Net.TCP.type()
                ? "add lnd-socket to the class path"
                : net.type() == Net.O2IB.type() ? "add lnd-o2ib to the class path" : "jlnet drives tcp and o2ib";
        throw new LnetException(Reason.NO_DRIVER, "no driver for net " + net + ": " + remedy);
    }

    private Driver driverOf(DriverProvider provider) throws LnetException {
        Driver driver = drivers.get(provider.netType());
        if (driver == null) {
            driver = provider.create(context);
            drivers.put(provider.netType(), driver);
            Poller poller = driver.poller();
            if (poller != null) {
                runner.run(() -> runner.addPoller(poller));
            }
        }
        return driver;
    }

    private void start(Running net) throws LnetException {
        Registrar registrar = net.link.registrar();
        if (registrar != null) {
            buffers.addDevice(registrar, context.pinBudget().limit());
        }
        runner.run(() -> engine.add(net.local, net.link));
        running.put(net.local.nid(), net);
        nids = List.copyOf(running.keySet());
    }

    synchronized void remove(Nid nid) throws LnetException {
        engine.transfers.requireOpen();
        if (nid.equals(Nid.LO)) {
            throw new LnetException(Reason.BAD_ARGUMENT, "0@lo cannot be removed");
        }
        Running net = running.get(nid);
        if (net == null) {
            throw new LnetException(Reason.NO_SUCH_NET, nid + " is not a NID of this node");
        }
        stop(List.of(net));
    }

    synchronized void removeAll() {
        stop(List.copyOf(running.values()));
    }

    /** All at once, so that their waits for dead peers overlap. */
    private void stop(List<Running> nets) {
        if (nets.isEmpty()) {
            return;
        }
        AtomicInteger left = new AtomicInteger(nets.size());
        runner.<Boolean>await(closed -> nets.forEach(net -> engine.remove(net.local, () -> {
            if (left.decrementAndGet() == 0) {
                closed.complete(true);
            }
        })));
        for (Running net : nets) {
            running.remove(net.local.nid());
            nids = List.copyOf(running.keySet());
            release(net.local.nid(), net.link, net.claim);
            LOG.info("Removed {}", net.local.nid());
        }
    }

    private void release(Nid nid, @Nullable Link link, Host.Claim claim) {
        if (link != null) {
            Registrar registrar = link.registrar();
            if (registrar != null) {
                buffers.removeDevice(registrar);
            }
            link.dispose();
        }
        int type = nid.net().type();
        if (running.keySet().stream().noneMatch(other -> other.net().type() == type)) {
            closeDriver(drivers.remove(type));
        }
        claim.close();
    }

    private void closeDriver(@Nullable Driver driver) {
        if (driver != null) {
            Poller poller = driver.poller();
            if (poller != null) {
                runner.run(() -> runner.removePoller(poller));
            }
            driver.close();
        }
    }
}
