package io.jlnet.test.guest.inside;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.NodeBuilder;
import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import io.jlnet.test.guest.Eventually;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Several nodes that all dial one peer at once, and move checked bytes over each of their queue pairs. */
final class ManyConnections implements AutoCloseable {
    private static final int PART = 4000;

    private final List<Node> nodes = new ArrayList<>();
    private final int queuePairsEach;

    ManyConnections(List<Nid> nids, int queuePairsEach) throws LnetException {
        this.queuePairsEach = queuePairsEach;
        for (Nid nid : nids) {
            nodes.add(new NodeBuilder()
                    .net(NetConfig.of(nid).withConnsPerPeer(queuePairsEach))
                    .start());
        }
    }

    /** Returns the milliseconds until all were connected, and those that the data then took. */
    String visit(Nid peer) throws Exception {
        long start = System.nanoTime();
        nodes.stream()
                .map(node -> node.ping(peer, Duration.ofMinutes(1)))
                .toList()
                .forEach(CompletableFuture::join);
        Eventually.holds(() -> assertThat(connections().size()).isEqualTo(nodes.size() * queuePairsEach));
        long connected = System.nanoTime();
        echo(peer, 0);
        long moved = System.nanoTime();
        // A queue pair that lags misses its turn.
        for (int round = 1; round < 5 && unused() > 0; round++) {
            echo(peer, round);
        }
        assertThat(unused()).as("queue pairs that carried no part").isZero();
        return (connected - start) / 1_000_000 + " " + (moved - connected) / 1_000_000;
    }

    private void echo(Nid peer, int round) {
        byte[] sent = new byte[nodes.size() * queuePairsEach * PART];
        new Random(round).nextBytes(sent);
        byte[] fetched = new byte[sent.length];
        move(peer, sent, Transfer::put);
        move(peer, fetched, Transfer::get);
        assertThat(Arrays.mismatch(fetched, sent)).as("the first wrong byte").isEqualTo(-1);
    }

    private long unused() {
        return connections().stream()
                .map(Listing::details)
                .filter(row -> Math.max((Long) row.get("tx_bytes"), (Long) row.get("rx_bytes")) < PART)
                .count();
    }

    /** Each part has a place of its own in the peer's {@link Echo} buffer, and is too long for one message. */
    private void move(Nid peer, byte[] bytes, Function<Transfer, CompletableFuture<Long>> start) {
        List<CompletableFuture<Long>> outcomes = new ArrayList<>();
        for (int at = 0; at < bytes.length; at += PART) {
            Node node = nodes.get(at / PART % nodes.size());
            Buffer part = node.buffers().wrap(ByteBuffer.wrap(bytes, at, PART));
            outcomes.add(start.apply(node.newTransfer()
                    .to(peer)
                    .portal(Echo.PORTAL)
                    .remoteOffset(at)
                    .buffer(part)));
        }
        assertThat(outcomes).allMatch(outcome -> outcome.join() == PART);
    }

    private List<Listing> connections() {
        return nodes.stream()
                .flatMap(node -> ((ManagedNode) node).connections(node.nids().get(0)).stream())
                .toList();
    }

    @Override
    public void close() {
        nodes.forEach(Node::close);
    }
}
