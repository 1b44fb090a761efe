package io.jlnet.o2ib.internal.link;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.driver.PortRequest;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.memory.Registrar;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.internal.connection.LinkResources;
import io.jlnet.o2ib.internal.control.CmId;
import io.jlnet.o2ib.internal.verbs.Device;
import io.jlnet.o2ib.internal.verbs.DeviceEvent;
import io.jlnet.o2ib.internal.wire.ConnectionEnds;
import io.jlnet.o2ib.internal.wire.MessageReader;
import io.jlnet.o2ib.internal.wire.Rejection;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One o2ib interface and its peers. */
public final class RdmaLink implements Link {

    /** The link's callbacks to its driver. */
    public interface Parent {
        void onStarted(RdmaLink link);

        void onClosed(RdmaLink link);

        /** Off the loop. */
        void dispose(RdmaLink link);
    }

    final Handshakes handshakes;
    private final LocalSide local;
    private final RequestCheck requestCheck;
    private final Listener listener;
    private final Parent parent;
    private final Map<Nid, RdmaPeer> peers = new LinkedHashMap<>();
    /** The last peer sent to, which saves a map lookup for consecutive messages. */
    private @Nullable RdmaPeer latest;

    /** Set once nothing more can be sent. */
    private @Nullable Fault stoppedBy;

    public RdmaLink(
            LinkSettings link, DriverSettings settings, LinkResources resources, Listener listener, Parent parent) {
        long micros = TimeUnit.MICROSECONDS.convert(Duration.between(Instant.EPOCH, link.startedAt()));
        this.local = new LocalSide(link.nid(), Math.max(1, micros), link.config(), settings, resources);
        this.handshakes = new Handshakes(resources.guards, resources.scheduler);
        this.requestCheck = new RequestCheck(local, handshakes);
        this.listener = listener;
        this.parent = parent;
    }

    public LinkResources resources() {
        return local.resources();
    }

    public Listener listener() {
        return listener;
    }

    @Override
    public void start() {
        listener.links.put(local.nid(), this);
        parent.onStarted(this);
        String lostBy = listener.lostBy;
        if (lostBy != null) {
            onDeviceLost(lostBy);
        } else {
            onPortState(listener.device.portActive());
            // Port events since the listener was opened were not handled, so query the state again.
            resources().control.submit(listener::isPortActive, this::onPortState, why -> {});
        }
    }

    private void onPortState(boolean active) {
        if (stoppedBy == null) {
            listener.addressWatch.onPortState(active);
            resources().host.setUp(active);
        }
    }

    @Override
    public void send(Outbound message) {
        if (latest == null || !latest.nid.equals(message.peer)) {
            latest = peers.get(message.peer);
        }
        RdmaPeer peer = latest;
        Fault refusal = stoppedBy != null || peer != null ? stoppedBy : dialRefusal(message.peer);
        if (refusal != null) {
            message.failed(refusal, false);
        } else if (message.header.hasLargeNid()) {
            message.failed(cannotCarry(message.header), false);
        } else {
            (peer != null ? peer : peer(message.peer)).send(message);
        }
    }

    private static Fault cannotCarry(Header header) {
        return Fault.ofLargeNid("o2ib has no room for an IPv6 NID, so it cannot carry a message from " + header.source
                + " to " + header.destination);
    }

    private @Nullable Fault dialRefusal(Nid nid) {
        if (nid.equals(local.nid())) {
            return listener.dialOnlyReason == null
                    ? null
                    : new Fault(Reason.NOT_LISTENING, "this node cannot dial itself: " + listener.dialOnlyReason);
        }
        Fault refusal = local.settings().allowed().test(nid) ? PortRequest.dialRefusal(nid) : Fault.notAllowed(nid);
        return refusal != null ? refusal : resources().guards.connectionRefusal(nid);
    }

    @Override
    public boolean knowsPorts(Nid nid) {
        RdmaPeer peer = peers.get(nid);
        return peer != null && !peer.asPlainNid;
    }

    @Override
    public List<Nid> plainNidUsers() {
        return peers.values().stream()
                .filter(peer -> peer.asPlainNid)
                .map(peer -> peer.nid)
                .toList();
    }

    private RdmaPeer peer(Nid nid) {
        return peers.computeIfAbsent(nid, added -> new RdmaPeer(this, local, added));
    }

    void forget(RdmaPeer peer) {
        peers.remove(peer.nid, peer);
        latest = null;
    }

    /** Handles a well-formed connection request for this interface. */
    void onRequest(CmId request, int from, int port, MessageReader reader, @Nullable PortRequest ports) {
        if (!requestCheck.admitsPort(from, port)) {
            // The same rejection as a kernel's, which checks the port before it reads the request.
            request.refuse(Rejection.unrecognised(ports != null).encode());
            return;
        }
        ConnectionEnds ends = reader.ends();
        Net net = local.nid().net();
        Nid dialler = ports == null || !ends.peer().net().equals(net)
                ? ends.peer()
                : ports.nameOfDialler(ends.peer(), LocalSide.nidAt(from, net), ends.local(), local.nid());
        int why = stoppedBy != null ? Rejection.NO_RESOURCES : requestCheck.check(dialler, from, reader);
        if (why == RequestCheck.ADMITTED) {
            peer(dialler).accept(request, from, ends.peerStamp(), reader.params());
        } else {
            request.refuse(local.rejection(why));
        }
    }

    public void onDeviceEvent(DeviceEvent event) {
        Device device = listener.device;
        if (event.context() != device.context()) {
            return;
        }
        switch (event.kind()) {
            case PORT_ACTIVE, PORT_ERROR -> {
                if (event.subject() == device.port()) {
                    onPortState(event.kind() == DeviceEvent.Kind.PORT_ACTIVE);
                }
            }
            case DEVICE_FATAL -> onDeviceLost(device.name() + " has failed");
            default -> resources().onQueueEvent(event);
        }
    }

    /** Gives up the listener: it is bound to the interface that had the address, which may move to another. */
    @Override
    public void addressLost(String what) {
        listener.lose(what);
    }

    void onDeviceLost(String what) {
        if (stoppedBy == null) {
            stop(new Fault(Reason.DEVICE_ERROR, what));
            resources().host.deviceLost(what);
        }
    }

    private void stop(Fault why) {
        stoppedBy = why;
        List.copyOf(peers.values()).forEach(peer -> peer.abandon(why));
    }

    @Override
    public boolean withdraw(Outbound message) {
        // A message is queued only while none of it has been posted.
        return LinkedQueue.unlink(message);
    }

    @Override
    public void disconnect(Nid nid, Fault why) {
        RdmaPeer peer = peers.get(nid);
        if (peer != null) {
            peer.abandon(why);
        }
    }

    @Override
    public @Nullable Fault waitReason(Nid nid) {
        RdmaPeer peer = peers.get(nid);
        return peer == null ? null : peer.waitReason();
    }

    @Override
    public long progress(Nid nid) {
        RdmaPeer peer = peers.get(nid);
        return peer == null ? 0 : peer.progress();
    }

    @Override
    public void probe(Nid nid) {
        RdmaPeer peer = peers.get(nid);
        if (peer != null) {
            peer.probe();
        }
    }

    @Override
    public Registrar registrar() {
        return resources().domain;
    }

    @Override
    public @Nullable String dialOnlyReason() {
        return listener.dialOnlyReason;
    }

    @Override
    public boolean carriesOwnTraffic() {
        return true;
    }

    @Override
    public Map<String, Object> tunables() {
        Map<String, Object> tunables = new LinkedHashMap<>();
        tunables.put("peercredits_hiw", local.offer().depth() / 2);
        tunables.put("conns_per_peer", local.connsPerPeer());
        tunables.put("timeout", TimeUnit.NANOSECONDS.toSeconds(resources().timeoutNanos()));
        tunables.put("tos", local.config().tos());
        tunables.put("ack_timeout", local.config().ackTimeout());
        tunables.put("retry_count", local.config().retryCount());
        tunables.put("relaxed_ordering", local.config().relaxedOrdering() ? 1 : 0);
        tunables.put("huge_pages", local.config().hugePages() ? 1 : 0);
        tunables.put("windows_on_demand", local.config().windowsOnDemand() ? 1 : 0);
        tunables.put("numa_local", local.config().numaLocal() ? 1 : 0);
        tunables.put("whole_writes", local.config().wholeWrites() ? 1 : 0);
        tunables.put("device", listener.device.name());
        tunables.put("sink_protection", resources().domain.protection.name().toLowerCase(Locale.ROOT));
        return tunables;
    }

    @Override
    public List<Listing> connections() {
        return peers.values().stream().flatMap(RdmaPeer::connectionListings).toList();
    }

    @Override
    public List<Listing> peers() {
        return peers.values().stream().map(RdmaPeer::listing).toList();
    }

    @Override
    public void close(Runnable done) {
        listener.remove(local.nid());
        if (stoppedBy == null) {
            stop(new Fault(Reason.SHUT_DOWN, local.nid() + " was shut down"));
        }
        resources().whenEmpty(() -> {
            parent.onClosed(this);
            done.run();
        });
    }

    @Override
    public void dispose() {
        parent.dispose(this);
    }
}
