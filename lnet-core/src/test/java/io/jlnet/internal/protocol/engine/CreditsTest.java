package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Fault;
import io.jlnet.internal.protocol.status.CreditStatus;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Stage;
import io.jlnet.lnet.Transfer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CreditsTest extends Fabric {
    private final TestNode a = node();
    private final ScriptedLink link = a.add(NetConfig.of(A).withPeerCredits(2).withCredits(3));

    @BeforeEach
    void holdSends() {
        node(B);
        node(C);
        link.holdSends = true;
        a.run(() -> List.of(B, C).forEach(peer -> link.host.peerUp(peer, links.get(peer).incarnation)));
    }

    @Test
    void takesPeerThenInterfaceCreditsInOrder() {
        send(B, 1, 2, 3, 4);
        send(C, 5, 6, 7);
        assertThat(link.waiting).extracting(each -> each.header.headerData).containsExactly(1L, 2L, 5L);
        assertThat(a.engine.peers.get(B).credits.status()).isEqualTo(new CreditStatus(2, -2, -2));
        assertThat(link.host.credits.status()).isEqualTo(new CreditStatus(3, -1, -1));
        a.run(() -> link.holdSends = false);
        assertThat(link.sent).extracting(each -> each.headerData).containsExactly(1L, 2L, 5L, 6L, 3L, 4L, 7L);
        // No ACK has come: credits return with the send.
        a.assertCreditsAreBack();
    }

    @ParameterizedTest
    @CsvSource({"0, CONNECT", "3, QUEUE", "4, QUEUE"})
    void aCancelGivesBackJustWhatWasHeld(int index, Stage stage) {
        List<Transfer> transfers =
                Stream.of(B, B, C, C, C).map(to -> a.transfer(to, 0)).toList();
        List<Outcomes> outcomes = transfers.stream().map(this::put).toList();
        a.run(transfers.get(index)::cancel);
        outcomes.get(index).assertEnded("CANCELLED at " + stage);
        assertThat(link.waiting).hasSize(3);
        a.run(() -> link.holdSends = false);
        assertThat(link.sent).hasSize(4);
        a.assertCreditsAreBack();
    }

    @Test
    void oneSmallMessageAtATimePassesBulkThatHoldsAllCredits() {
        IntStream.of(1, 2, 3).forEach(number -> put(a.transfer(B, Node.MTU).headerData(number)));
        IntStream.of(4, 5).forEach(number -> put(a.transfer(C, Node.MTU).headerData(number)));
        send(B, 6, 7);
        assertThat(link.waiting).extracting(each -> each.header.headerData).containsExactly(1L, 2L, 4L, 6L);

        a.run(() -> link.waiting.removeLast().sent());

        assertThat(link.waiting).extracting(each -> each.header.headerData).containsExactly(1L, 2L, 4L, 7L);
    }

    @Test
    void smallMessagesDoNotKeepBulkWaiting() {
        send(B, 1, 2, 3, 4);
        put(a.transfer(B, Node.MTU).headerData(5));

        a.run(() -> link.waiting.remove().sent());

        assertThat(link.waiting).extracting(each -> each.header.headerData).containsExactly(2L, 5L);
    }

    @Test
    void batchedMessagesOverdrawABoundedNumberAndLeaveTheInterfaceToOthers() {
        link.batches = true;
        send(B, IntStream.range(0, 100).toArray());
        send(C, 100);
        assertThat(link.waiting).hasSize(65);
        assertThat(a.engine.peers.get(B).credits.status()).isEqualTo(new CreditStatus(2, -98, -98));

        a.run(() -> link.waiting.remove().sent());
        assertThat(link.waiting.getLast().header.headerData).isEqualTo(64);

        a.run(() -> link.holdSends = false);
        assertThat(link.waiting).isEmpty();
        a.assertCreditsAreBack();
    }

    @Test
    void batchedMessagesDoNotKeepBulkWaiting() {
        link.batches = true;
        send(B, 1, 2, 3, 4);
        put(a.transfer(B, Node.MTU).headerData(5));
        send(B, 6, 7);

        a.run(() -> IntStream.range(0, 3).forEach(i -> link.waiting.remove().sent()));

        assertThat(link.waiting).extracting(each -> each.header.headerData).startsWith(4L, 5L);
    }

    @Test
    void aLongQueueDrainsWithoutRecursion() {
        List<Outcomes> all = send(B, new int[10_000]);
        link.failAtOnce = LOST;
        a.run(() -> link.holdSends = false);
        all.subList(2, all.size()).forEach(each -> each.assertEnded("CONNECTION_LOST at CONNECT"));
    }

    @Test
    void aFailedDialFailsThoseBehindItForTheSamePid() {
        List<Outcomes> same = send(B, 1, 2, 3);
        Outcomes otherPid = put(a.transfer(B, 0).to(B, 77));
        a.run(() -> link.host.peerDown(B, REFUSED));
        a.run(() -> link.waiting.remove().failed(REFUSED, false));
        same.get(2).assertEnded("NOT_LISTENING at CONNECT");
        assertThat(otherPid.heard).isEmpty();
    }

    @Test
    void oneMessagesOwnFaultSparesThoseBehindIt() {

        List<Outcomes> all = send(B, 1, 2, 3, 4);
        a.run(() -> link.waiting.remove().failed(new Fault(Reason.OUT_OF_MEMORY, "cannot pin"), false));
        assertThat(all).filteredOn(each -> each.failure != null).containsExactly(all.get(0));
    }

    @Test
    void removingAnInterfaceFailsWhatWaitsBehindAnothersMessages() {
        ScriptedLink second = a.add(NetConfig.of(A2).withPeerCredits(2));
        Events events = attach(a.entry(0, MatchOption.GET));
        send(B, 1, 2);
        Outcomes behind = put(a.transfer(B, 0).from(A2));
        second.offer(B, header(MessageType.GET, B, A2), 0);
        a.remove(second);
        behind.assertEnded("SHUT_DOWN at QUEUE");
        assertThat(events.heard).containsExactly("get 0+0 SHUT_DOWN");
    }

    @Test
    void aNidThatItsPeerDisownsKeepsItsCreditsWhileInUse() {
        a.run(() -> a.engine.peers.merge(B, List.of(B, B2)));
        send(B2, 1, 2);
        a.run(() -> a.engine.peers.merge(B, List.of(B)));
        send(B2, 3);
        assertThat(link.waiting).hasSize(2);
    }

    @Test
    void peersThatAreBeingDialledHoldNoInterfaceCredit() {
        IntStream.range(0, 40).forEach(i -> send(stranger(i), 1, 2, 3));
        assertThat(link.waiting).hasSize(80);
        assertThat(link.host.credits.status().available()).isEqualTo(3);
    }

    @Test
    void stalledPeersHoldUpAnInterfaceForHalfASecond() {
        link.holdSends = false;
        for (int i = 0; i < 40; i++) {
            stall(stranger(i), 1, 2);
        }
        Outcomes behind = put(a.transfer(B, 0).acknowledged(false));
        advance(Duration.ofMillis(499));
        assertThat(behind.heard).isEmpty();
        advance(Duration.ofMillis(1));
        behind.assertEnded("moved 0");
        assertThat(link.stuck).hasSize(80);
        put(a.transfer(B, 0).acknowledged(false)).assertEnded("moved 0");
    }

    @Test
    void onlyTheCreditsThatAreOverdueAreReplacedAndNoneComesBackTwice() {
        link.holdSends = false;
        stall(stranger(1), 1, 2);
        stall(stranger(2), 1, 2);
        a.run(() -> link.stuck.remove(0).sent());
        stall(stranger(3), 1, 2);
        advance(Duration.ofMillis(250));
        a.run(() -> link.stuck.remove(0).sent());
        stall(stranger(4), 1, 2);
        assertThat(link.stuck).hasSize(3);
        advance(Duration.ofMillis(250));
        assertThat(link.stuck).hasSize(5);
        assertThat(link.host.credits.status().available()).isEqualTo(-1);
        a.run(() -> link.stuck.remove(0).sent());
        assertThat(link.host.credits.status().available()).isEqualTo(-1);
    }

    @Test
    void aLinkThatThrowsCostsThatMessageOnly() {
        List<Outcomes> all = send(B, 1, 2, 3, 4);
        link.throwsLeft = 1;
        a.expectedExceptions = 1;
        a.run(() -> link.holdSends = false);
        all.get(2).assertEnded("SYSTEM_ERROR at SEND");
        assertThat(link.sent).extracting(each -> each.headerData).containsExactly(1L, 2L, 4L);
    }

    private void stall(Nid peer, int... numbers) {
        severed.add(peer);
        a.run(() -> link.host.peerUp(peer, 1));
        send(peer, numbers);
    }

    private List<Outcomes> send(Nid to, int... numbers) {
        return IntStream.of(numbers)
                .mapToObj(number -> put(a.transfer(to, 0).headerData(number)))
                .toList();
    }
}
