package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Limit;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.sockets.Endpoint;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class AcceptingTest extends LinkFixture {
    private static final byte[] REQUEST = Bytes.request(Bytes.LITTLE, 1, US);
    private static final byte[] HELLO = Bytes.hello(Bytes.LITTLE, 3, PEER, US, THEIR_INCARNATION, CONTROL);

    private static void assertClosedAfter(FakeStream stream, byte[]... answer) {
        assertThat(stream.take()).isEqualTo(Bytes.join(answer));
        assertThat(stream.ended).isTrue();
    }

    @Test
    void answersEachTypeWithItsInverseAndNeverDialsBack() throws Exception {
        us = start(NetConfig.of(US).withTos(96));
        for (int type : new int[] {CONTROL, BULK_IN, BULK_OUT, ANY}) {
            assertThat(connect(3, type).other.tos).isEqualTo(96);
        }
        us.put(PEER, 5000);
        network.advanceMillis(2000);

        assertThat(us.types()).isEqualTo("COIA");
        assertThat(us.events).containsExactly("up 7");
        assertThat(network.dialled).isEmpty();
    }

    @Test
    void takesAGreetingByteByByteWithItsAddressListAndTheFrameBehindIt() throws Exception {
        start();
        byte[] addresses = {1, 0, 0, 10, 2, 0, 0, 10};
        FakeStream peer = call(PEER, 1023);
        for (byte each : Bytes.join(REQUEST, Bytes.withWord(HELLO, 52, 2), addresses, Bytes.put(PEER, US, 4, 0))) {
            peer.send(new byte[] {each});
            network.settle();
        }

        assertThat(peer.take()).isEqualTo(ourHello(PEER, 3, CONTROL));
        assertThat(us.received.get(0).payload()).isEqualTo(Bytes.pattern(4));
    }

    @Test
    void takesAnIpv4NidInTheLargeForm() throws Exception {
        start();
        byte[] request = HexFormat.of().parseHex("0071ceac02000000" + "000200000a000002" + "00".repeat(12));

        assertThat(call(PEER, 1023, request, HELLO).take()).isEqualTo(ourHello(PEER, 3, CONTROL));
        assertClosedAfter(call(PEER, 1022, Bytes.withWord(request, 8, 0x020c), HELLO), ourHello(US, 3, REFUSAL));
    }

    @Test
    void closesSilentlyOnWhatAKernelClosesSilentlyOn() throws Exception {
        start();
        List<byte[]> greetings = List.of(
                "GET / HTTP/1.1\r\n\r\n".getBytes(StandardCharsets.US_ASCII),
                Bytes.withWord(REQUEST, 0, 0xeebc0ded),
                Bytes.join(REQUEST, Bytes.withWord(HELLO, 0, 1)),
                Bytes.join(REQUEST, Bytes.withWord(HELLO, 48, 4)),
                Bytes.join(REQUEST, Bytes.withWord(HELLO, 48, REFUSAL)),
                Bytes.join(REQUEST, Bytes.withWord(HELLO, 52, 17)),
                Bytes.join(REQUEST, Bytes.withWord(HELLO, 52, -1)),
                Bytes.join(REQUEST, Bytes.withWord(HELLO, 52, 1), new byte[4]),
                greeting(Nid.ANY, 3, 1, CONTROL));
        for (byte[] greeting : greetings) {
            assertClosedAfter(call(PEER, 1023, greeting));
        }

        assertThat(us.events).isEmpty();
        assertThat(us.protocolErrors).isEqualTo(9);
    }

    @Test
    void tellsItsNidToAnAllowedDiallerThatAsksForAnother() throws Exception {
        allowed = PEER::equals;
        start();
        for (Nid wanted : List.of(Nid.parse("10.0.0.2@tcp1"), Nid.LO)) {
            byte[] request = Bytes.request(Bytes.LITTLE, 1, wanted);
            assertClosedAfter(call(PEER, 1023, request), ourHello(US, 3, REFUSAL));
            assertClosedAfter(call(LOWER, 1023, request));
        }
        assertThat(us.events).isEmpty();
    }

    @Test
    void tellsOfItsOwnVersions() throws Exception {
        start();
        byte[] notice = HexFormat.of().parseHex("0071ceac01000000" + "00".repeat(8));

        assertClosedAfter(call(PEER, 1023, Bytes.request(Bytes.LITTLE, 9, US)), notice);
        assertClosedAfter(call(PEER, 1023, HELLO), notice);
        assertClosedAfter(call(PEER, 1023, greeting(PEER, 5, 1, CONTROL)), ourHello(US, 3, REFUSAL));
    }

    @Test
    void aNewIncarnationReplacesTheOldConnections() throws Exception {
        start();
        FakeStream old = connect(3, CONTROL);
        old.capacity = 0;
        FakeEngine.Sent stuck = us.put(PEER, 10);

        FakeStream fresh = call(PEER, 1022, greeting(PEER, 3, 8, CONTROL));

        assertThat(fresh.take()).isEqualTo(ourHello(PEER, 3, CONTROL));
        assertThat(old.ended).isTrue();
        assertFailed(stuck, Reason.PEER_RESTARTED, false, "restarted");
        assertThat(us.events).containsExactly("up 7", "down PEER_RESTARTED", "up 8");
    }

    @Test
    void anotherVersionReplacesTheOldConnections() throws Exception {
        start();
        FakeStream old = connect(3, CONTROL);
        connect(2, ANY);

        assertThat(old.ended).isTrue();
        assertThat(us.types()).isEqualTo("A");
    }

    @Test
    void refusesConnectionsBeyondAnyConnsPerPeer() throws Exception {
        start();
        for (int i = 0; i < 255; i++) {
            connect(3, BULK_OUT);
        }

        assertClosedAfter(call(PEER, 1023, greeting(PEER, 3, THEIR_INCARNATION, BULK_OUT)), ourHello(PEER, 3, REFUSAL));
        assertThat(us.types()).hasSize(255);
    }

    @Test
    void theAllowListCoversTheClaimedNidAndTheRealAddress() throws Exception {
        allowed = PEER::equals;
        start();

        assertClosedAfter(call(PEER, 1023, greeting(LOWER, 3, 1, CONTROL)));
        assertClosedAfter(call(LOWER, 1023, greeting(PEER, 3, 1, CONTROL)));
        assertThat(connect(3, CONTROL).ended).isFalse();
        assertThat(guards.denials()).isEqualTo(2);
    }

    @Test
    void anAddressIsNotAllowedByWhatTheListSaysOfAnotherNet() throws Exception {
        allowed = NidList.parse(PEER + " *@o2ib")::contains;
        start();

        assertClosedAfter(call(LOWER, 1023, greeting(Nid.parse("10.1.0.1@o2ib"), 3, 1, CONTROL)));
        assertThat(us.events).isEmpty();
        assertThat(guards.denials()).isOne();
    }

    @Test
    void silentConnectionsNeitherStarveAGoodPeerNorStay() throws Exception {
        limits.put(Limit.HANDSHAKES, 50L);
        start();
        List<FakeStream> silent = new ArrayList<>();
        for (int i = 0; i < 150; i++) {
            silent.add(network.connect(Endpoint.of(LOWER, 1000), Endpoint.of(US, port)));
        }
        FakeStream good = connect(3, CONTROL);
        assertThat(silent).filteredOn(stream -> !stream.ended).hasSize(49);

        network.advanceMillis(5000);

        assertThat(silent).allMatch(stream -> stream.ended);
        assertThat(good.ended).isFalse();
        assertThat(guards.refusals(Limit.HANDSHAKES)).isEqualTo(101);
        assertThat(guards.stalls()).isEqualTo(49);
    }

    @Test
    void pausesWhileThereAreNoDescriptors() throws Exception {
        start();
        FakeListeningSocket listener = network.ports.get(Endpoint.of(US, port));
        listener.outOfDescriptors = true;
        FakeStream peer = call(PEER, 1023, REQUEST, HELLO);
        network.advanceMillis(1000);
        assertThat(listener.accepts).isBetween(2, 11);

        listener.outOfDescriptors = false;
        network.advanceMillis(100);

        assertThat(peer.take()).isEqualTo(ourHello(PEER, 3, CONTROL));
    }
}
