package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.driver.Link;
import io.jlnet.internal.driver.LinkSettings;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PortRulesTest extends LinkFixture {
    @Test
    void aListenerOnALowPortDemandsALowPort() throws Exception {
        start();

        FakeStream high = call(PEER, 1024, greeting(PEER, 3, 7, CONTROL));

        assertThat(high.take()).isEmpty();
        assertThat(high.ended).isTrue();
        assertThat(us.link.dialOnlyReason()).isNull();
    }

    @Test
    void secureHoldsOnAHighPortWhenItIsStated() throws Exception {
        port = 9988;
        accept = DriverSettings.Accept.SECURE;
        start();
        FakeStream high = call(PEER, 1024, greeting(PEER, 3, 7, CONTROL));
        assertThat(high.take()).isEmpty();
        assertThat(high.ended).isTrue();
        assertThat(call(PEER, 1023, greeting(PEER, 3, 7, CONTROL)).take()).isNotEmpty();
    }

    @Test
    void aHighPortIsNamedAsTheLikelyCauseOfARefusal() throws Exception {
        start(NetConfig.of(PEER));
        privileged = false;
        start();
        FakeEngine.Sent message = us.put(PEER, 8);
        network.settle();

        assertFailed(message, Reason.PEER_REFUSED, false);
        assertThat(message.failure.diagnosis().cause()).isEqualTo("high-port-refused");
        assertThat(us.link.dialOnlyReason())
                .contains("port 988", "accept=all", "CAP_NET_BIND_SERVICE", "(no-low-port)");
    }

    @Test
    void fromAHighPortToALowOneThereIsOneConnection() throws Exception {
        accept = DriverSettings.Accept.ALL;
        FakeEngine peer = start(NetConfig.of(PEER));
        privileged = false;
        start();
        us.put(PEER, 5000);
        network.settle();
        peer.put(US, 5000);
        network.advanceMillis(100_000);

        assertThat(us.types()).isEqualTo("C");
        assertThat(us.received).hasSize(1);
        assertThat(peer.received).hasSize(1);
    }

    @Test
    void unprivilegedNodesOnAHighPortAreFullPeers() throws Exception {
        port = 9988;
        privileged = false;
        FakeEngine peer = start(NetConfig.of(PEER));
        start();
        us.put(PEER, 8);
        network.settle();

        assertThat(us.link.dialOnlyReason()).isNull();
        assertThat(us.types()).isEqualTo("CIO");
        assertThat(peer.types()).isEqualTo("COI");
    }

    @ParameterizedTest
    @ValueSource(ints = {988, 9988})
    void takesTheNameThatAKernelGivesAHighPort(int acceptPort) throws Exception {
        port = acceptPort;
        privileged = false;
        start();
        listenAs(PEER);
        us.put(PEER, 0);
        Nid translated = Nid.parse("192.0.2.9@tcp");
        Header header = Bytes.putHeader(PEER, translated, 8);
        header.destinationPid = 0x80000000 | 50000;

        FakeStream kernel = expectDial(PEER, 3, CONTROL);
        kernel.send(Bytes.hello(Bytes.LITTLE, 3, PEER, translated, 7, CONTROL), Bytes.message(Bytes.LITTLE, 2, header));
        network.advanceMillis(2000);

        assertThat(us.received.get(0).header.destination).isEqualTo(US);
        assertThat(us.received.get(0).header.destinationPid).isEqualTo(Node.PID);
        assertThat(kernel.take()).endsWith(Bytes.noop(2));
        assertThat(network.dialled).hasSize(1);
    }

    @Test
    void aDialOnlyLinkRedialsByItselfAfterALoss() throws Exception {
        FakeEngine peer = start(NetConfig.of(PEER));
        listen = false;
        start();
        assertThat(us.link.dialOnlyReason()).contains("NodeBuilder.dialOnly");
        assertThat(network.ports).hasSize(1);
        us.put(PEER, 8);
        network.settle();

        network.streams.forEach(stream -> stream.reset = true);
        network.advanceMillis(50);

        assertThat(peer.types()).isEqualTo("COI");
        assertThat(us.events).containsExactly("up 5", "down CONNECTION_LOST", "up 5");
    }

    @Test
    void redialsAreBoundedAndQuiet() throws Exception {
        FakeEngine peer = start(NetConfig.of(PEER));
        listen = false;
        start();
        us.put(PEER, 8);
        network.settle();

        peer.link.close(() -> {});
        peer.link.dispose();
        network.advanceMillis(600_000);

        assertThat(network.dialled).hasSize(3 + Dialer.MAX_REDIALS);
        assertThat(us.events).containsExactly("up 5", "down CONNECTION_LOST");
        assertThat(us.link.peers()).isEmpty();
    }

    @Test
    void aSendDoesNotWaitForTheNextRedial() throws Exception {
        FakeEngine peer = start(NetConfig.of(PEER));
        listen = false;
        start();
        us.put(PEER, 8);
        network.settle();
        peer.link.close(() -> {});
        peer.link.dispose();
        network.advanceMillis(20_000);

        listen = true;
        start(NetConfig.of(PEER));
        FakeEngine.Sent message = us.put(PEER, 8);
        network.settle();

        assertThat(message.succeeded()).isTrue();
    }

    @Test
    void aLinkThatNeverStartedGivesItsPortBack() throws Exception {
        SocketDriver driver = driver();
        Link link = driver.open(new LinkSettings(NetConfig.of(US), US, "eth0", 0, Instant.EPOCH), new FakeEngine(US));
        assertThatThrownBy(this::start)
                .isInstanceOfSatisfying(
                        LnetException.class, e -> assertThat(e.reason()).isEqualTo(Reason.PORT_IN_USE));

        link.dispose();
        start();

        assertThat(connect(3, CONTROL).ended).isFalse();
    }
}
