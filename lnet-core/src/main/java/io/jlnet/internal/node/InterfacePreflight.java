package io.jlnet.internal.node;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.HostCause;
import io.jlnet.internal.driver.DeviceProbe;
import io.jlnet.internal.driver.DriverProvider;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.host.checks.Nic;
import io.jlnet.internal.host.checks.PortChecks;
import io.jlnet.internal.host.checks.RdmaChecks;
import io.jlnet.internal.host.checks.RdmaPort;
import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.RdmaPolicy;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks the host before an interface starts, and looks for the cause if it fails to start. */
final class InterfacePreflight {
    private static final long RECHECK_MILLIS = 200;
    private static final Set<Reason> TRANSIENT =
            Set.of(Reason.NO_SUCH_INTERFACE, Reason.INTERFACE_DOWN, Reason.NO_ADDRESS, Reason.NO_RDMA_DEVICE);

    private final NodeSettings settings;
    private final Supplier<DriverSettings> drivers;
    private final Host host;

    InterfacePreflight(NodeSettings settings, Supplier<DriverSettings> drivers) {
        this.drivers = drivers;
        this.settings = settings;
        this.host = settings.host();
    }

    /**
     * Returns when the interface is ready, when waiting cannot help, or when the time is up. The attempt to open it
     * then reports any remaining fault. {@code checkOpen} throws once the node has closed.
     */
    void await(NetConfig config, Duration timeout, Runnable checkOpen) throws LnetException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (deadline - System.nanoTime() > 0 && mayYetComeUp(config)) {
            checkOpen.run();
            try {
                Thread.sleep(RECHECK_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new LnetException(Reason.CANCELLED, "interrupted while waiting for the interface", e);
            }
        }
    }

    private boolean mayYetComeUp(NetConfig config) {
        try {
            HostInterface chosen = host.resolve(config);
            host.check(chosen);
            return config.rdma() != RdmaPolicy.OFF
                    && usesDevices(config.net())
                    && RdmaChecks.obstacles(new Nic(host.snapshot(), chosen.name())).stream()
                            .anyMatch(obstacle -> TRANSIENT.contains(obstacle.reason()));
        } catch (LnetException e) {
            return TRANSIENT.contains(e.reason());
        }
    }

    private boolean usesDevices(Net net) {
        return probeOf(net) != null;
    }

    private @Nullable DeviceProbe probeOf(Net net) {
        return settings.providers().stream()
                .filter(provider -> provider.netType() == net.type())
                .findFirst()
                .map(DriverProvider::probe)
                .orElse(null);
    }

    /**
     * Returns whether a link that failed to open lacks only what comes with a carrier: a usable IPv6 address, a GID, or
     * a bond's active slave. A bond's GID follows its carrier a moment later.
     */
    boolean opensLater(LnetException failure, HostInterface chosen, boolean hadCarrier) throws LnetException {
        if (failure.reason() == Reason.NO_ADDRESS) {
            return !hadCarrier;
        }
        boolean bond = host.isBond(chosen);
        if (failure.reason() != Reason.NO_RDMA_DEVICE || (hadCarrier && !bond)) {
            return false;
        }
        Nic nic = new Nic(host.snapshot(), chosen.name());
        return nic.port() == null
                ? bond && !hadCarrier
                : RdmaChecks.obstacles(nic).stream()
                        .allMatch(each -> each.reason() == Reason.INTERFACE_DOWN
                                || each.diagnosis().cause().equals(HostCause.NO_GID.code()));
    }

    /** Refuses a device whose node GUID is zero, which would crash the RDMA libraries. */
    void checkNodeGuid(HostInterface chosen) throws LnetException {
        if (usesDevices(chosen.nid().net())) {
            host.checkNodeGuid(chosen);
        }
    }

    /** As {@link #explain(LnetException, HostInterface)}, for a NID that may have a port of its own. */
    LnetException explain(LnetException failure, HostInterface chosen, Nid nid) {
        if (nid.port() < 0 || failure.reason() != Reason.PORT_IN_USE) {
            return explain(failure, chosen);
        }
        Diagnosis seen = failure.diagnosis();
        return new LnetException(
                failure.reason(),
                "port " + nid.port() + " of " + chosen.nid() + " is in use",
                Diagnosis.of(seen.cause(), seen.evidence(), "give this node another port, or 0 for a free one"),
                failure);
    }

    /** Returns the failure of a driver or a link to open, with what the host shows of its cause. */
    LnetException explain(LnetException failure, HostInterface chosen) {
        Net net = chosen.nid().net();
        DeviceProbe probe = probeOf(net);
        if (!failure.diagnosis().evidence().isEmpty()) {
            return failure;
        }
        try {
            if (failure.reason() == Reason.PORT_IN_USE && net.type() == Net.TCP.type()) {
                Finding held = host.listener(chosen, drivers.get().acceptPort());
                return held == null
                        ? failure
                        : new LnetException(held.reason(), held.descr(), held.diagnosis(), failure);
            }
            return probe == null ? failure : explainRdma(failure, chosen, probe);
        } catch (LnetException unreadable) {
            failure.addSuppressed(unreadable);
            return failure;
        }
    }

    private LnetException explainRdma(LnetException failure, HostInterface chosen, DeviceProbe probe)
            throws LnetException {
        if (failure.reason() == Reason.OUT_OF_MEMORY) {
            return RdmaChecks.explainMemory(failure, host.snapshot());
        }
        if (failure.reason() != Reason.NO_RDMA_DEVICE && failure.reason() != Reason.DEVICE_ERROR) {
            return failure;
        }
        Nic nic = new Nic(host.snapshot(), chosen.name());
        if (RdmaChecks.obstacles(nic).isEmpty()) {
            nic = new Nic(nic.host().with(probe.read(nic.host())), nic.name());
        }
        return RdmaChecks.explain(failure, nic);
    }

    /** Says why the port of a link that runs is down, or returns null if the host does not show it. */
    @Nullable
    Finding whyPortIsDown(HostInterface chosen) {
        try {
            Nic nic = new Nic(host.snapshot(), chosen.name());
            RdmaPort port = nic.port();
            return port == null ? null : PortChecks.state(nic, port);
        } catch (LnetException unreadable) {
            return null;
        }
    }
}
