package io.jlnet.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerInfo;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TestNetworkTest extends Rig {
    private final List<Long> arrived = new ArrayList<>();

    @BeforeEach
    void listen() {
        serverNode.newMatchEntry().portal(1).options(MatchOption.PUT).attach(event -> arrived.add(event.headerData()));
        put(clientNode, 0);
        arrived.clear();
    }

    private void put(Node from, long number) {
        CompletableFuture<Long> sent = from.newTransfer()
                .to(SERVER)
                .portal(1)
                .headerData(number)
                .acknowledged(false)
                .put();
        settle();
        assertThat(sent).isCompleted();
    }

    @Test
    void dropLosesAboutItsFractionInSilence() {
        network.drop(0.3);
        IntStream.range(0, 1000).forEach(i -> put(clientNode, i));
        assertThat(arrived).hasSizeBetween(640, 760).isSorted().doesNotHaveDuplicates();
        assertThatThrownBy(() -> network.drop(Double.NaN)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aDelayedMessageIsOvertaken() {
        long start = System.nanoTime();
        network.delay(Duration.ofMillis(300));
        put(clientNode, 1);
        network.heal();
        put(clientNode, 2);
        until(() -> arrived.size() == 2);
        assertThat(arrived).containsExactly(2L, 1L);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(300));
    }

    @Test
    void aPartitionCutsOnePairUntilItHeals() throws LnetException {
        network.partition(SERVER, CLIENT);
        put(clientNode, 1);
        put(node(Nid.parse("192.0.2.3@tcp")), 2);
        CompletableFuture<PeerInfo> ping = serverNode.ping(CLIENT, SHORT);
        until(ping::isDone);
        assertThatThrownBy(ping::join).hasMessageContaining("partitioned");
        network.heal();
        put(clientNode, 3);
        assertThat(arrived).containsExactly(2L, 3L);
    }

    @Test
    void aNidHasOneNodeAtATime() throws LnetException {
        assertThatThrownBy(() -> node(CLIENT)).extracting("reason").isEqualTo(Reason.NID_IN_USE);
        close(clientNode);
        put(node(CLIENT), 1);
        assertThat(arrived).containsExactly(1L);
    }
}
