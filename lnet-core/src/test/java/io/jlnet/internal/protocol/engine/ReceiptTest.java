package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Inbound.Verdict;
import io.jlnet.internal.driver.Outbound;
import io.jlnet.internal.protocol.wire.Header;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReceiptTest extends Fabric {
    private final TestNode a = node(A, A2, Nid.parse("127.0.0.1@tcp1"));
    private final TestNode b = node(B);

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1@tcp, 5, ACCEPT",
        "127.0.0.9@tcp, 5, FATAL",
        "127.0.1.1@tcp, 5, FATAL",
        "127.0.0.1@tcp1, 5, DROP",
        "0@lo, 5, DROP",
        "127.0.0.9@tcp1, 5, DROP",
        "127.0.0.1@tcp, 6, DROP",
        "127.0.0.1@tcp, 69, DROP",
        "127.0.0.1@tcp, -59, DROP"
    })
    void checksDestinationAndPortal(String destination, int portal, Verdict verdict) {
        attach(a.entry(0, MatchOption.PUT));
        Header request = header(MessageType.PUT, B, Nid.parse(destination));
        request.portal = portal;
        assertThat(a.link().offer(B, request, 0)).isEqualTo(verdict);
    }

    @Test
    void answersARoutedRequestThroughItsGateway() {
        attach(a.entry(4, MatchOption.PUT));
        Header request = header(MessageType.PUT, Nid.parse("127.0.0.9@tcp7"), A);
        request.sourcePid = 77;
        request.handleNode = 0;
        a.link().holdSends = true;
        a.link().offer(B, request, 4);
        Outbound ack = a.link().waiting.element();
        assertThat(List.of(ack.peer, ack.header.destination, ack.header.source)).containsExactly(B, request.source, A);
        assertThat(List.of(ack.peerPid, ack.header.destinationPid, ack.header.length))
                .containsExactly(Node.PID, 77, 4);
    }

    @Test
    void takesOnlyTheResponseThatWasAskedFor() {
        Outcomes outcomes = get(a.transfer(B, 4));
        Header request = a.link().sent.get(0);
        Header otherLife = answer(request, MessageType.REPLY, B);
        otherLife.handleNode++;
        assertThat(a.link().offer(B, otherLife, 4)).isEqualTo(Verdict.DROP);
        assertThat(a.link().offer(B, answer(request, MessageType.ACK, B), 0)).isEqualTo(Verdict.DROP);
        assertThat(a.link().offer(B, answer(request, MessageType.REPLY, B), 5)).isEqualTo(Verdict.DROP);
        assertThat(a.link().offer(C, answer(request, MessageType.REPLY, C), 4)).isEqualTo(Verdict.DROP);
        assertThat(a.link().offer(B, answer(request, MessageType.REPLY, B), 3)).isEqualTo(Verdict.ACCEPT);
        assertThat(a.link().offer(B, answer(request, MessageType.REPLY, B), 3)).isEqualTo(Verdict.DROP);
        outcomes.assertEnded("moved 3");
    }

    @Test
    void dropsAResponseThatNamesThePeerButComesFromAnother() {
        get(a.transfer(B, 4));
        assertThat(a.link().offer(C, answer(a.link().sent.get(0), MessageType.REPLY, B), 4))
                .isEqualTo(Verdict.DROP);
    }

    @Test
    void dropsAResponseToAMessageThatStillWaitsForCredit() {
        a.link().holdSends = true;
        IntStream.range(0, 200).forEach(i -> put(a.transfer(B, 0)));
        Header unsent = a.engine.peers.get(B).credits.waiting(false).peek().header;
        assertThat(a.link().offer(B, answer(unsent, MessageType.ACK, B), 0)).isEqualTo(Verdict.DROP);
    }

    @Test
    void aLateOrOversizedAckDoesNotEndTheNextStart() {
        Transfer transfer = a.transfer(B, 4);
        put(transfer);
        a.run(transfer::cancel);
        Outcomes second = put(transfer);
        Header oversized = answer(a.link().sent.get(1), MessageType.ACK, B);
        oversized.length = -1;
        a.link().offer(B, oversized, 0);
        a.link().offer(B, answer(a.link().sent.get(0), MessageType.ACK, B), 0);
        assertThat(second.heard).isEmpty();
        assertThat(a.engine.statistics.counters().dropped()).isEqualTo(2);
    }

    @Test
    void noHeaderMakesTheEngineThrow() {
        b.discovering();
        Events events = attach(b.entry(64, MatchOption.PUT, MatchOption.GET, MatchOption.REMOTE_OFFSET)
                .ignoreBits(-1));
        Random random = new Random(1);
        int[] numbers = {0, 0, 1, PORTAL, PORTAL, 63, 64, 65, -1, Integer.MIN_VALUE, Integer.MAX_VALUE};
        IntSupplier number = () -> numbers[random.nextInt(numbers.length)];
        List<Nid> nids = List.of(A, B, C, Nid.LO, Nid.ANY, Nid.fromLong(0));
        for (int i = 0; i < 3000; i++) {
            Header header = header(
                    List.of(MessageType.values()).get(random.nextInt(4)),
                    nids.get(random.nextInt(nids.size())),
                    random.nextInt(4) > 0 ? B : nids.get(random.nextInt(nids.size())));
            header.portal = number.getAsInt();
            header.offset = number.getAsInt();
            header.length = number.getAsInt();
            header.sourcePid = number.getAsInt();
            header.handleObject = number.getAsInt();
            header.matchBits = random.nextBoolean() ? Long.MIN_VALUE : 0;
            boolean carries = header.type == MessageType.PUT || header.type == MessageType.REPLY;
            b.link().offer(A, header, carries ? random.nextInt(80) : 0);
        }
        assertThat(events.heard).isNotEmpty();
        assertThat(b.loop.exceptions()).isZero();
    }

    private static Header answer(Header request, MessageType type, Nid source) {
        Header answer = header(type, source, A);
        answer.handleNode = request.handleNode;
        answer.handleObject = request.handleObject;
        return answer;
    }
}
