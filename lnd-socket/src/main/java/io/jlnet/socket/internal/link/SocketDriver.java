package io.jlnet.socket.internal.link;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.cause.HostCause;
import io.jlnet.internal.driver.Driver;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkHost;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.runtime.loop.Poller;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.socket.internal.frames.Staging;
import io.jlnet.socket.internal.handshake.Acceptor;
import io.jlnet.socket.internal.handshake.DialSettings;
import io.jlnet.socket.internal.handshake.Identity;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.sockets.ListeningSocket;
import io.jlnet.socket.internal.sockets.Sockets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node's tcp driver. It opens links by the rules for ports and privilege, and shares listeners between them. */
public final class SocketDriver implements Driver {
    private static final int MAX_CONNS_AT_UNKNOWN_SPEED = 3;

    private final Scheduler scheduler;
    private final DriverSettings settings;
    private final Guards guards;
    private final Sockets sockets;
    private final Staging staging = new Staging();
    private final Map<Endpoint, SharedAcceptor> acceptors = new HashMap<>();
    private final List<LinkSettings> links = new ArrayList<>();
    private final int cpus;

    private static final class SharedAcceptor {
        final Acceptor acceptor;
        int links;

        SharedAcceptor(Acceptor acceptor) {
            this.acceptor = acceptor;
        }
    }

    public SocketDriver(Scheduler scheduler, DriverSettings settings, Guards guards, Sockets sockets) {
        this.scheduler = scheduler;
        this.settings = settings;
        this.guards = guards;
        this.sockets = sockets;
        this.cpus = sockets.cpus();
    }

    @Override
    public Poller poller() {
        return sockets.poller();
    }

    @Override
    public Link open(LinkSettings link, LinkHost host) throws LnetException {
        Nid nid = link.nid();
        Endpoint at = Endpoint.of(nid, settings.portOf(nid));
        boolean lowPorts = sockets.mayBindLowPorts(at.address());
        long incarnation = Duration.between(Instant.EPOCH, link.startedAt()).toNanos();
        long timeoutNanos = settings.timeout().toNanos();
        DialSettings dial = new DialSettings(
                new Identity(nid, incarnation),
                settings.acceptPort(),
                lowPorts,
                link.config().tos(),
                () -> host.timeoutNanos(timeoutNanos));
        Acceptor acceptor = settings.listen() && !nid.isClient() ? acquire(at) : null;
        int threads = addLink(link);
        LinkContext context = new LinkContext(
                scheduler,
                sockets,
                staging,
                guards,
                host,
                dial,
                new DialSlots(scheduler),
                settings.allowed(),
                connsPerPeer(link),
                connsInBulk(link, threads),
                acceptor == null,
                threads);
        return new SocketLink(context, acceptor, acceptor == null ? dialOnlyReason(at, lowPorts) : null, () -> {
            removeLink(link);
            if (acceptor != null) {
                release(at);
            }
        });
    }

    /** Returns how many I/O threads the link can count on. */
    private synchronized int addLink(LinkSettings link) {
        links.add(link);
        sockets.limitIoThreads(IoThreadCount.of(links, cpus));
        return scheduler.isDrivenByCallers() ? 0 : IoThreadCount.of(List.of(link), cpus);
    }

    private synchronized void removeLink(LinkSettings link) {
        links.remove(link);
        sockets.limitIoThreads(IoThreadCount.of(links, cpus));
    }

    /** By default as in the kernel: 1 below 4 Gbit/s, and one more for each fourfold increase. */
    private static int connsPerPeer(LinkSettings link) {
        if (link.config().connsPerPeer() > 0) {
            return link.config().connsPerPeer();
        }
        long gigabits = Math.max(1, link.speedMbit() / 1000);
        return (Long.SIZE - 1 - Long.numberOfLeadingZeros(gigabits)) / 2 + 1;
    }

    /** A link that reports no speed, as a cloud's does, may be much faster than one connection on one core. */
    private static int connsInBulk(LinkSettings link, int threads) {
        boolean unknown = link.config().connsPerPeer() == 0 && link.speedMbit() <= 0;
        return Math.max(connsPerPeer(link), unknown ? Math.min(MAX_CONNS_AT_UNKNOWN_SPEED, threads) : 0);
    }

    private String dialOnlyReason(Endpoint at, boolean lowPorts) {
        String cause = settings.listen()
                ? "this process may not listen on port " + at.port()
                : "this node is set not to listen";
        String cost = ", so peers reach it only over connections that it has dialled";
        if (!lowPorts && at.isLow()) {
            cost += ", and since it dials from a high port, only peers that accept high ports (accept=all) answer";
        }
        String fix = settings.listen()
                ? "; run as root, grant CAP_NET_BIND_SERVICE, or give this node a port above 1023 with NodeBuilder.port or --port ("
                        + HostCause.NO_LOW_PORT.code() + ")"
                : "; to listen, start it without NodeBuilder.dialOnly or accept=none";
        return cause + cost + fix;
    }

    private synchronized @Nullable Acceptor acquire(Endpoint at) throws LnetException {
        SharedAcceptor shared = acceptors.get(at);
        if (shared == null) {
            ListeningSocket port = sockets.listen(at);
            if (port == null) {
                return null;
            }
            shared = new SharedAcceptor(new Acceptor(scheduler, port, at, settings, guards));
            acceptors.put(at, shared);
        }
        shared.links++;
        return shared.acceptor;
    }

    private synchronized void release(Endpoint at) {
        SharedAcceptor shared = requireNonNull(acceptors.get(at));
        if (--shared.links == 0) {
            acceptors.remove(at);
            shared.acceptor.dispose();
        }
    }

    @Override
    public void close() {
        sockets.close();
    }
}
