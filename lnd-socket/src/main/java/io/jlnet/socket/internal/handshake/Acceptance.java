package io.jlnet.socket.internal.handshake;

import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.driver.PendingHandshakes;
import io.jlnet.internal.driver.PortRequest;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.Nid;
import io.jlnet.socket.internal.sockets.Stream;
import io.jlnet.socket.internal.wire.ConnectionRequest;
import io.jlnet.socket.internal.wire.ConnectionType;
import io.jlnet.socket.internal.wire.Hello;
import io.jlnet.socket.internal.wire.Magic;
import io.jlnet.socket.internal.wire.WireException;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listener's side of one handshake. */
final class Acceptance implements Stream.Handler {
    private static final Logger LOG = LoggerFactory.getLogger(Acceptance.class);

    final long startedAt;

    private final Scheduler scheduler;
    private final Guards guards;
    private final PendingHandshakes<InetAddress, Acceptance> handshakes;
    private final Stream stream;
    private final HandshakeIo io;
    private final Map<Nid, AcceptingLink> links;
    private final Timer deadline = new Timer(this::expire);
    private @Nullable AcceptingLink acceptingLink;
    private Nid wanted = Nid.ANY;
    private @Nullable PortRequest ports;

    Acceptance(
            Scheduler scheduler,
            Guards guards,
            Stream stream,
            Map<Nid, AcceptingLink> links,
            PendingHandshakes<InetAddress, Acceptance> handshakes) {
        this.scheduler = scheduler;
        this.stream = stream;
        this.io = new HandshakeIo(stream);
        this.links = links;
        this.guards = guards;
        this.handshakes = handshakes;
        this.startedAt = scheduler.now();
        handshakes.add(this, stream.remote().address());
    }

    void start(long timeoutNanos) {
        scheduler.schedule(deadline, timeoutNanos);
        stream.setHandler(this);
        stream.watchReads(true);
    }

    boolean isFor(AcceptingLink link) {
        return acceptingLink == link;
    }

    @Override
    public void onReadable() {
        try {
            if (acceptingLink == null) {
                readRequest();
            }
            if (acceptingLink != null) {
                readHello(acceptingLink);
            }
        } catch (WireException e) {
            // The counter is per node, so any link can report it.
            (acceptingLink != null ? acceptingLink : links.values().iterator().next()).onBadHello();
            guards.malformed(stream.remote(), "it sent " + e.getMessage());
            close();
        } catch (IOException e) {
            drop(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void onWritable() {}

    private void readRequest() throws IOException {
        if (!io.has(Magic.PREFIX_SIZE)) {
            return;
        }
        Magic magic = Magic.detect(io.bytes);
        if (magic != Magic.REQUEST && magic != Magic.HELLO) {
            throw new WireException("no connection request");
        }
        int size = magic == Magic.REQUEST ? ConnectionRequest.sizeOf(Magic.version(io.bytes)) : 0;
        if (size == 0) {
            io.writeLast(ConnectionRequest.versionNotice());
            drop("its connection request is in an unknown version");
        } else if (io.has(size)) {
            wanted = ConnectionRequest.decode(io.bytes);
            ports = ConnectionRequest.portsOf(io.bytes);
            io.nextPart();
            acceptingLink = ports == null ? links.get(wanted) : linkFor(ports);
            if (acceptingLink == null) {
                refuseWithOwnNid();
                drop("it asked for " + wanted + ", which is not ours");
            }
        }
    }

    private @Nullable AcceptingLink linkFor(PortRequest request) {
        return links.values().stream()
                .filter(link -> request.isFor(link.identity().nid(), wanted))
                .findFirst()
                .orElse(null);
    }

    /** A kernel just closes. A refusal that has our NID lets any dialler report the mismatch. */
    private void refuseWithOwnNid() throws IOException {
        Optional<Identity> self = links.values().stream()
                .filter(link -> link.allows(stream.remote()))
                .map(AcceptingLink::identity)
                // A hello has no room for the port, and a refusal under the wanted NID would mean "try again".
                .filter(identity -> !identity.nid().withoutPort().equals(wanted))
                .min(Comparator.comparing(Identity::nid));
        if (self.isPresent()) {
            io.writeLast(refusal(self.get()));
        }
    }

    private static ByteBuffer refusal(Identity self) {
        return self.hello(Hello.usualFor(self.nid()), self.nid(), 0, null).encode();
    }

    private void readHello(AcceptingLink link) throws IOException {
        if (!io.has(Magic.PREFIX_SIZE)) {
            return;
        }
        if (Magic.detect(io.bytes) != Magic.HELLO) {
            throw new WireException("no hello after its connection request");
        }
        Identity self = link.identity();
        int version = Magic.version(io.bytes);
        if (!Hello.isKnown(version) || (self.nid().isLarge() && !Hello.hasLargeNids(version))) {
            io.writeLast(refusal(self));
            drop("its hello is in a version that " + self.nid() + " cannot use");
            return;
        }
        Hello hello = io.restOfHello();
        if (hello != null) {
            answer(link, hello.standard(), version);
        }
    }

    private void answer(AcceptingLink link, Hello hello, int version) throws IOException {
        ConnectionType theirs = hello.type();
        if (theirs == null || hello.source().equals(Nid.ANY)) {
            throw new WireException("a hello without a type or a NID");
        }
        Identity self = link.identity();
        ConnectionType type = theirs.inverse();
        if (ports != null && !hello.source().net().equals(self.nid().net())) {
            throw new WireException("a hello from another net than it asked for");
        }
        Nid dialler = ports == null
                ? link.nameOfDialler(hello, stream.remote())
                : ports.nameOfDialler(
                        hello.source(),
                        Nid.of(stream.remote().address(), self.nid().net()),
                        wanted,
                        self.nid());
        switch (link.decide(dialler, ports != null, hello, type, stream.remote())) {
            case FORBID -> close();
            case REFUSE -> {
                io.writeLast(self.hello(version, hello.source(), 0, null).encode());
                drop("we told it to try again");
            }
            case ACCEPT -> {
                // Echoing its incarnation tells a dialler on a high port that we trust the NID in its hello. A kernel
                // does not.
                long echo = stream.remote().isLow() ? 0 : hello.sourceIncarnation();
                io.write(self.hello(version, hello.source(), echo, type).encode());
                end();
                link.adopt(
                        new HandshakeResult(stream, dialler, ports != null, hello, type, io.isSwapped(), false, false));
            }
        }
    }

    void expire() {
        guards.stalled(stream.remote() + " did not finish its hello in time");
        close();
    }

    void evict() {
        guards.refuse(Limit.HANDSHAKES, "to wait longer for the hello from " + stream.remote());
        close();
    }

    void drop(String why) {
        guards.log.debug(LOG, "Closed the connection from {}: {}", stream.remote(), why);
        close();
    }

    private void close() {
        end();
        stream.close();
    }

    private void end() {
        scheduler.cancel(deadline);
        handshakes.remove(this);
    }
}
