package io.jlnet.internal.node;

import io.jlnet.internal.diagnosis.Finding;
import io.jlnet.internal.driver.Driver;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.engine.Engine;
import io.jlnet.internal.engine.LocalInterface;
import io.jlnet.internal.host.Host;
import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.memory.NodeBuffers;
import io.jlnet.internal.memory.PinBudget;
import io.jlnet.internal.memory.Registrar;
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
final class Attachment {
    /** What all attachments of a node share. The action asks for an early {@link #inspect}. */
    record Site(
            Host host, Examiner examiner, Engine engine, NodeBuffers buffers, PinBudget budget, Runnable inspectSoon) {}

    final LocalInterface local;
    final Conditions conditions;
    final Host.Claim claim;

    /** On a tcp twin: why it stands alone. */
    volatile @Nullable LnetException fallbackCause;

    private final Site site;
    private final HostInterface chosen;
    private final LinkSettings settings;
    private final Driver driver;

    /** Null while the device is away. The engine then has the last one still, which fails all that it is sent. */
    private @Nullable Link link;

    private volatile boolean linkClosed;
    private boolean retired;
    private @Nullable Fault hostTrouble;

    Attachment(Site site, NetConfig config, HostInterface chosen, Driver driver, Host.Claim claim) {
        this.site = site;
        this.chosen = chosen;
        this.driver = driver;
        this.claim = claim;
        this.settings = new LinkSettings(config, chosen.nid(), chosen.name(), chosen.speedMbit(), Instant.now());
        this.local = site.engine.newInterface(settings);
        this.conditions = new Conditions(local, this::onLinkClosed);
    }

    /** Opens a link and pins the node's buffers for it, or else leaves nothing behind. */
    synchronized Link open() throws LnetException {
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

    private void checkHost() {
        Fault trouble = null;
        try {
            site.host.check(chosen);
        } catch (LnetException e) {
            // A lack of descriptors, say, tells nothing about the interface.
            trouble = e.reason() == Reason.SYSTEM_ERROR ? hostTrouble : Fault.of(e);
        }
        if (!Objects.equals(trouble, hostTrouble)) {
            Fault news = trouble;
            site.engine.loop.execute(() -> conditions.setHostTrouble(news));
            hostTrouble = trouble;
        }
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
