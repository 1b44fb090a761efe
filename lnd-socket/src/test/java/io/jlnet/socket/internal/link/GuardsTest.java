package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Guards;
import io.jlnet.internal.runtime.log.CapturedLog;
import io.jlnet.internal.runtime.log.PeerLog;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.sockets.Endpoint;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GuardsTest extends LinkFixture {
    private static final Nid OTHER = Nid.parse("10.0.0.4@tcp");

    @Test
    void aCrowdFromOneAddressDoesNotDisplaceAnOlderHandshake() throws Exception {
        limits.put(Limit.HANDSHAKES, 8L);
        start();
        FakeStream slow = call(PEER, 1023);
        IntStream.range(0, 100).forEach(i -> call(LOWER, 1000));
        slow.send(greeting(PEER, 3, THEIR_INCARNATION, CONTROL));
        network.settle();
        assertThat(slow.take()).isEqualTo(ourHello(PEER, 3, CONTROL));
    }

    @Test
    void silentConnectionsGiveTheirDescriptorsUpWhenThereAreNoMore() throws Exception {
        start();
        FakeStream silent = call(LOWER, 1000);
        network.ports.get(Endpoint.of(US, port)).outOfDescriptors = true;
        call(PEER, 1023);
        assertThat(silent.ended).isFalse();
        network.advanceMillis(1100);
        assertThat(silent.ended).isTrue();
    }

    @Test
    void dialsThatHangMakeWayForOneThatWaits() throws Exception {
        start();
        List<FakeEngine.Sent> hung = new ArrayList<>();
        for (int i = 1; i <= DialSlots.COUNT; i++) {
            Nid peer = Nid.fromLong(PEER.toLong() + i);
            network.silent.add(Endpoint.of(peer, port));
            hung.add(us.put(peer, 0));
        }
        network.advanceMillis(6000);
        assertThat(hung).noneMatch(message -> message.ended);
        listenAs(PEER);
        FakeEngine.Sent message = us.put(PEER, 0);
        network.advanceMillis(1);
        answerDial(PEER, 3, CONTROL, CONTROL);
        assertThat(message.succeeded()).isTrue();
        assertFailed(hung.get(0), Reason.PEER_UNREACHABLE, false, "10.0.0.4");
        assertThat(hung).filteredOn(each -> each.ended).hasSize(1);
    }

    @Test
    void atTheLimitNoConnectionIsTakenOrDialledUntilOneEnds() throws Exception {
        limits.put(Limit.CONNECTIONS, 1L);
        start();
        connect(3, CONTROL);
        assertThat(call(OTHER, 1023, greeting(OTHER, 3, 1, CONTROL)).ended).isTrue();
        FakeEngine.Sent message = us.put(OTHER, 0);
        network.settle();
        assertFailed(message, Reason.LIMIT_REACHED, false, "max_connections is 1");
        assertThat(guards.refusals(Limit.CONNECTIONS)).isEqualTo(2);

        FakeStream restarted = call(PEER, 1022, greeting(PEER, 3, 8, CONTROL));
        assertThat(restarted.ended).isFalse();
        restarted.close();
        network.settle();
        assertThat(call(OTHER, 1023, greeting(OTHER, 3, 1, CONTROL)).ended).isFalse();
    }

    @Test
    void aPeerForWhichTheEngineHasNoRoomIsClosedBeforeTheHello() throws Exception {
        start();
        us.full = true;
        FakeStream refused = call(PEER, 1023, greeting(PEER, 3, 1, CONTROL));
        assertThat(refused.take()).isEmpty();
        assertThat(refused.ended).isTrue();
        assertThat(us.events).isEmpty();
    }

    @Test
    void aHelloFromElsewhereDoesNotEndTheConnectionsOfTheNidThatItNames() throws Exception {
        start();
        FakeStream real = connect(3, CONTROL);
        assertThat(call(OTHER, 1023, greeting(PEER, 3, 8, CONTROL)).ended).isTrue();
        assertThat(real.ended).isFalse();
        assertThat(guards.denials()).isOne();
    }

    @Test
    void aHelloFromElsewhereDoesNotJoinThemEither() throws Exception {
        start();
        FakeStream real = connect(3, CONTROL);
        assertThat(call(OTHER, 1023, greeting(PEER, 3, THEIR_INCARNATION, BULK_IN)).ended)
                .isTrue();
        assertThat(real.ended).isFalse();
        assertThat(guards.denials()).isOne();
    }

    @Test
    void aHighSourcePortIsCounted() throws Exception {
        start();
        assertThat(call(PEER, 1024).ended).isTrue();
        assertThat(guards.denials()).isOne();
    }

    @Test
    void aStalledAndAMalformedPeerAreCountedAndDisturbNoOther() throws Exception {
        start();
        FakeStream good = connect(3, CONTROL);
        byte[] half = Arrays.copyOf(Bytes.put(OTHER, US, 100, 0), 120);
        FakeStream stalled = call(OTHER, 1023, greeting(OTHER, 3, 1, CONTROL), half);
        byte[] nonsense = new byte[96];
        FakeStream malformed = call(LOWER, 1023, greeting(LOWER, 3, 1, CONTROL), nonsense);
        network.advanceMillis(55_000);
        good.send(Bytes.put(PEER, US, 4, 0));
        network.settle();

        assertThat(List.of(stalled.ended, malformed.ended, good.ended)).containsExactly(true, true, false);
        assertThat(guards.stalls()).isOne();
        assertThat(us.protocolErrors).isOne();
        assertThat(us.received.get(us.received.size() - 1).payload()).isEqualTo(Bytes.pattern(4));
    }

    @Test
    void malformedHellosAndFramesAreLoggedButFillNoLog() throws Exception {
        start();
        byte[] nonsense = "\r\n\u001b[".repeat(24).getBytes(StandardCharsets.US_ASCII);
        CapturedLog log = new CapturedLog(Guards.class);
        try (log) {
            for (int i = 0; i < 15; i++) {
                call(LOWER, 1023, nonsense);
                call(OTHER, 1023, greeting(OTHER, 3, 1, CONTROL), nonsense);
            }
        }

        assertThat(us.protocolErrors).isEqualTo(30);
        assertThat(log.lines())
                .hasSize(PeerLog.LINES_PER_PERIOD)
                .allMatch(line -> line.matches("10\\.0\\.0\\.[14][ -~]* broke the protocol: it sent [ -~]*"))
                .anyMatch(line -> line.startsWith("10.0.0.1:1023"))
                .anyMatch(line -> line.startsWith("10.0.0.4@tcp"));
    }
}
