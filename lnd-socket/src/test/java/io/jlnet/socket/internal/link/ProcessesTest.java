package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.wire.ClientNids;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Handshakes with ports and client ids, and the fall-back to the plain NID. */
class ProcessesTest extends LinkFixture {
    private static final Nid CLIENT = ClientNids.of(US, 0);

    private FakeStream callAs(Nid from, Nid claimed, boolean client, int ownPort, long secret) {
        FakeStream stream = call(
                from,
                1023,
                Bytes.portRequest(US, client, ownPort, 0, secret),
                Bytes.hello(Bytes.LITTLE, 3, claimed, US, secret, CONTROL),
                Bytes.put(claimed, US, 1, 0));
        stream.take();
        return stream;
    }

    private List<Nid> senders() {
        return us.received.stream().map(message -> message.sender).toList();
    }

    /** Answers as a kernel does. */
    private void rejectPorts(FakeListeningSocket listener, byte[] request) {
        network.settle();
        FakeStream stream = listener.waiting.remove();
        assertThat(Arrays.copyOf(stream.take(), request.length)).isEqualTo(request);
        stream.send(Bytes.request(Bytes.LITTLE, 1, PEER));
        stream.close();
        network.settle();
    }

    @Test
    void eachProcessIsItsOwnPeerAndOnesRestartEndsNoOther() throws LnetException {
        start();
        List<FakeStream> others = List.of(
                connect(3, CONTROL),
                callAs(PEER, PEER, true, 0, 1),
                callAs(PEER, PEER, true, 0, 2),
                callAs(PEER, PEER, false, 9001, 3));
        FakeStream old = callAs(PEER, PEER, false, 9002, 4);
        callAs(PEER, PEER, false, 9002, 5);
        assertThat(senders())
                .containsExactly(
                        ClientNids.of(PEER, 1),
                        ClientNids.of(PEER, 2),
                        PEER.withPort(9001),
                        PEER.withPort(9002),
                        PEER.withPort(9002));
        old.take();
        assertThat(old.ended).isTrue();
        others.forEach(FakeStream::take);
        assertThat(others).noneMatch(stream -> stream.ended);
    }

    @Test
    void neitherAClientsIdNorAnotherHostsPortCanBeClaimed() throws LnetException {
        start();
        Nid client = ClientNids.of(PEER, 1);
        List<FakeStream> victims = List.of(callAs(PEER, PEER, true, 0, 1), callAs(PEER, PEER, false, 9001, 2));
        us.received.clear();
        callAs(PEER, PEER, true, 0, Long.parseLong(client.toString().replaceAll(".*:c|@.*", ""), 16));
        callAs(LOWER, PEER, false, 9001, 3);
        assertThat(senders()).hasSize(2).doesNotContain(client).allMatch(Nid::isClient);
        victims.forEach(FakeStream::take);
        assertThat(victims).noneMatch(stream -> stream.ended);
    }

    @Test
    void theAllowListJudgesTheAddressThatAConnectionComesFrom() throws LnetException {
        allowed = nid -> nid.withoutPort().equals(PEER);
        start();
        assertThat(callAs(LOWER, PEER, true, 0, 1).ended).isTrue();
        assertThat(callAs(LOWER, PEER, false, 9001, 2).ended).isTrue();
        assertThat(callAs(PEER, LOWER, true, 0, 3).ended).as("behind NAT").isFalse();
        assertThat(senders()).containsExactly(ClientNids.of(LOWER, 3));
    }

    @Test
    void aClientDialsAKernelAgainAsItsPlainNid() throws LnetException {
        us = start(NetConfig.of(CLIENT));
        FakeListeningSocket listener = listenAs(PEER);
        FakeEngine.Sent message = us.put(PEER, 1);
        rejectPorts(listener, Bytes.portRequest(PEER, true, 0, 0, 0));
        answerDial(PEER, 3, CONTROL, CONTROL);
        expectDial(PEER, 3, BULK_IN);
        assertThat(message.succeeded()).isTrue();
        assertThat(us.claims).isPositive();
        assertThat(us.events).containsExactly("up " + THEIR_INCARNATION);
    }

    @Test
    void aClientDialsAGatewayAsItsPlainNidAtOnce() throws LnetException {
        us = start(NetConfig.of(CLIENT));
        us.routes = true;
        listenAs(PEER);
        FakeEngine.Sent message = us.put(PEER, 1);
        answerDial(PEER, 3, CONTROL, CONTROL);
        assertThat(message.succeeded()).isTrue();
        assertThat(us.claims).isPositive();
    }

    @Test
    void aClientLeavesTheKernelAloneIfAnotherNodeHasThePlainNid() throws LnetException {
        us = start(NetConfig.of(CLIENT));
        us.plainNidHolder = new Fault(Reason.NID_IN_USE, "process 42 has it");
        FakeListeningSocket listener = listenAs(PEER);
        FakeEngine.Sent message = us.put(PEER, 1);
        rejectPorts(listener, Bytes.portRequest(PEER, true, 0, 0, 0));
        network.advanceMillis(60_000);
        assertThat(message.failure.detail()).contains("one node for each address");
        assertThat(listener.waiting).isEmpty();
    }

    @Test
    void aServerWithAPortNeverFallsBack() throws LnetException {
        us = start(NetConfig.of(US.withPort(9001)));
        FakeListeningSocket listener = listenAs(PEER);
        FakeEngine.Sent message = us.put(PEER, 1);
        rejectPorts(listener, Bytes.portRequest(PEER, false, 9001, 0, 0));
        network.advanceMillis(60_000);
        assertThat(message.failure.detail()).contains("knows no NID with a port");
        assertThat(listener.waiting).isEmpty();
        assertThat(us.claims).isZero();
    }
}
