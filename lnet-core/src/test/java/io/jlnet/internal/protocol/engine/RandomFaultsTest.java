package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Transfer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RandomFaultsTest extends Fabric {
    private static final List<Nid> TARGETS = List.of(A, B, C, B2, Nid.LO);

    private final List<Outcomes> started = new ArrayList<>();
    private final List<Transfer> transfers = new ArrayList<>();
    private final List<MatchEntry> entries = new ArrayList<>();
    private final List<Events> attached = new ArrayList<>();
    private final Set<Long> arrived = new HashSet<>();
    private Random random;

    static IntStream seeds() {
        return IntStream.range(0, 20);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void everythingEndsOnceAndTruthfully(int seed) {
        random = new Random(seed);
        Stream.of(A, B, C).forEach(nid -> node().discovering().add(config(nid)));
        for (int i = 0; i < 600; i++) {
            act(pick(nodes));
            pick(nodes).loop.step(now);
        }
        links.values().forEach(link -> script(link, () -> false));
        nodes.forEach(node -> node.run(() -> node.engine.setLazy(PORTAL, false)));
        entries.forEach(MatchEntry::unlink);
        advance(Duration.ofSeconds(11));

        nodes.forEach(TestNode::assertCreditsAreBack);
        for (Events events : attached) {
            assertThat(events.heard).endsWith("unlink").containsOnlyOnce("unlink");
            events.headerData.stream()
                    .filter(number -> number > 0)
                    .forEach(number -> assertThat(arrived.add(number))
                            .as("PUT %d arrives once", number)
                            .isTrue());
        }
        assertThat(arrived).isNotEmpty();
        for (int i = 0; i < started.size(); i++) {
            Outcomes outcomes = started.get(i);
            assertThat(outcomes.heard).hasSize(2).endsWith("release").containsOnlyOnce("release");
            if (outcomes.failure != null && !outcomes.failure.mayHaveArrived()) {
                assertThat(arrived).doesNotContain(i + 1L);
            }
        }
        attach(nodes.get(1).entry(8, MatchOption.PUT));
        put(nodes.get(0).transfer(B, 8)).assertEnded("moved 8");
    }

    private void act(TestNode node) {
        ScriptedLink link = node.links.get(node.links.size() - 1);
        int choice = random.nextInt(100);
        if (choice < 50) {
            start(node);
        } else if (choice < 58 && !transfers.isEmpty()) {
            pick(transfers.subList(Math.max(0, transfers.size() - 8), transfers.size()))
                    .cancel();
        } else if (choice < 72) {
            MatchEntry entry = node.entry(32, MatchOption.PUT, MatchOption.GET).threshold(1 + random.nextInt(4));
            entries.add(entry);
            attached.add(new Events());
            entry.attach(attached.get(attached.size() - 1));
        } else if (choice < 75 && !entries.isEmpty()) {
            pick(entries).unlink();
        } else if (choice < 87) {
            script(link, () -> random.nextInt(5) == 0);
        } else if (choice < 91) {
            Nid peer = pick(TARGETS);
            node.loop.execute(() -> link.cut(peer, LOST));
        } else if (choice < 94) {
            boolean lazy = random.nextBoolean();
            node.loop.execute(() -> node.engine.setLazy(PORTAL, lazy));
        } else if (choice < 99) {
            advance(Duration.ofMillis(random.nextInt(2000)));
        } else {
            node.remove(link);
            node.add(config(link.nid));
        }
    }

    private void start(TestNode node) {
        Outcomes outcomes = new Outcomes();
        started.add(outcomes);
        Transfer transfer = node.transfer(pick(TARGETS), random.nextInt(9))
                .headerData(started.size())
                .acknowledged(random.nextBoolean())
                .timeout(Duration.ofMillis(1 + random.nextInt(5000)));
        transfers.add(transfer);
        assertThat(random.nextInt(3) == 0 ? transfer.get(outcomes) : transfer.put(outcomes))
                .isTrue();
    }

    private static void script(ScriptedLink link, BooleanSupplier chance) {
        link.holdSends = chance.getAsBoolean();
        link.holdCompletions = chance.getAsBoolean();
        link.holdIncoming = chance.getAsBoolean();
        link.holdPayloads = chance.getAsBoolean();
        link.sendAtOnce = chance.getAsBoolean();
        link.failAtOnce = chance.getAsBoolean() ? REFUSED : null;
    }

    private static NetConfig config(Nid nid) {
        return NetConfig.of(nid).withPeerCredits(2).withCredits(3);
    }

    private <T> T pick(List<T> from) {
        return from.get(random.nextInt(from.size()));
    }
}
