package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.driver.Inbound.Verdict;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RailsAndRoutesTest extends LinkFixture {
    private static final Nid ORIGIN = Nid.parse("10.1.0.1@o2ib");
    private static final Nid TARGET = Nid.parse("10.2.0.1@tcp2");
    private static final Nid TARGET6 = Nid.parse("fd00::1@tcp2");

    @Test
    void carriesHeadersThatNameNeitherEndOfTheConnection() throws Exception {
        start();
        FakeStream peer = connect(3, CONTROL);

        peer.send(Bytes.put(TARGET, ORIGIN, 8, 0));
        us.forward(PEER, ORIGIN, TARGET, 8);
        network.settle();

        FakeEngine.Received arrived = us.received.get(0);
        assertThat(List.of(arrived.sender, arrived.header.source, arrived.header.destination))
                .containsExactly(PEER, TARGET, ORIGIN);
        assertThat(peer.take()).isEqualTo(Bytes.put(ORIGIN, TARGET, 8, 0));
    }

    @Test
    void aLargeNidFailsOnItsOwnWhereTheConnectionCannotCarryIt() throws Exception {
        start();
        listenAs(PEER);
        FakeEngine.Sent beforeTheDial = us.forward(PEER, ORIGIN, TARGET6, 8);
        us.put(PEER, 8);
        FakeStream peer = answerDial(PEER, 3, CONTROL, CONTROL);

        assertFailed(beforeTheDial, Reason.NO_ROUTE, false, "IPv6");
        assertFailed(us.forward(PEER, TARGET6, ORIGIN, 8), Reason.NO_ROUTE, false, "IPv6");
        assertThat(peer.take()).isEqualTo(Bytes.put(US, PEER, 8, 0));
    }

    @Test
    void version4CarriesBothKindsOfNidBetweenIpv4Ends() throws Exception {
        start();
        FakeStream peer = connect(4, CONTROL);

        us.forward(PEER, ORIGIN, TARGET6, 8);
        network.settle();

        assertThat(peer.take()).isEqualTo(Bytes.largePut(ORIGIN, TARGET6, 8));
    }

    @ParameterizedTest
    @EnumSource
    void aRouterCanHoldEveryMessageForLongerThanTheTimeout(MessageType type) throws Exception {
        start();
        us.judge = message -> Verdict.LATER;
        FakeStream peer = connect(3, CONTROL);
        boolean hasPayload = type == MessageType.PUT || type == MessageType.REPLY;
        Header header = Bytes.putHeader(TARGET, ORIGIN, hasPayload ? 300 : 0);
        header.type = type;
        for (int i = 0; i < 6; i++) {
            header.handleObject = i;
            peer.send(Bytes.message(Bytes.LITTLE, 0, header));
        }

        for (int i = 0; i < 6; i++) {
            network.settle();
            int reads = peer.other.reads;
            network.advanceMillis(i % 3 == 0 ? 60_000 : 1);
            assertThat(peer.other.reads).isEqualTo(reads);
            assertThat(us.received).hasSize(i + 1);
            FakeEngine.Received held = us.received.get(i);
            held.resumer.resume(held, Verdict.ACCEPT);
            network.settle();
            assertThat(held.finished && held.failure == null).isTrue();
            assertThat(held.header.handleObject).isEqualTo(i);
            assertThat(held.payload()).isEqualTo(Bytes.pattern(header.payloadLength));
        }
        assertThat(us.events).containsExactly("up 7");
    }

    @Test
    void eachLinkDialsFromItsOwnAddressAndLosesOnlyItsOwnConnections() throws Exception {
        SocketDriver driver = driver();
        FakeEngine first = start(driver, NetConfig.of(LOWER));
        FakeEngine second = start(driver, NetConfig.of(US));
        FakeEngine peer = start(NetConfig.of(PEER));
        first.put(PEER, 8);
        second.put(PEER, 8);
        network.settle();

        assertThat(peer.link.connections())
                .hasSize(6)
                .allMatch(row -> row.fields().get("peer").equals(row.fields().get("remote_address") + "@tcp"));

        first.link.disconnect(PEER, new Fault(Reason.TIMED_OUT, "it fell silent"));
        network.advanceMillis(1000);

        assertThat(List.of(first.types(), second.types(), peer.types())).containsExactly("", "CIO", "COI");
    }
}
