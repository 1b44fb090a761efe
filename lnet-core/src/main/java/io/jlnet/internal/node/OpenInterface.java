package io.jlnet.internal.node;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.driver.Driver;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.host.checks.ConflictChecks;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.engine.LocalInterface;
import io.jlnet.internal.runtime.memory.NodeBuffers;
import io.jlnet.internal.runtime.memory.PinBudget;
import io.jlnet.internal.runtime.memory.Registrar;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One local NID, with its claim on the host and its link. The link is reopened when its device returns. Runs off the
 * loop, and never waits for the loop.
 */
final class OpenInterface {
    /** What all interfaces of a node share. The action asks for an early {@link #inspect}. */
    record Context(
            Host host,
            InterfacePreflight preflight,
            Engine engine,
            NodeBuffers buffers,
            PinBudget budget,
            Supplier<DriverSettings> drivers,
            Runnable inspectSoon) {

        Host.Claim claim(HostInterface chosen) throws LnetException {
            DriverSettings now = drivers.get();
            int port = now.portOf(chosen.nid());
            return host.claim(chosen, port, now.listen() && host.mayListen(port));
        }
    }

    final HostInterface chosen;
    final LocalInterface local;
    final InterfaceState state;

    /** On a tcp twin: why its o2ib interface could not start. */
    volatile @Nullable LnetException fallbackCause;

    private final Context context;
    private final LinkSettings settings;
    private final Driver driver;
    private final PlainNidClaim plainNid;

    /** Null while the device is away. The engine then keeps the closed link, which fails every send. */
    private @Nullable Link link;

    private volatile boolean linkClosed;
    private boolean monitoringStopped;
    private @Nullable Fault hostFault;
    private @Nullable Fault railFault;

    /** Null until the address can be bound. */
    private volatile Host.@Nullable Claim claim;

    OpenInterface(
            Context context,
            NetConfig config,
            HostInterface chosen,
            Nid nid,
            Driver driver,
            Host.@Nullable Claim claim) {
        this.context = context;
        this.chosen = chosen;
        this.driver = driver;
        this.claim = claim;
        this.settings = new LinkSettings(config, nid, chosen.name(), chosen.speedMbit(), Instant.now());
        this.local = context.engine.newInterface(settings);
        this.plainNid = new PlainNidClaim(context, chosen, local);
        this.state = new InterfaceState(local, plainNid, this::onLinkClosed);
    }

    /**
     * Opens the first link, or a placeholder until there is a carrier. Returns the action that starts it on the loop.
     */
    synchronized Runnable prepare() throws LnetException {
        Fault fault = findHostFault();
        hostFault = fault != null && fault.reason() == Reason.INTERFACE_DOWN ? fault : null;
        try {
            return starter(open(), hostFault, null);
        } catch (LnetException e) {
            if (!context.preflight.opensLater(e, chosen, hostFault == null)) {
                throw e;
            }
            Finding why = Finding.of(context.preflight.explain(e, chosen));
            return starter(new UnopenedLink(hostFault != null ? hostFault : Fault.of(why)), hostFault, why);
        }
    }

    /** The state is set first, so that no peer is told that the interface is up. */
    private Runnable starter(Link first, @Nullable Fault fault, @Nullable Finding unopened) {
        return () -> {
            state.setHostFault(fault);
            if (unopened != null) {
                state.reopenFailed(unopened);
            }
            context.engine.add(local, first);
        };
    }

    synchronized @Nullable String dialOnlyReason() {
        return link == null ? null : link.dialOnlyReason();
    }

    /** Opens a link and pins the node's buffers for it, or else leaves nothing behind but the claim. */
    private Link open() throws LnetException {
        if (claim == null && local.nid.isPlain()) {
            claim = context.claim(chosen);
        }
        Link opened = driver.open(settings, state);
        link = opened;
        try {
            Registrar registrar = opened.registrar();
            if (registrar != null) {
                context.buffers.addDevice(registrar, context.budget.limit());
            }
            return opened;
        } catch (LnetException | RuntimeException | Error e) {
            releaseLink();
            throw e;
        }
    }

    private void onLinkClosed() {
        linkClosed = true;
        context.inspectSoon.run();
    }

    /** Checks the host. Then releases the link of a lost device, or tries to reopen it, but never both in one call. */
    synchronized void inspect() {
        if (monitoringStopped) {
            return;
        }
        plainNid.inspect();
        checkHost();
        if (linkClosed || (link == null && hostFault == null)) {
            changeLink();
        } else if (hostFault == null && !state.isPortUp()) {
            Finding why = context.preflight.whyPortIsDown(chosen);
            context.engine.loop.execute(() -> state.explainPort(why));
        }
    }

    private void changeLink() {
        try {
            if (linkClosed) {
                linkClosed = false;
                releaseLink();
            } else {
                reopen();
            }
        } catch (Error e) {
            // Unlike a check of the host, this is not safe to repeat after an error.
            context.engine.loop.fail(e);
        }
    }

    private @Nullable Fault findHostFault() {
        try {
            context.host.check(chosen);
            Host.Claim held = claim;
            String requester = held == null ? null : held.renew();
            return requester == null ? null : Fault.of(ConflictChecks.nidHeld(requester, chosen.name()));
        } catch (LnetException e) {
            // A lack of descriptors, say, tells nothing about the interface.
            return e.reason() == Reason.SYSTEM_ERROR ? hostFault : Fault.of(e);
        }
    }

    private void checkHost() {
        Fault fault = findHostFault();
        if (!Objects.equals(fault, hostFault)) {
            report(fault != null ? fault : railFault);
            hostFault = fault;
        }
    }

    synchronized boolean isReadyOnHost() {
        return hostFault == null;
    }

    /** Keeps the interface down although the host shows no fault. Null ends that. */
    synchronized void setRailFault(@Nullable Fault fault) {
        if (!monitoringStopped && hostFault == null && !Objects.equals(fault, railFault)) {
            report(fault);
        }
        railFault = fault;
    }

    private void report(@Nullable Fault fault) {
        context.engine.loop.execute(() -> state.setHostFault(fault));
    }

    private void reopen() {
        try {
            context.preflight.checkNodeGuid(chosen);
            Link opened = open();
            context.engine.loop.execute(() -> state.resumeWith(opened));
        } catch (LnetException e) {
            Finding why = Finding.of(context.preflight.explain(e, chosen));
            context.engine.loop.execute(() -> state.reopenFailed(why));
        }
    }

    /** Ends the inspections. The tasks that they have queued on the loop run before any that is queued later. */
    synchronized void stopMonitoring() {
        monitoringStopped = true;
    }

    void releaseClaim() {
        plainNid.release();
        Host.Claim held = claim;
        if (held != null) {
            held.close();
        }
    }

    /** Call this once the link is closed, or if it never started. */
    synchronized void releaseLink() {
        Link released = link;
        link = null;
        if (released != null) {
            Registrar registrar = released.registrar();
            if (registrar != null) {
                context.buffers.removeDevice(registrar);
            }
            released.dispose();
        }
    }
}
