package io.jlnet.socket.internal.link;

import static io.jlnet.socket.internal.link.Bytes.LITTLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.sockets.Endpoint;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Ipv6Test extends LinkFixture {
    private static final Nid US6 = Nid.parse("fd00::2@tcp");
    private static final Nid PEER6 = Nid.parse("fd00::3@tcp");
    private static final int JLNET_ONLY = 0x6a6c0004;

    private FakeStream call6(int fromPort, byte[]... bytes) {
        FakeStream stream = network.connect(Endpoint.of(PEER6, fromPort), Endpoint.of(US6, port));
        stream.send(Bytes.request(LITTLE, 2, US6), Bytes.join(bytes));
        network.settle();
        return stream;
    }

    private static byte[] theirs(int version, int type) {
        return Bytes.hello(LITTLE, version, PEER6, US6, THEIR_INCARNATION, type);
    }

    private static byte[] ours(int version, int type) {
        return Bytes.hello(LITTLE, version, US6, PEER6, OUR_INCARNATION, type);
    }

    private FakeStream answer6(int version, int type, byte[] answer) {
        network.settle();
        FakeStream stream = network.ports.get(Endpoint.of(PEER6, port)).waiting.remove();
        assertThat(stream.take()).isEqualTo(Bytes.join(Bytes.request(LITTLE, 2, PEER6), ours(version, type)));
        stream.send(answer);
        network.settle();
        return stream;
    }

    @Test
    void dialsAllThreeTypesInVersion4AndCountsTheLongerHeaderTowardsBulk() throws Exception {
        us = start(NetConfig.of(US6));
        listenAs(PEER6);
        us.put(PEER6, 903);
        FakeStream control = answer6(4, CONTROL, theirs(4, CONTROL));
        answer6(4, BULK_IN, theirs(4, BULK_OUT));
        FakeStream bulk = answer6(4, BULK_OUT, theirs(4, BULK_IN));
        us.put(PEER6, 903);
        us.put(PEER6, 904);
        network.settle();

        byte[] small = Bytes.largePut(US6, PEER6, 903);
        assertThat(control.take()).isEqualTo(Bytes.join(small, small));
        assertThat(bulk.take()).isEqualTo(Bytes.largePut(US6, PEER6, 904));
        assertThat(us.link.connections().get(0).line())
                .isEqualTo("12345-fd00::3@tcp    C[0]fd00::2->[fd00::3]:988 87040/131072 nonagle");
        assertThat(us.link.peers().get(0).line()).isEqualTo("12345-fd00::3@tcp    [1]fd00::2->[fd00::3]:988 #3");
    }

    private FakeEngine.Sent putToScriptedPeer(int connsPerPeer) throws Exception {
        us = start(NetConfig.of(US6).withConnsPerPeer(connsPerPeer));
        listenAs(PEER6);
        return us.put(PEER6, 8);
    }

    @Test
    void messagesWaitUntilTheWholeSetIsDialled() throws Exception {
        putToScriptedPeer(2);
        FakeStream control = answer6(4, CONTROL, theirs(4, CONTROL));
        us.put(PEER6, 9);

        for (int type : new int[] {BULK_IN, BULK_OUT, BULK_IN, BULK_OUT}) {
            assertThat(control.take()).isEmpty();
            answer6(4, type, theirs(4, inverse(type)));
        }

        assertThat(control.take()).isEqualTo(Bytes.join(Bytes.largePut(US6, PEER6, 8), Bytes.largePut(US6, PEER6, 9)));
    }

    @Test
    void messagesWaitOneSecondForADialThatHangs() throws Exception {
        FakeEngine.Sent message = putToScriptedPeer(1);
        answer6(4, CONTROL, theirs(4, CONTROL));

        network.advanceMillis(999);
        assertThat(message.ended).isFalse();
        network.advanceMillis(1);

        assertThat(message.succeeded()).isTrue();
    }

    @Test
    void messagesDoNotFailWithAFurtherDial() throws Exception {
        FakeEngine.Sent message = putToScriptedPeer(1);
        answer6(4, CONTROL, theirs(4, CONTROL));

        answer6(4, BULK_IN, new byte[8]);

        assertThat(message.succeeded()).isTrue();
    }

    @Test
    void messagesFailWithTheSetThatTheyWaitFor() throws Exception {
        FakeEngine.Sent message = putToScriptedPeer(1);

        answer6(4, CONTROL, theirs(4, CONTROL)).close();
        network.advanceMillis(5000);

        assertFailed(message, Reason.CONNECTION_LOST, false, "closed the connection");
        assertThat(network.dialled).hasSize(2);
    }

    @Test
    void aTypeThatIsRefusedIsDialledUntilItIsThere() throws Exception {
        putToScriptedPeer(1);
        answer6(4, CONTROL, theirs(4, CONTROL));
        answer6(4, BULK_IN, theirs(4, BULK_OUT));
        for (int i = 0; i < 5; i++) {
            answer6(4, BULK_OUT, theirs(4, REFUSAL));
            network.advanceMillis(1000);
        }

        answer6(4, BULK_OUT, theirs(4, BULK_IN));
        network.advanceMillis(60_000);

        assertThat(us.types()).isEqualTo("CIO");
    }

    @ParameterizedTest
    @ValueSource(ints = {CONTROL, BULK_IN, BULK_OUT})
    void aSetThatLacksATypeIsClosedBeforeAKernelsKeepaliveIsDue(int lacking) throws Exception {
        us = start(NetConfig.of(US6));
        List<FakeStream> streams = IntStream.of(CONTROL, BULK_IN, BULK_OUT)
                .filter(type -> type != lacking)
                .mapToObj(type -> call6(1023, theirs(4, type)))
                .toList();

        network.advanceMillis(9000);
        assertThat(streams).noneMatch(stream -> stream.ended);
        network.advanceMillis(6000);

        assertThat(streams).allMatch(stream -> stream.ended);
        assertThat(us.lastDown.detail()).contains("version 4", "max_connections");
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 119, 1 << 20})
    void movesFramesInPiecesOfAnySize(int piece) throws Exception {
        us = start(NetConfig.of(US6));
        FakeStream peer = call6(1023, theirs(4, CONTROL));
        assertThat(peer.take()).isEqualTo(ours(4, CONTROL));
        peer.other.mostPerCall = () -> piece;

        peer.send(Bytes.largePut(PEER6, US6, 20_000), Bytes.noop(1), Bytes.largePut(PEER6, US6, 5));
        us.put(PEER6, 20_000);
        us.put(PEER6, 0);
        network.settle();

        assertThat(us.received)
                .extracting(each -> each.payload())
                .containsExactly(Bytes.pattern(20_000), Bytes.pattern(5));
        assertThat(us.received.get(1).header.source).isEqualTo(PEER6);
        assertThat(peer.take())
                .isEqualTo(Bytes.join(Bytes.largePut(US6, PEER6, 20_000), Bytes.largePut(US6, PEER6, 0)));
    }

    @Test
    void readsABigEndianHello() throws Exception {
        us = start(NetConfig.of(US6));

        FakeStream peer = call6(1023, Bytes.hello(ByteOrder.BIG_ENDIAN, 4, PEER6, US6, THEIR_INCARNATION, CONTROL));

        assertThat(peer.take()).isEqualTo(ours(4, CONTROL));
        assertThat(us.events).containsExactly("up 7");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 5})
    void refusesOtherVersionsInVersion4(int version) throws Exception {
        us = start(NetConfig.of(US6));

        FakeStream peer = call6(1023, Bytes.hello(LITTLE, version, PEER, US, 1, CONTROL));

        assertThat(peer.take()).isEqualTo(Bytes.hello(LITTLE, 4, US6, US6, OUR_INCARNATION, REFUSAL));
        assertThat(peer.ended).isTrue();
    }

    @Test
    void closesOnMalformedNidsAndOnAListOfAddresses() throws Exception {
        us = start(NetConfig.of(US6));
        byte[] hello = theirs(4, CONTROL);
        List<byte[]> bad = List.of(
                Bytes.withWord(hello, 8, 0x020d),
                Bytes.withWord(hello, 8, 0x0200),
                Bytes.withWord(Bytes.withWord(hello, 8, 0x0204), 24, 0),
                Bytes.withWord(hello, 76, 1),
                Bytes.join(hello, Bytes.withWord(Bytes.largePut(PEER6, US6, 0), 44, 0x02ff)));

        assertThat(bad).allMatch(bytes -> call6(1023, bytes).ended);
        assertThat(us.protocolErrors).isEqualTo(bad.size());
    }

    @Test
    void keepsThePortRuleAndTheAllowList() throws Exception {
        allowed = NidList.parse("fd00::3@tcp fd01::/32@tcp")::contains;
        us = start(NetConfig.of(US6));
        FakeStream stranger = network.connect(Endpoint.of(Nid.parse("fd02::3"), 1023), Endpoint.of(US6, port));
        stranger.send(Bytes.request(LITTLE, 2, US6), theirs(4, CONTROL));

        assertThat(call6(1024, theirs(4, CONTROL)).ended).isTrue();
        assertThat(stranger.ended).isTrue();
        assertThat(us.events).isEmpty();
        assertThat(call6(1023, theirs(4, CONTROL)).ended).isFalse();
        assertFailed(us.put(Nid.parse("fd02::3"), 8), Reason.NOT_ALLOWED, false, "allow-list");
    }

    @Test
    void neverOffersAKernelAVersionThatItKnowsFromAHighPort() throws Exception {
        privileged = false;
        us = start(NetConfig.of(US6));
        listenAs(PEER6);
        FakeEngine.Sent message = us.put(PEER6, 8);

        answer6(JLNET_ONLY, CONTROL, theirs(4, REFUSAL));
        network.advanceMillis(5000);

        assertFailed(message, Reason.PEER_REFUSED, false);
        assertThat(message.failure.diagnosis().cause()).isEqualTo("high-port-refused");
        assertThat(network.dialled).hasSize(1);
    }

    @Test
    void twoUnprivilegedLinksBuildAWholeSet() throws Exception {
        privileged = false;
        port = 9988;
        us = start(NetConfig.of(US6));
        FakeEngine peer = start(NetConfig.of(PEER6));

        us.put(PEER6, 8);
        network.settle();

        assertThat(peer.received.get(0).payload()).isEqualTo(Bytes.pattern(8));
        assertThat(us.types()).isEqualTo("CIO");
        assertThat(peer.link.peers().get(0).details()).containsEntry("version", 4);
    }

    @Test
    void dialsOnlyItsOwnKindOfAddress() throws Exception {
        start();
        FakeEngine six = start(NetConfig.of(US6));

        assertFailed(us.put(PEER6, 8), Reason.NO_ROUTE, false, PEER6.toString(), "IPv4");
        assertFailed(six.put(PEER, 8), Reason.NO_ROUTE, false, PEER.toString(), "IPv6");
        assertFailed(six.put(Nid.of(new byte[8], Net.TCP), 8), Reason.NO_ROUTE, false, "IPv6");
    }

    @Test
    void anIpv4LinkSpeaksVersion4WhenAskedTo() throws Exception {
        start();
        listenAs(PEER);
        us.put(PEER, 8);

        expectDial(PEER, 3, CONTROL).send(Bytes.hello(LITTLE, 4, PEER, US, THEIR_INCARNATION, REFUSAL));

        FakeStream control = answerDial(PEER, 4, CONTROL, CONTROL);
        answerDial(PEER, 4, BULK_IN, BULK_OUT);
        answerDial(PEER, 4, BULK_OUT, BULK_IN);
        assertThat(control.take()).isEqualTo(Bytes.largePut(US, PEER, 8));
    }
}
