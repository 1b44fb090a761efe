package io.jlnet.socket.internal.handshake;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.driver.PendingHandshakes;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.Nid;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.sockets.ListeningSocket;
import io.jlnet.socket.internal.sockets.Stream;
import java.io.IOException;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listener on one address, for all the links that have that address. */
public final class Acceptor {

    private static final Logger LOG = LoggerFactory.getLogger(Acceptor.class);
    private static final int ACCEPTS_PER_POLL = 32;
    private static final long HANDSHAKE_TIMEOUT = TimeUnit.SECONDS.toNanos(5);
    private static final long PAUSE_AFTER_FAILURE = TimeUnit.MILLISECONDS.toNanos(100);

    /** When descriptors run out, handshakes older than this are closed. */
    private static final long SLOW_HANDSHAKE = TimeUnit.SECONDS.toNanos(1);

    private final Scheduler scheduler;
    private final Guards guards;
    private final ListeningSocket port;
    private final Endpoint at;
    private final boolean demandsLowPort;
    private final long timeoutNanos;
    private final Map<Nid, AcceptingLink> links = new HashMap<>();
    private final PendingHandshakes<InetAddress, Acceptance> handshakes = new PendingHandshakes<>();
    private final Timer pause = new Timer(this::watch);
    private boolean failing;

    public Acceptor(Scheduler scheduler, ListeningSocket port, Endpoint at, DriverSettings settings, Guards guards) {
        this.guards = guards;
        this.scheduler = scheduler;
        this.port = port;
        this.at = at;
        this.demandsLowPort = !settings.acceptsHighPortsOn(at.port());
        this.timeoutNanos = Math.min(HANDSHAKE_TIMEOUT, settings.timeout().toNanos());
    }

    public void add(AcceptingLink link) {
        links.put(link.identity().nid(), link);
        watch();
    }

    public void remove(AcceptingLink link) {
        links.remove(link.identity().nid(), link);
        for (Acceptance acceptance : handshakes.all()) {
            if (links.isEmpty() || acceptance.isFor(link)) {
                acceptance.drop("the net is going down");
            }
        }
        if (links.isEmpty()) {
            scheduler.cancel(pause);
            port.unwatch();
        }
    }

    private void watch() {
        port.watch(this::acceptSome);
    }

    private void acceptSome() {
        try {
            Stream stream;
            for (int i = 0; i < ACCEPTS_PER_POLL && (stream = port.accept()) != null; i++) {
                failing = false;
                admit(stream);
            }
        } catch (IOException e) {
            // The connection stays in the backlog, so without a pause every poll would fail again.
            if (!failing) {
                guards.log.warn(LOG, "Cannot accept connections on {}: {}", at, e.getMessage());
            }
            failing = true;
            for (Acceptance acceptance : handshakes.all()) {
                if (scheduler.now() - acceptance.startedAt >= SLOW_HANDSHAKE) {
                    acceptance.expire();
                }
            }
            port.unwatch();
            scheduler.schedule(pause, PAUSE_AFTER_FAILURE);
        }
    }

    private void admit(Stream stream) {
        if (demandsLowPort && !stream.remote().isLow()) {
            guards.deny("a connection from " + stream.remote(), "its port is not below 1024");
            stream.close();
            return;
        }
        new Acceptance(scheduler, guards, stream, links, handshakes).start(timeoutNanos);
        while (handshakes.size() > guards.limit(Limit.HANDSHAKES)) {
            requireNonNull(handshakes.toEvict(0)).evict();
        }
    }

    /** Frees the port, after the last link was removed. Off the loop. */
    public void dispose() {
        port.close();
    }
}
