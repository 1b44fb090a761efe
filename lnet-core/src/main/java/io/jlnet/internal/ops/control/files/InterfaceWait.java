package io.jlnet.internal.ops.control.files;

import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.host.Networks;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.internal.ops.config.change.Configurer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Waits for the interfaces of a file, with no lock held. The change itself reports any that are still missing. */
final class InterfaceWait {
    private static final long RECHECK_MILLIS = 200;

    private final ManagedNode node;
    private final long deadline;

    private InterfaceWait(ManagedNode node, Duration timeout) {
        this.node = node;
        this.deadline = System.nanoTime() + timeout.toNanos();
    }

    /** Takes a reader and not a {@link Config}, since what ip2nets rules match changes with the host's addresses. */
    static void await(ManagedNode node, Warnings.Work<Config> reader, Duration timeout) throws LnetException {
        if (!timeout.isZero()) {
            new InterfaceWait(node, timeout).await(reader);
        }
    }

    private void await(Warnings.Work<Config> reader) throws LnetException {
        List<HostInterface> addresses;
        Config config;
        do {
            addresses = node.host().addresses(Net.TCP);
            config = reader.run(new Warnings());
            Configurer.requireDrivers(node, config);
        } while (lacksAddress(config, addresses) && awaitChange(addresses));
        Set<HostInterface> present = node.configs().keySet();
        for (Config.Interface entry : config.interfaces) {
            if (present.stream().noneMatch(each -> entry.fits(each.nid(), each.name())) && !isOver()) {
                node.awaitInterface(configOf(entry), Duration.ofNanos(deadline - System.nanoTime()));
            }
        }
    }

    private static boolean lacksAddress(Config config, List<HostInterface> addresses) {
        boolean loopbackOnly =
                addresses.stream().allMatch(each -> each.nid().inetAddress().isLoopbackAddress());
        return (config.unmatched != null && config.interfaces.isEmpty())
                || !config.absentInterfaces.isEmpty()
                || (loopbackOnly && config.interfaces.stream().anyMatch(Config.Interface::isDefault));
    }

    private NetConfig configOf(Config.Interface entry) throws LnetException {
        Nid nid = entry.nid();
        String name = entry.name();
        if (nid == null) {
            return new Networks.Item(entry.net(), name).resolve(node.host());
        }
        return name == null ? NetConfig.of(nid) : NetConfig.of(nid).withInterface(name);
    }

    /** Returns false if the time is up first. */
    private boolean awaitChange(List<HostInterface> addresses) throws LnetException {
        while (!isOver() && !node.whenClosed().isDone()) {
            try {
                Thread.sleep(RECHECK_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new LnetException(Reason.CANCELLED, "interrupted while waiting for an address", e);
            }
            if (!node.host().addresses(Net.TCP).equals(addresses)) {
                return true;
            }
        }
        return false;
    }

    private boolean isOver() {
        return deadline - System.nanoTime() <= 0;
    }
}
