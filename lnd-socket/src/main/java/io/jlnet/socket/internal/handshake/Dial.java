package io.jlnet.socket.internal.handshake;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.PortRequest;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.internal.runtime.loop.Timer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.sockets.Endpoint;
import io.jlnet.socket.internal.sockets.Sockets;
import io.jlnet.socket.internal.sockets.Stream;
import io.jlnet.socket.internal.wire.ConnectionRequest;
import io.jlnet.socket.internal.wire.ConnectionType;
import io.jlnet.socket.internal.wire.Hello;
import io.jlnet.socket.internal.wire.Magic;
import io.jlnet.socket.internal.wire.WireException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One attempt at one connection. Unless it is cancelled, it has exactly one outcome. */
public final class Dial implements Stream.Handler {
    /** Receives the outcome. */
    public interface Listener {
        void onCompleted(HandshakeResult handshake);

        /** The peer asks for a retry, in the given protocol version. */
        void onRefused(int version);

        /** The peer does not know the request that carries ports. */
        void onPortsRejected();

        void onFailed(Fault why);
    }

    private final Scheduler scheduler;
    private final Sockets sockets;
    private final DialSettings settings;
    private final Nid peer;
    private final Endpoint target;
    private final ConnectionType type;
    private final int version;
    private final @Nullable PortRequest ports;
    private final Listener listener;
    private final DialFaults faults;
    private final Timer deadline = new Timer(() -> fail(waitReason()));
    private @Nullable Stream stream;
    private @Nullable HandshakeIo io;
    private Endpoint source;
    private long startedAt;
    private long connectingSince;

    public Dial(
            Scheduler scheduler,
            Sockets sockets,
            DialSettings settings,
            Nid peer,
            ConnectionType type,
            int version,
            @Nullable PortRequest ports,
            Listener listener) {
        this.ports = ports;
        this.scheduler = scheduler;
        this.sockets = sockets;
        this.settings = settings;
        this.peer = peer;
        this.target = settings.endpointOf(peer);
        this.source = Endpoint.of(settings.self().nid(), 0);
        this.type = type;
        this.version = version;
        this.listener = listener;
        this.faults = new DialFaults(settings.self().nid(), peer, target);
    }

    /** The outcome may come before this returns. */
    public void start() {
        startedAt = scheduler.now();
        scheduler.schedule(deadline, settings.timeoutNanos().getAsLong());
        connect();
    }

    private void connect() {
        connectingSince = scheduler.now();
        // A server on a high port of its own takes any port, and many clients on one address would use up the low ones.
        boolean fromLowPort = settings.fromLowPort() && (peer.isPlain() || target.isLow());
        try {
            stream = sockets.dial(settings.self().nid().inetAddress(), fromLowPort, target, settings.tos());
        } catch (LnetException e) {
            fail(Fault.of(e));
            return;
        }
        source = stream.local();
        stream.setHandler(this);
        stream.watchWrites(true);
    }

    /** Reconnects if the SYN has been unanswered for so long that TCP's own retransmissions have become rare. */
    public void restartIfUnanswered() {
        if (stream != null && !hasSentHello() && scheduler.now() - connectingSince > DialFaults.ARP_LATEST) {
            stream.close();
            connect();
        }
    }

    public boolean hasSentHello() {
        return io != null;
    }

    /** Returns what the dial is waiting for, as the fault to report on a time-out. */
    public Fault waitReason() {
        return hasSentHello() ? faults.helloUnanswered() : faults.silent(source, scheduler.now() - startedAt);
    }

    @Override
    public void onWritable() {
        Stream connecting = requireNonNull(stream);
        try {
            if (!connecting.finishConnect()) {
                return;
            }
            connecting.watchWrites(false);
            io = new HandshakeIo(connecting);
            ByteBuffer request = ports == null ? ConnectionRequest.encode(peer) : ConnectionRequest.encode(peer, ports);
            ByteBuffer hello =
                    settings.self().hello(versionOn(connecting), peer, 0, type).encode();
            io.write(ByteBuffer.allocate(request.remaining() + hello.remaining())
                    .put(request)
                    .put(hello)
                    .flip());
            connecting.watchReads(true);
        } catch (LnetException e) {
            fail(faults.connectFailed(e, scheduler.now() - connectingSince));
        } catch (IOException e) {
            fail(faults.closed(connecting.local()));
        }
    }

    private int versionOn(Stream connected) {
        return peer.isLarge() && !connected.local().isLow() ? Hello.V4_FROM_HIGH_PORT : version;
    }

    @Override
    public void onReadable() {
        Stream connected = requireNonNull(stream);
        try {
            if (!requireNonNull(io).has(Magic.PREFIX_SIZE)) {
                return;
            }
            Magic magic = Magic.detect(io.bytes);
            if (magic == null) {
                fail(faults.notLnet());
                return;
            }
            if (magic == Magic.REQUEST && ports != null) {
                cancel();
                listener.onPortsRejected();
                return;
            }
            Hello answer = readAnswer(io, magic);
            if (answer != null) {
                take(answer, connected, io.isSwapped());
            }
        } catch (WireException e) {
            fail(new Fault(Reason.PROTOCOL_ERROR, target + " answered with " + e.getMessage()));
        } catch (IOException e) {
            fail(faults.closed(connected.local()));
        }
    }

    private static @Nullable Hello readAnswer(HandshakeIo io, Magic magic) throws IOException {
        if (magic == Magic.REQUEST) {
            throw new WireException("a notice that it does not know our version of the connection request");
        }
        int theirs = magic == Magic.VERSION_1_HELLO ? 1 : Magic.version(io.bytes);
        if (!Hello.isKnown(theirs)) {
            throw new WireException("a hello in version " + theirs + ", and jlnet speaks versions 2 to 4");
        }
        return io.restOfHello();
    }

    private void take(Hello answer, Stream connected, boolean swapped) throws WireException {
        // A port may be forwarded to a server with another address.
        if (peer.isPlain()
                ? !answer.source().equals(peer)
                : !answer.source().net().equals(peer.net())) {
            fail(faults.answeredAs(answer.source()));
            return;
        }
        boolean jlnetOnly = versionOn(connected) == Hello.V4_FROM_HIGH_PORT;
        if (jlnetOnly && answer.version() != Hello.V4_FROM_HIGH_PORT) {
            fail(faults.kernelOverIpv6());
            return;
        }
        if (answer.type() == null) {
            cancel();
            listener.onRefused(answer.standard().version());
            return;
        }
        if (answer.type() != type.inverse() || answer.version() != versionOn(connected)) {
            throw new WireException("type " + answer.type() + " in version " + answer.version() + " to our type " + type
                    + " in version " + version);
        }
        // A kernel identifies a dialler on a high port by its socket. jlnet trusts the hello, and echoes our
        // incarnation to show it.
        boolean helloTrusted = !target.isLow()
                && answer.destinationIncarnation() == settings.self().incarnation();
        boolean anonymous = !connected.local().isLow() && !helloTrusted && !jlnetOnly && ports == null;
        scheduler.cancel(deadline);
        stream = null;
        listener.onCompleted(
                new HandshakeResult(connected, peer, ports != null, answer.standard(), type, swapped, true, anonymous));
    }

    private void fail(Fault why) {
        cancel();
        listener.onFailed(why);
    }

    public void cancel() {
        scheduler.cancel(deadline);
        if (stream != null) {
            stream.close();
            stream = null;
        }
    }
}
