package io.jlnet.o2ib.internal.link;

import io.jlnet.internal.cause.HostCause;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.driver.PortRequest;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.internal.control.CmId;
import io.jlnet.o2ib.internal.control.ControlPlane;
import io.jlnet.o2ib.internal.verbs.CmEvent;
import io.jlnet.o2ib.internal.verbs.Device;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.o2ib.internal.wire.MessageReader;
import io.jlnet.o2ib.internal.wire.PortConnreq;
import io.jlnet.o2ib.internal.wire.Rejection;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One local address: its device, its listening id, and the o2ib nets that share them. */
public final class Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
    private static final int BACKLOG = 1024;

    public final Device device;
    public final int address;
    final AddressWatch addressWatch;
    final @Nullable String dialOnlyReason;
    /** The links that have started. On the loop. */
    final Map<Nid, RdmaLink> links = new HashMap<>();

    /** Set, on the loop, once the device or the address has gone. */
    public volatile @Nullable String lostBy;

    private final ControlPlane control;
    private final CmId id;

    private Listener(ControlPlane control, CmId id, int address, Device device, @Nullable String dialOnlyReason) {
        this.control = control;
        this.id = id;
        this.address = address;
        this.device = device;
        this.dialOnlyReason = dialOnlyReason;
        this.addressWatch =
                new AddressWatch(control, device, address, () -> lose("the address has left " + device.name()));
        id.onEvent(this::onEvent);
    }

    /** In a control job. Even a dial-only interface keeps a CM id, to receive its device's removal event. */
    public static Listener open(ControlPlane control, LinkSettings link, DriverSettings settings)
            throws VerbsException, LnetException {
        Verbs verbs = control.verbs;
        CmId id = new CmId(control);
        id.create();
        try {
            String dialOnlyReason = bind(verbs, id.handle(), link, settings);
            Device device = verbs.deviceOf(id.handle());
            if (device == null) {
                throw noDevice(link);
            }
            Listener listener = new Listener(control, id, LocalSide.addressOf(link.nid()), device, dialOnlyReason);
            if (dialOnlyReason == null) {
                verbs.listen(id.handle(), BACKLOG);
            }
            return listener;
        } catch (VerbsException e) {
            id.destroy();
            if (e.errno() == VerbsException.EADDRINUSE) {
                throw portInUse(link, settings, e);
            }
            if (e.errno() == VerbsException.ENODEV || e.errno() == VerbsException.EADDRNOTAVAIL) {
                throw noDevice(link);
            }
            throw e;
        } catch (LnetException | RuntimeException e) {
            id.destroy();
            throw e;
        }
    }

    /** Returns null if it has bound the service port, and otherwise why the interface is dial-only. */
    private static @Nullable String bind(Verbs verbs, long id, LinkSettings link, DriverSettings settings)
            throws VerbsException, LnetException {
        int address = LocalSide.addressOf(link.nid());
        String cost = ", so peers cannot dial this node and reach it only over connections that it has made";
        if (!settings.listen() || link.nid().isClient()) {
            verbs.bind(id, address, 0);
            return settings.listen() ? lacksPrivilege(link, settings, cost) : "listening is turned off" + cost;
        }
        try {
            verbs.bind(id, address, settings.portOf(link.nid()));
            return null;
        } catch (VerbsException e) {
            if (e.errno() == VerbsException.EADDRNOTAVAIL) {
                // Linux returns this for a bad address, but also for a port that is bound on the wildcard address.
                verbs.bind(id, address, 0);
                throw portInUse(link, settings, e);
            }
            if (e.errno() != VerbsException.EACCES && e.errno() != VerbsException.EPERM) {
                throw e;
            }
            verbs.bind(id, address, 0);
            return lacksPrivilege(link, settings, cost);
        }
    }

    private static String lacksPrivilege(LinkSettings link, DriverSettings settings, String cost) {
        return "RDMA port " + settings.portOf(link.nid())
                + " needs root or CAP_NET_BIND_SERVICE outside any user namespace" + cost + " ("
                + HostCause.NO_LOW_PORT.code() + ")";
    }

    private static LnetException portInUse(LinkSettings link, DriverSettings settings, VerbsException e) {
        return new LnetException(
                Reason.PORT_IN_USE,
                "RDMA port " + settings.portOf(link.nid()) + " on "
                        + link.nid().inetAddress().getHostAddress()
                        + " is in use; `rdma resource show cm_id` names its holder",
                e);
    }

    private static LnetException noDevice(LinkSettings link) {
        return new LnetException(
                Reason.NO_RDMA_DEVICE, "librdmacm finds no RDMA device for the address of " + link.interfaceName());
    }

    private void onEvent(CmId subject, CmEvent event) {
        switch (event.kind()) {
            case CONNECT_REQUEST -> onRequest(subject, event.requester(), event.requesterPort(), event.privateData());
            case DEVICE_REMOVAL -> lose(device.name() + " was removed");
            case ADDRESS_CHANGE -> addressWatch.onAddressChange();
            default -> {}
        }
    }

    void remove(Nid nid) {
        links.remove(nid);
        if (links.isEmpty()) {
            addressWatch.stop();
        }
    }

    /** In a control job. */
    boolean isPortActive() throws VerbsException {
        Device now = control.verbs.deviceOf(id.handle());
        return now != null && now.portActive();
    }

    void lose(String what) {
        lostBy = what;
        List.copyOf(links.values()).forEach(link -> link.onDeviceLost(what));
    }

    private void onRequest(CmId request, int from, int port, ByteBuffer data) {
        PortConnreq withPorts = PortConnreq.decode(data);
        PortRequest ports = withPorts == null ? null : withPorts.ports();
        MessageReader reader = new MessageReader(withPorts == null ? data : withPorts.standard());
        String violation = reader.open(0, data.remaining());
        RdmaLink link = violation == null ? linkFor(reader.ends().local(), ports) : null;
        if (link != null) {
            link.onRequest(request, from, port, reader, ports);
            return;
        }
        String sender = LocalSide.describe(from);
        links.values().stream().findFirst().map(RdmaLink::resources).ifPresent(any -> {
            if (violation == null) {
                Nid wanted = reader.ends().local();
                any.guards.log.info(LOG, "Rejected a connection from {}: this node does not have {}", sender, wanted);
            } else {
                any.protocolError(sender, "its connection request has " + violation);
            }
        });
        request.refuse(Rejection.unrecognised(ports != null).encode());
    }

    /** RDMA has no forwarded ports, so the address must be ours. */
    private @Nullable RdmaLink linkFor(Nid wanted, @Nullable PortRequest ports) {
        RdmaLink plain = links.get(wanted);
        return plain != null || ports == null || ports.wantedPort() == 0
                ? plain
                : links.entrySet().stream()
                        .filter(link -> link.getKey().withoutPort().equals(wanted))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(null);
    }

    /** In a control job. */
    public void close() {
        id.destroy();
    }
}
