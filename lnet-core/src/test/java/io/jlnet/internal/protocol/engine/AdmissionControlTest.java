package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Inbound.Verdict;
import io.jlnet.internal.protocol.peers.ConfiguredPeers;
import io.jlnet.internal.protocol.status.Statistic;
import io.jlnet.internal.protocol.wire.MessageType;
import io.jlnet.lnet.Limit;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionControlTest extends Fabric {
    private final TestNode a = node(A, Nid.parse("127.0.0.1@tcp1"));

    @ParameterizedTest
    @CsvSource({
        "127.0.0.2@tcp, ACCEPT",
        "127.0.1.2@tcp, ACCEPT",
        "127.0.0.3@tcp7, ACCEPT",
        "127.0.0.3@tcp1, ACCEPT",
        "127.0.0.3@tcp, DROP",
        "127.0.0.1@tcp1, DROP",
        "0@lo, DROP"
    })
    void aRequestCannotNameANeighbourOrThisNodeAsItsSource(String source, Verdict verdict) {
        attach(a.entry(0, MatchOption.PUT));
        a.engine.peers.merge(B, List.of(B, B2));
        assertThat(a.link().offer(B, header(MessageType.PUT, Nid.parse(source), A), 0))
                .isEqualTo(verdict);
        assertThat(a.engine.statistics.all()).containsEntry(Statistic.DENIED_COUNT, verdict == Verdict.DROP ? 1L : 0L);
    }

    @Test
    void theIdlePeerThatWasUsedLongestAgoMakesRoom() {
        a.limit(Limit.PEERS, 4);
        a.engine.peers.merge(B, List.of(B));
        a.engine.peers.merge(C, List.of(C, stranger(1)));
        a.run(() -> a.link().host.peerUp(stranger(2), 1));
        a.engine.peers.get(B);
        put(a.transfer(stranger(3), 0)).assertEnded("NOT_LISTENING at CONNECT");
        assertThat(a.peers()).containsExactly(List.of(B), List.of(stranger(2)), List.of(stranger(3)));
        assertThat(a.refusals(Limit.PEERS)).isZero();
    }

    @Test
    void withNoIdlePeerANewOneIsRefusedBothWays() throws LnetException {
        a.limit(Limit.PEERS, 2);
        ConfiguredPeers.add(a.engine.peers, List.of(C), true);
        a.run(() -> a.link().host.peerUp(B, 1));

        Outcomes refused = put(a.transfer(stranger(1), 0));
        refused.assertEnded("LIMIT_REACHED at QUEUE");
        assertThat(refused.failure).hasMessageContainingAll("max_peers", " 2");
        assertThat(refused.failure.diagnosis().fix()).contains("jlnetctl set max_peers");
        assertThat(a.link().host.admits(stranger(1))).isFalse();
        assertThat(a.link().host.admits(B)).isTrue();
        assertThat(a.refusals(Limit.PEERS)).isEqualTo(2);

        a.run(() -> a.link().host.peerDown(B, LOST));
        assertThat(a.link().host.admits(stranger(1))).isTrue();
    }

    @Test
    void peersThatNeverReadTheirAnswersLeaveRoomForOthers() {
        a.limit(Limit.QUEUED_MESSAGES, 108);
        attach(a.entry(0, MatchOption.GET));
        severed.addAll(List.of(stranger(1), stranger(2)));
        assertThat(accepted(stranger(1), MessageType.GET, Verdict.ACCEPT)).isEqualTo(8 + 50);
        assertThat(accepted(stranger(2), MessageType.GET, Verdict.ACCEPT)).isEqualTo(8 + 21);
        assertThat(a.refusals(Limit.QUEUED_MESSAGES)).isEqualTo(200 - 58 - 29);
        put(a.transfer(stranger(1), 0)).assertEnded("LIMIT_REACHED at QUEUE");

        a.limit(Limit.QUEUED_MESSAGES, 1);
        get(node(B).transfer(A, 0)).assertEnded("moved 0");
    }

    @Test
    void aLazyPortalHoldsSoManyAndNoPeerTakesThemAll() {
        a.limit(Limit.DEFERRED_MESSAGES, 16);
        a.run(() -> a.engine.setLazy(PORTAL, true));
        assertThat(accepted(B, MessageType.PUT, Verdict.LATER)).isEqualTo(8);
        assertThat(accepted(C, MessageType.PUT, Verdict.LATER)).isEqualTo(4);
        assertThat(a.refusals(Limit.DEFERRED_MESSAGES)).isEqualTo(200 - 12);
        assertThat(attach(a.entry(0, MatchOption.PUT)).heard).hasSize(12);
    }

    /** Returns how many of 100 requests get a verdict. */
    private long accepted(Nid from, MessageType type, Verdict verdict) {
        return IntStream.range(0, 100)
                .filter(i -> a.link().offer(from, header(type, from, A), 0) == verdict)
                .count();
    }
}
