package io.jlnet.o2ib.internal;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Driver;
import io.jlnet.internal.driver.DriverContext;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.runtime.loop.Poller;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.internal.connection.LinkResources;
import io.jlnet.o2ib.internal.connection.Registrations;
import io.jlnet.o2ib.internal.control.ControlPlane;
import io.jlnet.o2ib.internal.device.WindowProbe;
import io.jlnet.o2ib.internal.link.Listener;
import io.jlnet.o2ib.internal.link.RdmaLink;
import io.jlnet.o2ib.internal.verbs.DeviceEvent;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One node's o2ib driver: a connection-manager channel, its control thread, and the links that use them. */
final class O2ibDriver implements Driver, Poller, RdmaLink.Parent {
    private final Verbs verbs;
    private final DriverContext context;
    private final ControlPlane control;
    private final ControlPlane.Stepper stepper;
    private final Registrations registrations;
    /** On the loop. */
    private final List<RdmaLink> started = new ArrayList<>();
    /** In control jobs: every link that is not yet disposed, with its address. */
    private final Map<RdmaLink, InetAddress> opened = new HashMap<>();

    O2ibDriver(Verbs verbs, DriverContext context, Function<ControlPlane, ControlPlane.Stepper> steppers) {
        this.verbs = verbs;
        this.context = context;
        this.registrations = new Registrations(context.pinBudget());
        this.control = new ControlPlane(verbs, context.scheduler(), this::onDeviceEvent);
        verbs.useThreads(context.scheduler().threads());
        try {
            this.stepper = steppers.apply(control);
        } catch (RejectedExecutionException e) {
            verbs.close();
            throw e;
        }
    }

    @Override
    public Poller poller() {
        return this;
    }

    @Override
    public Link open(LinkSettings settings, LinkHost host) throws LnetException {
        if (settings.nid().isLarge()) {
            throw new LnetException(Reason.BAD_ARGUMENT, "o2ib takes IPv4 addresses only");
        }
        return control.call(stepper, () -> openLink(settings, host));
    }

    private RdmaLink openLink(LinkSettings settings, LinkHost host) throws VerbsException, LnetException {
        InetAddress address = settings.nid().inetAddress();
        Listener shared = listenerAt(address);
        if (shared != null && shared.lostBy != null) {
            throw new LnetException(Reason.DEVICE_ERROR, "another net on the address is still releasing its device");
        }
        Listener listener = shared != null ? shared : Listener.open(control, settings, context.settings());
        try {
            LinkResources resources = new LinkResources(
                    control,
                    context,
                    registrations,
                    listener.device,
                    WindowProbe.choose(
                            verbs, listener.device, listener.address, settings.config(), context.pinBudget().pages),
                    settings.config(),
                    host);
            RdmaLink link = new RdmaLink(settings, context.settings(), resources, listener, this);
            opened.put(link, address);
            return link;
        } finally {
            closeIfUnused(listener, address);
        }
    }

    private @Nullable Listener listenerAt(InetAddress address) {
        return opened.keySet().stream()
                .filter(link -> address.equals(opened.get(link)))
                .map(RdmaLink::listener)
                .findFirst()
                .orElse(null);
    }

    private void closeIfUnused(Listener listener, InetAddress address) {
        if (listenerAt(address) == null) {
            listener.close();
        }
    }

    @Override
    public void onStarted(RdmaLink link) {
        started.add(link);
    }

    @Override
    public void onClosed(RdmaLink link) {
        started.remove(link);
    }

    @Override
    public void dispose(RdmaLink link) {
        try {
            control.call(stepper, () -> {
                link.resources().dispose();
                closeIfUnused(link.listener(), requireNonNull(opened.remove(link)));
                return true;
            });
        } catch (LnetException e) {
            // Only a bug gets here, and the control plane has logged it. The rest must still be freed.
        }
    }

    private void onDeviceEvent(DeviceEvent event) {
        List.copyOf(started).forEach(link -> link.onDeviceEvent(event));
    }

    @Override
    public void close() {
        stepper.stop();
        verbs.close();
    }

    @Override
    public int poll() {
        int count = 0;
        for (int i = 0; i < started.size(); i++) {
            count += started.get(i).resources().poll();
        }
        return count;
    }

    @Override
    public boolean arm() {
        for (int i = 0; i < started.size(); i++) {
            if (!started.get(i).resources().arm()) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void await(long timeoutNanos) {
        verbs.awaitCompletions(timeoutNanos);
    }

    @Override
    public void wake() {
        verbs.wakeCompletions();
    }

    @Override
    public boolean canBeWatched() {
        return true;
    }
}
