package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Fault;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import io.jlnet.socket.internal.sockets.Endpoint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DisconnectTest extends LinkFixture {
    private static final Fault SILENT = new Fault(Reason.TIMED_OUT, "it fell silent");

    @BeforeEach
    void startLink() throws LnetException {
        start();
    }

    @Test
    void resetsTheConnectionsAndTellsBegunMessagesFromUntouchedOnes() {
        FakeStream peer = connect(3, CONTROL);
        peer.capacity = 100;
        peer.send(Arrays.copyOf(Bytes.put(PEER, US, 100, 0), 150));
        FakeEngine.Sent begun = us.put(PEER, 500);
        FakeEngine.Sent untouched = us.put(PEER, 500);
        network.settle();

        us.link.disconnect(PEER, SILENT);

        assertFailed(begun, Reason.TIMED_OUT, true, "silent");
        assertFailed(untouched, Reason.TIMED_OUT, false, "silent");
        assertThat(us.received.get(0).failure).isSameAs(SILENT);
        assertThat(peer.reset).isTrue();
        network.advanceMillis(60_000);
        assertThat(us.events).containsExactly("up 7", "down TIMED_OUT");
        assertThat(us.link.peers()).isEmpty();
        assertThat(network.dialled).isEmpty();
    }

    @Test
    void endsADialAndGivesWhatIsSentInTurnAFreshOne() {
        network.silent.add(Endpoint.of(PEER, port));
        List<FakeEngine.Sent> resent = new ArrayList<>();
        FakeEngine.Sent waiting = us.put(PEER, 8);
        waiting.onEnd = () -> resent.add(us.put(PEER, 8));
        network.settle();
        network.silent.clear();
        listenAs(PEER);

        us.link.disconnect(PEER, SILENT);

        assertFailed(waiting, Reason.TIMED_OUT, false, "silent");
        assertThat(network.dialled.get(0).closed).isTrue();
        assertThat(us.events).containsExactly("down TIMED_OUT");
        answerDial(PEER, 3, CONTROL, CONTROL);
        assertThat(resent.get(0).succeeded()).isTrue();
    }

    @Test
    void endsTheWaitAfterARefusal() {
        listenAs(PEER);
        us.put(PEER, 8);
        answerDial(PEER, 3, CONTROL, REFUSAL);

        us.link.disconnect(PEER, SILENT);
        us.put(PEER, 8);

        expectDial(PEER, 3, CONTROL);
    }

    @Test
    void anUnknownPeerIsNoEvent() {
        us.link.disconnect(PEER, SILENT);
        network.settle();

        assertThat(us.events).isEmpty();
    }
}
