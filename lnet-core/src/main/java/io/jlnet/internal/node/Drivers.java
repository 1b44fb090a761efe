package io.jlnet.internal.node;

import io.jlnet.internal.driver.Driver;
import io.jlnet.internal.driver.DriverContext;
import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.internal.runtime.loop.Poller;
import io.jlnet.internal.runtime.runner.LoopRunner;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Reason;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A node's drivers, one for each type of net that it has. Off the loop, under the lock of {@link Nets}. */
final class Drivers {
    private final List<DriverProvider> providers;
    private final LoopRunner runner;
    private volatile DriverContext context;
    private final Map<Integer, Driver> byNetType = new HashMap<>();

    Drivers(List<DriverProvider> providers, LoopRunner runner, DriverContext context) {
        this.providers = providers;
        this.runner = runner;
        this.context = context;
    }

    /** From any thread. */
    DriverSettings settings() {
        return context.settings();
    }

    /** Only while no driver is open. */
    void setSettings(DriverSettings settings) {
        DriverContext old = context;
        context = new DriverContext(old.scheduler(), settings, old.pinBudget(), old.guards());
    }

    DriverProvider providerFor(Net net) throws LnetException {
        if (net.equals(Net.LO)) {
            throw new LnetException(Reason.NET_EXISTS, "every node has lo already");
        }
        for (DriverProvider provider : providers) {
            if (provider.netType() == net.type()) {
                return provider;
            }
        }
        String remedy = net.type() == Net.TCP.type()
                ? "add lnd-socket to the class path"
                : net.isRdma() ? "add lnd-o2ib to the class path" : "jlnet drives tcp and o2ib";
        throw new LnetException(Reason.NO_DRIVER, "no driver for net " + net + ": " + remedy);
    }

    /** Returns the provider's driver. The first call creates it, and adds its poller to the loop. */
    Driver open(DriverProvider provider) throws LnetException {
        Driver driver = byNetType.get(provider.netType());
        if (driver == null) {
            driver = provider.create(context);
            byNetType.put(provider.netType(), driver);
            Poller poller = driver.poller();
            if (poller != null) {
                runner.run(() -> runner.addPoller(poller));
            }
        }
        return driver;
    }

    /** After the last link of the type is disposed. */
    void close(int netType) {
        Driver driver = byNetType.remove(netType);
        if (driver != null) {
            Poller poller = driver.poller();
            if (poller != null) {
                try {
                    runner.run(() -> runner.removePoller(poller));
                } catch (ClosedException e) {
                    runner.halt();
                }
            }
            driver.close();
        }
    }
}
