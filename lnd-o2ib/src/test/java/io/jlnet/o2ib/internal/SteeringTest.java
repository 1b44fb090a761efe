package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.Reason;
import io.jlnet.o2ib.script.Frame;
import io.jlnet.o2ib.script.PeerConnection;
import io.jlnet.o2ib.script.Rig;
import io.jlnet.o2ib.script.ScriptedEngine.Departure;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which of several queue pairs a message takes. */
class SteeringTest extends RigTest {
    private static final int BULK = 10_000;

    private List<PeerConnection> set;

    @BeforeEach
    void connectThree() throws Exception {
        start();
        set = List.of(peer.connect(), peer.connect(), peer.connect());
    }

    /** Returns how many of the PUTs each connection got. */
    private List<Integer> spreadOfSmall(int count) throws Exception {
        for (int i = 0; i < count; i++) {
            rig.put(1);
        }
        rig.settle();
        List<Integer> spread = set.stream().map(PeerConnection::unread).toList();
        for (PeerConnection connection : set) {
            for (int left = connection.unread(); left > 0; left--) {
                connection.expect(Frame.IMMEDIATE);
            }
        }
        return spread;
    }

    @Test
    void smallMessagesAvoidATransferFromHereUntilItEnds() throws Exception {
        PeerConnection busy = set.get(1);
        rig.put(BULK);
        rig.put(1);
        long cookie = busy.expect(Frame.PUT_REQ).cookie();
        set.get(2).expect(Frame.IMMEDIATE);
        assertThat(spreadOfSmall(4)).containsExactly(2, 0, 2);

        busy.send(busy.frames.completion(Frame.PUT_NAK, cookie, 0));
        rig.settle();
        assertThat(spreadOfSmall(3)).containsExactly(1, 1, 1);
    }

    @Test
    void smallMessagesAvoidThePeersTransfersUnlessEveryQueuePairHasOne() throws Exception {
        rig.engine.store = rig.registered(Rig.pattern(BULK));
        for (List<Integer> spread : List.of(List.of(0, 3, 3), List.of(0, 0, 3), List.of(1, 1, 1))) {
            PeerConnection next = set.get(rig.engine.arrivals.size());
            next.send(next.frames.putRequest(BULK, 5));
            next.expect(Frame.PUT_ACK);
            assertThat(spreadOfSmall(spread.get(0) + spread.get(1) + spread.get(2)))
                    .isEqualTo(spread);
        }
    }

    @Test
    void bulkTakesEachInTurnWhateverComesBetween() throws Exception {
        for (int turn : new int[] {1, 2, 0}) {
            rig.put(BULK);
            set.get(turn).expect(Frame.PUT_REQ);
            spreadOfSmall(2);
        }
    }

    @Test
    void aQueuePairThatHangsIsAvoidedAndThenClosedWhileTheOthersWork() throws Exception {
        rig.host.hangQueuePair(rig.host.queuePairs().get(0).number());
        rig.put(1);
        rig.put(1);
        Departure stuck = rig.put(1);
        assertThat(spreadOfSmall(0)).containsExactly(0, 1, 1);
        for (int second = 1; second <= 10; second++) {
            assertThat(set.get(0).ended).isFalse();
            rig.pass(Duration.ofSeconds(1));
            assertThat(spreadOfSmall(3)).containsExactlyInAnyOrder(0, 1, 2);
            for (PeerConnection working : set.subList(1, 3)) {
                working.send(working.frames.noop());
            }
        }
        assertFault(rig.outcome(stuck), Reason.TIMED_OUT, "hung");
        assertThat(rig.guards.stalls()).isOne();
        assertThat(rig.link.connections()).hasSize(2);
    }

    @Test
    void aPathThatIsDeadForAllIsNoQueuePairsFault() throws Exception {
        peer.host.cut();
        for (int second = 0; second < 15; second++) {
            rig.put(1);
            rig.pass(Duration.ofSeconds(1));
        }
        assertThat(rig.link.connections()).hasSize(3);
    }
}
