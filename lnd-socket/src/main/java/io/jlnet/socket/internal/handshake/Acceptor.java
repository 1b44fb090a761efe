package io.jlnet.socket.internal.handshake;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.collect.LinkedQueue;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.loop.Scheduler;
import io.jlnet.internal.loop.Timer;
import io.jlnet.lnet.Nid;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.sockets.Port;
import io.jlnet.socket.internal.sockets.Stream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listener on one address, for all the links that have that address. */
public final class Acceptor {
    public static final int MOST_HANDSHAKES = 512;

    private static final Logger LOG = LoggerFactory.getLogger(Acceptor.class);
    private static final int ACCEPTS_PER_POLL = 32;
    private static final long HANDSHAKE_TIMEOUT = TimeUnit.SECONDS.toNanos(5);
    private static final long PAUSE_AFTER_FAILURE = TimeUnit.MILLISECONDS.toNanos(100);

    private final Scheduler scheduler;
    private final Port port;
    private final Endpoint at;
    private final boolean demandsLowPort;
    private final long timeoutNanos;
    private final Map<Nid, Callee> callees = new HashMap<>();
    private final LinkedQueue<Answer> handshakes = new LinkedQueue<>();
    private final Timer pause = new Timer(this::watch);
    private boolean failing;

    public Acceptor(Scheduler scheduler, Port port, Endpoint at, DriverSettings settings) {
        this.scheduler = scheduler;
        this.port = port;
        this.at = at;
        this.demandsLowPort = at.isLow() && !settings.acceptHighPorts();
        this.timeoutNanos = Math.min(HANDSHAKE_TIMEOUT, settings.timeout().toNanos());
    }

    public void add(Callee link) {
        callees.put(link.identity().nid(), link);
        watch();
    }

    public void remove(Callee link) {
        callees.remove(link.identity().nid(), link);
        for (Answer answer = handshakes.peek(), next; answer != null; answer = next) {
            next = answer.next();
            if (callees.isEmpty() || answer.isFor(link)) {
                answer.drop("the net is going down");
            }
        }
        if (callees.isEmpty()) {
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
            // The connection still waits, so with no descriptor for it every poll would fail in the same way.
            if (!failing) {
                LOG.warn("Cannot accept connections on {}: {}", at, e.getMessage());
            }
            failing = true;
            port.unwatch();
            scheduler.schedule(pause, PAUSE_AFTER_FAILURE);
        }
    }

    private void admit(Stream stream) {
        if (demandsLowPort && !stream.remote().isLow()) {
            LOG.debug("Closed the connection from {}: its port is not below 1024", stream.remote());
            stream.close();
            return;
        }
        if (handshakes.size() >= MOST_HANDSHAKES) {
            // A good peer is done in one round trip, so the oldest is the least likely to be one.
            requireNonNull(handshakes.peek()).drop("too many handshakes are under way");
        }
        Answer answer = new Answer(scheduler, stream, callees);
        handshakes.add(answer);
        answer.start(timeoutNanos);
    }

    /** Frees the port, after the last link was removed. Off the loop. */
    public void dispose() {
        port.close();
    }
}
