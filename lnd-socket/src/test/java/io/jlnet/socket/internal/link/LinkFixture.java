package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.sockets.Endpoint;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;

/** A link named US on a fake network, and the means to play its peer by hand. */
abstract class LinkFixture {
    static final Nid LOWER = Nid.parse("10.0.0.1@tcp");
    static final Nid US = Nid.parse("10.0.0.2@tcp");
    static final Nid PEER = Nid.parse("10.0.0.3@tcp");
    static final long OUR_INCARNATION = 5;
    static final long THEIR_INCARNATION = 7;
    static final int REFUSAL = -1;
    static final int ANY = 0;
    static final int CONTROL = 1;
    static final int BULK_IN = 2;
    static final int BULK_OUT = 3;

    final FakeNetwork network = new FakeNetwork();
    final Map<Limit, Long> limits = new EnumMap<>(Limit.class);
    final Guards guards = new Guards(network.loop, limit -> limits.getOrDefault(limit, limit.byDefault()));
    int port = 988;
    boolean privileged = true;
    boolean listen = true;
    DriverSettings.Accept accept = DriverSettings.Accept.BY_PORT;
    Predicate<Nid> allowed = nid -> true;
    long speedMbit;
    FakeEngine us;
    private final List<FakeEngine> started = new ArrayList<>();

    SocketDriver driver() {
        DriverSettings settings = new DriverSettings(
                port, 987, listen ? accept : DriverSettings.Accept.NONE, false, allowed, Duration.ofSeconds(50));
        return new SocketDriver(network.loop, settings, guards, network.sockets(privileged));
    }

    FakeEngine start(SocketDriver driver, NetConfig config) throws LnetException {
        FakeEngine engine = new FakeEngine(config.nid());
        Instant startedAt = Instant.ofEpochSecond(0, OUR_INCARNATION);
        engine.link = driver.open(new LinkSettings(config, config.nid(), "eth0", speedMbit, startedAt), engine);
        engine.link.start();
        started.add(engine);
        return engine;
    }

    FakeEngine start(NetConfig config) throws LnetException {
        return start(driver(), config);
    }

    void start() throws LnetException {
        us = start(NetConfig.of(US));
    }

    /** Connects to US, sends some bytes and lets it react. */
    FakeStream call(Nid from, int fromPort, byte[]... bytes) {
        FakeStream stream = network.connect(Endpoint.of(from, fromPort), Endpoint.of(US, port));
        stream.send(bytes);
        network.settle();
        return stream;
    }

    static byte[] greeting(Nid from, int version, long incarnation, int type) {
        return Bytes.join(
                Bytes.request(Bytes.LITTLE, 1, US), Bytes.hello(Bytes.LITTLE, version, from, US, incarnation, type));
    }

    static byte[] ourHello(Nid to, int version, int type) {
        return Bytes.hello(Bytes.LITTLE, version, US, to, OUR_INCARNATION, type);
    }

    /** Returns PEER's end of an accepted connection, whose type is given as PEER sees it. */
    FakeStream connect(int version, int type) {
        FakeStream stream = call(PEER, 1023, greeting(PEER, version, THEIR_INCARNATION, type));
        assertThat(stream.take()).isEqualTo(ourHello(PEER, version, inverse(type)));
        return stream;
    }

    static int inverse(int type) {
        return type == BULK_IN ? BULK_OUT : type == BULK_OUT ? BULK_IN : type;
    }

    /** Takes the one dial that waits at a scripted peer's port, and checks its greeting. */
    FakeStream expectDial(Nid peer, int version, int type) {
        network.settle();
        FakeListeningSocket listener = network.ports.get(Endpoint.of(peer, port));
        assertThat(listener.waiting).hasSize(1);
        FakeStream stream = listener.waiting.poll();
        assertThat(stream.take())
                .isEqualTo(Bytes.join(Bytes.request(Bytes.LITTLE, 1, peer), ourHello(peer, version, type)));
        return stream;
    }

    FakeStream answerDial(Nid peer, int version, int type, int answer) {
        FakeStream stream = expectDial(peer, version, type);
        stream.send(Bytes.hello(Bytes.LITTLE, version, peer, US, THEIR_INCARNATION, answer));
        network.settle();
        return stream;
    }

    FakeListeningSocket listenAs(Nid peer) {
        return network.listen(Endpoint.of(peer, port));
    }

    @AfterEach
    void everyConnectionIsCountedOut() {
        started.forEach(engine -> engine.link.close(() -> {}));
        assertThat(guards.connections()).isZero();
    }

    static void assertFailed(FakeEngine.Sent message, Reason reason, boolean mayHaveArrived, String... values) {
        assertThat(message.failure).isNotNull();
        assertThat(message.failure.reason()).isEqualTo(reason);
        for (String value : values) {
            assertThat(message.failure.detail()).contains(value);
        }
        assertThat(message.mayHaveArrived).isEqualTo(mayHaveArrived);
    }
}
