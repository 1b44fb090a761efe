package io.jlnet.internal.node;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.driver.Driver;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.protocol.engine.Engine;
import io.jlnet.internal.protocol.engine.LocalInterface;
import io.jlnet.internal.runtime.memory.NodeBuffers;
import io.jlnet.internal.runtime.memory.PinBudget;
import io.jlnet.internal.runtime.memory.Registrar;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Reason;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One NID's hold on the host: its claim, and a link that is opened anew whenever its device has been away. Off the
 * loop, which it never waits for.
 */
final class OpenInterface {
    /** What all attachments of a node share. The action asks for an early {@link #inspect}. */
    record Site(
            Host host,
            InterfacePreflight examiner,
            Engine engine,
            NodeBuffers buffers,
            PinBudget budget,
            Runnable inspectSoon) {}

    final HostInterface chosen;
    final LocalInterface local;
    final InterfaceState conditions;

    /** On a tcp twin: why it stands alone. */
    volatile @Nullable LnetException fallbackCause;

    private final Site site;
    private final LinkSettings settings;
    private final Driver driver;

    /** Null while the device is away. The engine then has the last one still, which fails all that it is sent. */
    private @Nullable Link link;

    private volatile boolean linkClosed;
    private boolean retired;
    private @Nullable Fault hostTrouble;
    private @Nullable Fault railTrouble;

    /** Null until the address can be bound. */
    private volatile Host.@Nullable Claim claim;

    OpenInterface(Site site, NetConfig config, HostInterface chosen, Driver driver, Host.@Nullable Claim claim) {
        this.site = site;
        this.chosen = chosen;
        this.driver = driver;
        this.claim = claim;
        this.settings = new LinkSettings(config, chosen.nid(), chosen.name(), chosen.speedMbit(), Instant.now());
        this.local = site.engine.newInterface(settings);
        this.conditions = new InterfaceState(local, this::onLinkClosed);
    }

    /** Opens the first link, or one that stands in until there is a carrier. Returns what starts it, on the loop. */
    synchronized Runnable prepare() throws LnetException {
        Fault trouble = troubleOnHost();
        hostTrouble = trouble != null && trouble.reason() == Reason.INTERFACE_DOWN ? trouble : null;
        try {
            return starter(open(), hostTrouble, null);
        } catch (LnetException e) {
            if (!site.examiner.opensLater(e, chosen, hostTrouble == null)) {
                throw e;
            }
            Finding why = Finding.of(site.examiner.explain(e, chosen));
            return starter(new UnopenedLink(hostTrouble != null ? hostTrouble : Fault.of(why)), hostTrouble, why);
        }
    }

    /** The state is set first, so that no peer is told that the interface is up. */
    private Runnable starter(Link first, @Nullable Fault trouble, @Nullable Finding unopened) {
        return () -> {
            conditions.setHostTrouble(trouble);
            if (unopened != null) {
                conditions.stillLost(unopened);
            }
            site.engine.add(local, first);
        };
    }

    synchronized @Nullable String dialOnlyReason() {
        return link == null ? null : link.dialOnlyReason();
    }

    /** Opens a link and pins the node's buffers for it, or else leaves nothing behind but the claim. */
    private Link open() throws LnetException {
        if (claim == null) {
            claim = site.host.claim(chosen);
        }
        Link opened = driver.open(settings, conditions);
        link = opened;
        try {
            Registrar registrar = opened.registrar();
            if (registrar != null) {
                site.buffers.addDevice(registrar, site.budget.limit());
            }
            return opened;
        } catch (LnetException | RuntimeException | Error e) {
            releaseLink();
            throw e;
        }
    }

    private void onLinkClosed() {
        linkClosed = true;
        site.inspectSoon.run();
    }

    /** Looks at the host, and lets go of a device that has left or tries to get it back; never both in one call. */
    synchronized void inspect() {
        if (retired) {
            return;
        }
        checkHost();
        if (linkClosed || (link == null && hostTrouble == null)) {
            changeLink();
        } else if (hostTrouble == null && !conditions.isPortUp()) {
            Finding why = site.examiner.whyPortIsDown(chosen);
            site.engine.loop.execute(() -> conditions.explainPort(why));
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
            // Unlike a look at the host, this cannot just be repeated.
            site.engine.loop.fail(e);
        }
    }

    private @Nullable Fault troubleOnHost() {
        try {
            site.host.check(chosen);
            return null;
        } catch (LnetException e) {
            // A lack of descriptors, say, tells nothing about the interface.
            return e.reason() == Reason.SYSTEM_ERROR ? hostTrouble : Fault.of(e);
        }
    }

    private void checkHost() {
        Fault trouble = troubleOnHost();
        if (!Objects.equals(trouble, hostTrouble)) {
            report(trouble != null ? trouble : railTrouble);
            hostTrouble = trouble;
        }
    }

    synchronized boolean isReadyOnHost() {
        return hostTrouble == null;
    }

    /** Keeps the interface down although the host shows it as sound, or with null ends that. */
    synchronized void setRailTrouble(@Nullable Fault trouble) {
        if (!retired && hostTrouble == null && !Objects.equals(trouble, railTrouble)) {
            report(trouble);
        }
        railTrouble = trouble;
    }

    private void report(@Nullable Fault trouble) {
        site.engine.loop.execute(() -> conditions.setHostTrouble(trouble));
    }

    private void reopen() {
        try {
            site.examiner.guard(chosen);
            Link opened = open();
            site.engine.loop.execute(() -> conditions.resumeWith(opened));
        } catch (LnetException e) {
            Finding why = Finding.of(site.examiner.explain(e, chosen));
            site.engine.loop.execute(() -> conditions.stillLost(why));
        }
    }

    /** Ends the inspections. What they have handed to the loop comes before whatever is handed to it next. */
    synchronized void retire() {
        retired = true;
    }

    void releaseClaim() {
        Host.Claim held = claim;
        if (held != null) {
            held.close();
        }
    }

    /** Once the link is closed, or if it never started. */
    synchronized void releaseLink() {
        Link released = link;
        link = null;
        if (released != null) {
            Registrar registrar = released.registrar();
            if (registrar != null) {
                site.buffers.removeDevice(registrar);
            }
            released.dispose();
        }
    }
}
