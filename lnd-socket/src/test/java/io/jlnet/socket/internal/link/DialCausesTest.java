package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.sockets.Endpoint;
import java.net.NoRouteToHostException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The cause of a dial that fails or hangs. */
class DialCausesTest extends LinkFixture {
    @Test
    void silenceMeansAFirewallOnlyOnceArpWouldHaveFailed() throws Exception {
        start();
        network.silent.add(Endpoint.of(PEER, port));
        us.put(PEER, 8);
        network.advanceMillis(3900);
        assertThat(us.link.waitReason(PEER).diagnosis().cause()).isEqualTo("peer-unreachable");

        network.advanceMillis(1000);
        us.put(PEER, 8);
        network.settle();

        assertThat(us.link.waitReason(PEER).diagnosis().cause()).isEqualTo("filtered");
        assertThat(us.link.waitReason(PEER).detail()).contains("10.0.0.3:988", "port 1022");
    }

    @ParameterizedTest
    @CsvSource({"1000, peer-unreachable", "3000, address-unresolved"})
    void anUnreachableHostIsAbsentOnlyIfArpHadItsTime(int millis, String cause) throws Exception {
        start();
        network.silent.add(Endpoint.of(PEER, port));
        FakeEngine.Sent message = us.put(PEER, 8);
        network.advanceMillis(millis);

        network.dialled.get(0).connectFailure =
                new LnetException(Reason.PEER_UNREACHABLE, "no answer", new NoRouteToHostException());
        network.settle();

        assertThat(message.failure.diagnosis().cause()).isEqualTo(cause);
    }

    @ParameterizedTest
    @CsvSource({"10.0.0.3@tcp7, wrong-net-number", "192.0.2.3@tcp, wrong-nid"})
    void anotherNidIsNamedBesideTheDialledOne(String other, String cause) throws Exception {
        start();
        listenAs(PEER);
        FakeEngine.Sent message = us.put(PEER, 8);

        expectDial(PEER, 3, CONTROL).send(Bytes.hello(Bytes.LITTLE, 3, Nid.parse(other), US, 7, CONTROL));
        network.settle();

        assertFailed(message, Reason.PEER_REFUSED, false, other, PEER.toString());
        assertThat(message.failure.diagnosis().cause()).isEqualTo(cause);
    }

    @Test
    void aCloseWithoutAReasonListsThePossibleCauses() throws Exception {
        start();
        listenAs(PEER);
        FakeEngine.Sent message = us.put(PEER, 8);

        expectDial(PEER, 3, CONTROL).close();
        network.settle();

        assertThat(message.failure.diagnosis().cause()).isEqualTo("peer-refused");
        assertThat(message.failure.diagnosis().evidence())
                .contains(PEER.toString(), US.toString(), "net number", "NAT");
    }
}
