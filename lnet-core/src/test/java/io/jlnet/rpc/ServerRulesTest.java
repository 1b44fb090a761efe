package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.jlnet.Rpc;
import io.jlnet.internal.rpc.transport.BestEffortSender;
import io.jlnet.internal.rpc.transport.OutgoingMessage;
import io.jlnet.internal.rpc.wire.ReplyStatus;
import io.jlnet.internal.rpc.wire.RpcHeader;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.ScriptedPeer.Message;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The server's half of at-most-once, against a scripted client. */
class ServerRulesTest extends Rig {
    private static final long ME = 77;
    private static final long ADDRESS = RpcHeader.returnAddress(5, 1, true);

    private ScriptedPeer peer;
    private long incarnation;

    private RpcServer open(Service service) throws LnetException {
        peer = new ScriptedPeer(node(Nid.parse("192.0.2.3@tcp")), RpcHeader.REPLY_PORTAL);
        RpcServer server = serve(service);
        incarnation = ask(request(1, ECHO), ReplyStatus.WRONG_INCARNATION).frame().incarnation;
        assertThat(echoes).hasValue(0);
        return server;
    }

    private RpcHeader request(long id, int operation) {
        RpcHeader request = new RpcHeader().reset(RpcHeader.REQUEST, ME, incarnation, id);
        request.code = operation;
        request.microsLeft = 60_000_000;
        return request;
    }

    private void tell(RpcHeader frame) {
        peer.toServer(ScriptedPeer.encode(frame, "body"), frame.kind == RpcHeader.REQUEST ? ADDRESS : 0);
        settle();
    }

    private Message ask(RpcHeader frame, ReplyStatus expected) {
        tell(frame);
        return answer(expected);
    }

    private Message answer(ReplyStatus expected) {
        settle();
        assertThat(peer.inbox).extracting(message -> message.frame().status).containsExactly(expected);
        assertThat(peer.inbox.get(0).frame().returnAddress()).isEqualTo(ADDRESS);
        return peer.inbox.remove(0);
    }

    @Test
    void copiesOfARunningCallAreIgnoredAndLaterOnesGetItsReply() throws LnetException {
        open(holding());
        tell(request(1, HOLD));
        tell(request(1, HOLD));
        next().reply(text("once"));
        answer(ReplyStatus.OK);
        assertThat(ask(request(1, HOLD), ReplyStatus.OK).body()).isEqualTo("once");
        assertThat(held).isEmpty();
    }

    @Test
    void aCopyBelowTheWatermarkNeverRunsAndARunningOneIsAbandoned() throws LnetException {
        open(holding());
        ask(request(1, ECHO), ReplyStatus.OK);
        tell(request(2, HOLD));
        RpcHeader later = request(4, HOLD);
        later.watermark = 4;
        assertThat(ask(later, ReplyStatus.ABANDONED).frame().call).isEqualTo(2);
        assertThat(held).extracting(Request::isCancelled).containsExactly(true, false);
        tell(request(1, ECHO));
        tell(request(3, ECHO));
        assertThat(echoes).hasValue(1);
    }

    @Test
    void aCancelThatOvertakesItsRequestStopsIt() throws LnetException {
        open(holding());
        tell(new RpcHeader().reset(RpcHeader.CANCEL, ME, incarnation, 1));
        ask(request(1, ECHO), ReplyStatus.ABANDONED);
        assertThat(echoes).hasValue(0);
    }

    @Test
    void aCancelThatIsLateOrForAnotherIncarnationChangesNothing() throws LnetException {
        open(holding());
        tell(request(1, HOLD));
        tell(new RpcHeader().reset(RpcHeader.CANCEL, ME, incarnation + 2, 1));
        next().reply();
        answer(ReplyStatus.OK);
        tell(new RpcHeader().reset(RpcHeader.CANCEL, ME, incarnation, 1));
        ask(request(1, HOLD), ReplyStatus.OK);
    }

    @Test
    void aCallThatWasToldBusyNeverRuns() throws LnetException {
        open(holding().withQuotas(1, 1));
        tell(request(1, HOLD));
        RpcHeader hurried = request(2, HOLD);
        hurried.microsLeft = 0;
        assertThat(ask(hurried, ReplyStatus.BUSY).frame().code).isEqualTo(RpcHeader.OVERLOADED);
        next().reply();
        answer(ReplyStatus.OK);
        ask(request(2, HOLD), ReplyStatus.BUSY);
        assertThat(held).isEmpty();
    }

    @Test
    void anEvictedReplyIsNotComputedAgain() throws LnetException {
        open(holding().withReplyCacheBytes(300));
        ask(request(1, ECHO), ReplyStatus.OK);
        ask(request(2, ECHO), ReplyStatus.OK);
        ask(request(1, ECHO), ReplyStatus.FORGOTTEN);
        ask(request(2, ECHO), ReplyStatus.OK);
        assertThat(echoes).hasValue(2);
    }

    @Test
    void aRestartedServiceRunsNoCopyThatWasMeantForTheOldOne() throws LnetException {
        RpcServer first = open(holding());
        ask(request(1, ECHO), ReplyStatus.OK);
        first.close();
        settle();
        assertThat(peer.inbox.remove(0).frame().kind).isEqualTo(RpcHeader.GOAWAY);
        serve(holding());
        ask(request(1, ECHO), ReplyStatus.WRONG_INCARNATION);
        assertThat(echoes).hasValue(1);
    }

    @Test
    void aGoawayNamesTheCallsThatMayHaveRun() throws LnetException {
        RpcServer server = open(holding().withQuotas(1, 1));
        RpcHeader first = request(12, ECHO);
        first.watermark = 11;
        ask(first, ReplyStatus.OK);
        tell(request(14, HOLD));
        tell(request(15, HOLD));
        server.close(Duration.ZERO);
        settle();
        assertThat(peer.inbox)
                .extracting(Message::frame)
                .extracting("kind", "call", "status", "code")
                .containsExactly(
                        tuple(RpcHeader.REPLY, 15L, ReplyStatus.BUSY, RpcHeader.CLOSING),
                        tuple(RpcHeader.REPLY, 14L, ReplyStatus.SERVER_CLOSED, 0),
                        tuple(RpcHeader.GOAWAY, 10L, ReplyStatus.OK, 0));
        assertThat(peer.inbox.get(2).body()).isEqualTo(Character.toString(0b1010));
    }

    @Test
    void aFullQueueHoldsAFlowBackAndIsBusyOnlyForOneThatHasNoCallInIt() throws LnetException {
        open(holding().withQuotas(1, 1));
        for (int id = 1; id <= 257; id++) {
            tell(request(id, HOLD));
        }
        assertThat(ask(request(258, HOLD), ReplyStatus.TRY_AGAIN).frame().code).isEqualTo(RpcHeader.HOLD_BACK);
        int waiting = 0;
        for (; peer.inbox.isEmpty() && waiting < 2000; waiting++) {
            RpcHeader other = request(1, HOLD);
            other.client = ME + 1 + waiting;
            other.incarnation = ask(other, ReplyStatus.WRONG_INCARNATION).frame().incarnation;
            peer.toServer(ScriptedPeer.encode(other, "x".repeat(Rpc.MAX_BODY)), ADDRESS);
            settle();
        }
        assertThat(answer(ReplyStatus.BUSY).frame().code).isEqualTo(RpcHeader.OVERLOADED);
        assertThat((long) waiting * Rpc.MAX_BODY).isBetween(14L << 20, 16L << 20);
        assertThat(held).hasSize(1);
    }

    @Test
    void anEvictedSessionIsARestartAndOneWithARunningCallStays() throws LnetException {
        open(holding());
        ask(request(1, ECHO), ReplyStatus.OK);
        RpcHeader other = request(1, HOLD);
        other.client = ME + 1;
        other.incarnation = ask(other, ReplyStatus.WRONG_INCARNATION).frame().incarnation;
        tell(other);
        for (int i = 1; i <= 1 << 16; i++) {
            peer.toServer(ScriptedPeer.encode(new RpcHeader().reset(RpcHeader.REQUEST, -i, 0, 1), ""), 0);
            if (i % 512 == 0) {
                settle();
            }
        }
        ask(request(1, ECHO), ReplyStatus.WRONG_INCARNATION);
        next().reply();
        answer(ReplyStatus.OK);
        ask(other, ReplyStatus.OK);
        assertThat(echoes).hasValue(1);
    }

    @Test
    void noIdReachesTheRecordOfAnotherSession() throws LnetException {
        open(holding());
        RpcHeader other = request(1, HOLD);
        other.client = ME + 1;
        other.incarnation = ask(other, ReplyStatus.WRONG_INCARNATION).frame().incarnation;
        long distance = other.incarnation - incarnation;
        RpcHeader mine = request(1 + Math.max(0, distance), HOLD);
        other.call = 1 + Math.max(0, -distance);
        tell(other);
        tell(new RpcHeader().reset(RpcHeader.CANCEL, ME, incarnation, mine.call));
        ask(mine, ReplyStatus.FORGOTTEN);
        assertThat(held).extracting(Request::isCancelled).containsExactly(false);
    }

    @Test
    void aPeerWhoseAnswersPileUpIsToldToTryAgain() throws LnetException {
        open(holding().withInline(2, (request, reply) -> reply.position(Rpc.MAX_BODY)));
        for (int id = 1; id <= 900; id++) {
            peer.toServer(ScriptedPeer.encode(request(id, 2), ""), ADDRESS);
        }
        settle();
        assertThat(peer.inbox)
                .hasSize(900)
                .extracting(message -> message.frame().status)
                .containsOnly(ReplyStatus.OK, ReplyStatus.TRY_AGAIN);
        peer.inbox.clear();
        ask(request(901, 2), ReplyStatus.OK);
    }

    @Test
    void manyPeersWhoseAnswersPileUpLeaveRoomInTheNodesQueue() {
        BestEffortSender courier = new BestEffortSender(serverNode);
        List<Long> underWay = new ArrayList<>();
        // In one turn of the loop, so that nothing is released meanwhile.
        serverNode.loop().execute(() -> {
            for (int number = 10; number < 15; number++) {
                Nid stalled = Nid.parse("192.0.2." + number + "@tcp");
                for (int i = 0; i < 16_384; i++) {
                    courier.send(
                            SERVER,
                            stalled,
                            Node.PID,
                            RpcHeader.REPLY_PORTAL,
                            0,
                            request(1, 0),
                            OutgoingMessage.NO_BODY);
                }
            }
            underWay.add(serverNode.counters().active());
            courier.send(SERVER, CLIENT, Node.PID, RpcHeader.REPLY_PORTAL, 0, request(1, 0), OutgoingMessage.NO_BODY);
            underWay.add(serverNode.counters().active());
        });
        settle();
        assertThat(underWay.get(0)).isBetween(40_000L, 49_152L);
        assertThat(underWay.get(1)).isGreaterThan(underWay.get(0));
    }

    @Test
    void aReplyHoldsNothingOfAnEarlierOne() throws LnetException {
        open(holding().withInline(2, (request, reply) -> reply.position(4)));
        assertThat(ask(request(1, ECHO), ReplyStatus.OK).body()).isEqualTo("body");
        assertThat(ask(request(2, 2), ReplyStatus.OK).body()).isEqualTo("\0\0\0\0");
    }

    @Test
    void aBurstBeyondTheReceiveBuffersIsAnsweredInFull() throws LnetException {
        open(holding());
        for (int id = 1; id <= 100; id++) {
            peer.toServer(ScriptedPeer.encode(request(id, ECHO), "x".repeat(Rpc.MAX_BODY)), ADDRESS);
        }
        settle();
        assertThat(peer.inbox)
                .hasSize(100)
                .filteredOn(message -> message.frame().status == ReplyStatus.TRY_AGAIN)
                .isNotEmpty()
                .hasSize(100 - echoes.get());
    }

    @Test
    void steadyBatchesThatFitOneReceiveBufferAreNeverRefused() throws LnetException {
        open(holding());
        for (int id = 1; id <= 2000; id++) {
            peer.toServer(ScriptedPeer.encode(request(id, ECHO), "x".repeat(1000)), ADDRESS);
            if (id % 80 == 0) {
                settle();
            }
        }
        assertThat(echoes).hasValue(2000);
    }

    @Test
    void whatCannotBeReadIsRefused() throws LnetException {
        open(holding());
        // The magic, the version, an unknown flag, then the sign of each count and of the header's size.
        for (int at : new int[] {0, 4, 6, 31, 39, 47, 63, 71}) {
            peer.toServer(ScriptedPeer.encode(request(1, ECHO), "").put(at, (byte) 0x80), ADDRESS);
            answer(ReplyStatus.BAD_REQUEST);
        }
        for (int length : new int[] {1, RpcHeader.SIZE - 1}) {
            peer.toServer(ScriptedPeer.encode(request(1, ECHO), "").limit(length), ADDRESS);
            answer(ReplyStatus.BAD_REQUEST);
        }
        for (int length : new int[] {Rpc.MAX_BODY + 1, 500_000}) {
            peer.toServer(ScriptedPeer.encode(request(1, ECHO), "x".repeat(length)), ADDRESS);
            answer(ReplyStatus.BAD_REQUEST);
        }
        assertThat(echoes).hasValue(0);
    }

    @Test
    void aLongerHeaderIsSkipped() throws LnetException {
        open(holding());
        peer.toServer(ScriptedPeer.encode(request(1, ECHO), "newsbody").putInt(68, RpcHeader.SIZE + 4), ADDRESS);
        assertThat(answer(ReplyStatus.OK).body()).isEqualTo("body");
    }

    @Test
    void mangledMessagesThrowNothingAndLeaveTheServiceWorking() throws LnetException {
        open(holding());
        Random random = new Random(1);
        for (int i = 1; i <= 3000; i++) {
            ByteBuffer bytes = ScriptedPeer.encode(request(i, random.nextInt(3)), "body");
            bytes.put(5, (byte) random.nextInt(6));
            // The watermark is spared until late, since a high one hides all that follows.
            int at = random.nextInt(bytes.capacity());
            bytes.put(at / 8 == 4 && i < 2500 ? 0 : at, (byte) random.nextInt());
            peer.toServer(bytes, random.nextLong());
            step();
        }
        run(call(ECHO).body(text("alive"))).replied("alive");
    }

    @Test
    void aClientOfRevision0IsToldNothingOfParking() throws LnetException {
        open(holding().withQuotas(1, 1));
        tell(request(1, HOLD));
        Request first = next();
        first.park();
        tell(request(2, HOLD));
        next();
        tell(request(1, HOLD));
        first.reply(text("once"));
        assertThat(answer(ReplyStatus.OK).frame().fields.size()).isZero();
        assertThat(ask(request(1, HOLD), ReplyStatus.OK).body()).isEqualTo("once");
    }
}
