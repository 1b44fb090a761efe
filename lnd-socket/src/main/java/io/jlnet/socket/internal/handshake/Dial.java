package io.jlnet.socket.internal.handshake;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.loop.Scheduler;
import io.jlnet.internal.loop.Timer;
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
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One attempt at one connection. Unless it is cancelled, it has exactly one outcome. */
public final class Dial implements Stream.Handler {
    /** Longer than a failed ARP takes to be reported. */
    private static final long STALE_CONNECT = TimeUnit.SECONDS.toNanos(4);

    private static final String KERNEL_AND_IPV6 =
            "over IPv6 a kernel demands a source port below 1024, which takes root or CAP_NET_BIND_SERVICE here";

    /** Takes the outcome. */
    public interface Listener {
        void onAgreed(Agreement agreement);

        /** The peer says to try again, in the given version. */
        void onRefused(int version);

        void onFailed(Fault why);
    }

    private final Scheduler scheduler;
    private final Sockets sockets;
    private final DialSettings settings;
    private final Nid peer;
    private final Endpoint target;
    private final ConnectionType type;
    private final int version;
    private final Listener listener;
    private final Timer deadline = new Timer(() -> fail(obstacle()));
    private @Nullable Stream stream;
    private @Nullable Exchange exchange;
    private long connectingSince;

    public Dial(
            Scheduler scheduler,
            Sockets sockets,
            DialSettings settings,
            Nid peer,
            ConnectionType type,
            int version,
            Listener listener) {
        this.scheduler = scheduler;
        this.sockets = sockets;
        this.settings = settings;
        this.peer = peer;
        this.target = Endpoint.of(peer, settings.port());
        this.type = type;
        this.version = version;
        this.listener = listener;
    }

    /** The outcome may come before this returns. */
    public void start() {
        scheduler.schedule(deadline, settings.timeoutNanos());
        connect();
    }

    private void connect() {
        connectingSince = scheduler.now();
        try {
            stream = sockets.dial(settings.self().nid().inetAddress(), settings.fromLowPort(), target, settings.tos());
        } catch (LnetException e) {
            fail(Fault.of(e));
            return;
        }
        stream.setHandler(this);
        stream.watchWrites(true);
    }

    /** Starts over if TCP has had no answer for so long that its own retries have become rare. */
    public void hurry() {
        if (stream != null && !hasSentHello() && scheduler.now() - connectingSince > STALE_CONNECT) {
            stream.close();
            connect();
        }
    }

    public boolean hasSentHello() {
        return exchange != null;
    }

    /** Returns what this is waiting for. */
    public Fault obstacle() {
        return hasSentHello()
                ? new Fault(Reason.TIMED_OUT, target + " took the connection but has not answered our hello")
                : new Fault(
                        Reason.PEER_UNREACHABLE,
                        "nothing answers at " + target + ": the host is down, or a firewall drops the connection");
    }

    @Override
    public void onWritable() {
        Stream connecting = requireNonNull(stream);
        try {
            if (!connecting.finishConnect()) {
                return;
            }
            connecting.watchWrites(false);
            exchange = new Exchange(connecting);
            ByteBuffer request = ConnectionRequest.encode(peer);
            ByteBuffer hello =
                    settings.self().hello(versionOn(connecting), peer, 0, type).encode();
            exchange.write(ByteBuffer.allocate(request.remaining() + hello.remaining())
                    .put(request)
                    .put(hello)
                    .flip());
            connecting.watchReads(true);
        } catch (LnetException e) {
            fail(Fault.of(e));
        } catch (IOException e) {
            fail(closedOnUs(connecting));
        }
    }

    private int versionOn(Stream connected) {
        return peer.isLarge() && !connected.local().isLow() ? Hello.V4_FROM_HIGH_PORT : version;
    }

    @Override
    public void onReadable() {
        Stream connected = requireNonNull(stream);
        try {
            Hello answer = readAnswer(requireNonNull(exchange));
            if (answer != null) {
                take(answer, connected, exchange.isSwapped());
            }
        } catch (WireException e) {
            fail(new Fault(Reason.PROTOCOL_ERROR, target + " answered with " + e.getMessage()));
        } catch (IOException e) {
            fail(closedOnUs(connected));
        }
    }

    private static @Nullable Hello readAnswer(Exchange exchange) throws IOException {
        if (!exchange.has(Magic.PREFIX_SIZE)) {
            return null;
        }
        Magic magic = Magic.detect(exchange.bytes);
        if (magic == null) {
            throw new WireException("something that is not LNet");
        }
        if (magic == Magic.REQUEST) {
            throw new WireException("a notice that it does not know our version of the connection request");
        }
        int theirs = magic == Magic.VERSION_1_HELLO ? 1 : Magic.version(exchange.bytes);
        if (!Hello.isKnown(theirs)) {
            throw new WireException("a hello in version " + theirs + ", and jlnet speaks versions 2 to 4");
        }
        return exchange.restOfHello();
    }

    private void take(Hello answer, Stream connected, boolean swapped) throws WireException {
        if (!answer.source().equals(peer)) {
            throw new WireException("the NID " + answer.source() + " in place of " + peer);
        }
        boolean jlnetOnly = versionOn(connected) == Hello.V4_FROM_HIGH_PORT;
        if (jlnetOnly && answer.version() != Hello.V4_FROM_HIGH_PORT) {
            fail(new Fault(Reason.PEER_REFUSED, target + " is kernel LNet, and " + KERNEL_AND_IPV6));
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
        // A kernel names a dialler on a high port by its socket. jlnet believes the hello, and says so in this way.
        boolean believed = !target.isLow()
                && answer.destinationIncarnation() == settings.self().incarnation();
        boolean anonymous = !connected.local().isLow() && !believed && !jlnetOnly;
        scheduler.cancel(deadline);
        stream = null;
        listener.onAgreed(new Agreement(connected, answer.standard(), type, swapped, true, anonymous));
    }

    /** A listener gives no reason, so this names the likely ones. */
    private Fault closedOnUs(Stream connected) {
        String causes = "it may not have the NID " + peer + " (check the net number), or not allow "
                + settings.self().nid();
        if (versionOn(connected) == Hello.V4_FROM_HIGH_PORT) {
            causes = KERNEL_AND_IPV6 + "; so does jlnet on a low port, unless it accepts high ports; otherwise "
                    + causes;
        } else if (!connected.local().isLow() && target.isLow()) {
            causes = "it probably demands a source port below 1024, which takes root or CAP_NET_BIND_SERVICE here, or"
                    + " else must be set to accept high ports (accept=all); otherwise " + causes;
        } else if (!connected.local().isLow()) {
            causes += "; a kernel also demands a source port below 1024, unless it has accept=all";
        }
        return new Fault(Reason.PEER_REFUSED, target + " closed the connection during the hello: " + causes);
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
