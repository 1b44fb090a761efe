package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Transfer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Two Multi-Rail nodes, two routers and a node behind them, while rails fail and administrators meddle. */
class RandomRailsTest extends Rails {
    private static final Nid FAR = Nid.parse("127.0.5.1@tcp5");
    private static final List<List<Nid>> NIDS = List.of(
            List.of(A_RDMA, A, A2),
            List.of(B_RDMA, B, B2),
            List.of(FAR),
            List.of(Nid.parse("127.0.0.8@tcp"), Nid.parse("127.0.5.8@tcp5"), Nid.parse("127.0.2.8@o2ib")),
            List.of(Nid.parse("127.0.0.9@tcp"), Nid.parse("127.0.5.9@tcp5"), Nid.parse("127.0.2.9@o2ib")));
    private static final int ENDS = 3;

    private final List<Outcomes> started = new ArrayList<>();
    private final List<Events> inboxes = new ArrayList<>();
    private Random random;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("jlnet.seeds", 8));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void nothingArrivesTwiceAndAllRecovers(int seed) {
        random = new Random(seed);
        for (List<Nid> nids : NIDS) {
            TestNode node = node().discovering();
            nids.forEach(nid -> node.add(config(nid)));
            inboxes.add(attach(node.entry(8192, MatchOption.PUT, MatchOption.GET, MatchOption.REMOTE_OFFSET)));
        }
        configure();
        for (int i = 0; i < 400; i++) {
            act(random.nextInt(nodes.size()));
        }
        heal();

        Set<Long> arrived = new HashSet<>();
        inboxes.forEach(inbox -> inbox.headerData.stream()
                .filter(number -> number > 0)
                .forEach(number -> assertThat(arrived.add(number))
                        .as("PUT %d arrives once", number)
                        .isTrue()));
        assertThat(arrived).isNotEmpty();
        for (int i = 0; i < started.size(); i++) {
            Outcomes outcomes = started.get(i);
            assertThat(outcomes.heard).hasSize(2).endsWith("release");
            if (outcomes.failure != null && !outcomes.failure.mayHaveArrived()) {
                assertThat(arrived).doesNotContain(i + 1L);
            }
        }
        for (Nid target : List.of(B, FAR)) {
            load(nodes.get(0), target, seconds(6));
            assertAllMoved(load(nodes.get(0), target, seconds(0.5)));
        }
        assertThat(nodes.get(0).admin.transportTo(B).isRdma()).isTrue();
        assertThat(nodes.get(0).admin.routes()).hasSize(2).allMatch(route -> route.trouble() == null);
    }

    private void configure() {
        for (int router = ENDS; router < NIDS.size(); router++) {
            List<Nid> own = NIDS.get(router);
            meddle(nodes.get(router), admin -> admin.set(Setting.ROUTING, 1));
            meddle(nodes.get(router), admin -> admin.set(Setting.LARGE_BUFFERS, 2));
            meddle(nodes.get(0), admin -> admin.addRoute(new Route(FAR.net(), own.get(0), -1, 0)));
            meddle(nodes.get(1), admin -> admin.addRoute(new Route(FAR.net(), own.get(2), -1, 0)));
            meddle(nodes.get(2), admin -> admin.addRoute(new Route(Net.TCP, own.get(1), -1, 0)));
            meddle(nodes.get(2), admin -> admin.addRoute(new Route(Net.O2IB, own.get(1), -1, 0)));
        }
    }

    private void act(int index) {
        TestNode node = nodes.get(index);
        Nid own = pick(NIDS.get(index));
        ScriptedLink link = links.get(own);
        List<Nid> other = pick(NIDS);
        switch (Math.max(0, random.nextInt(40) - 19)) {
            case 0 -> start(node, own, pick(NIDS.get(random.nextInt(ENDS))));
            case 1, 2, 3, 4 -> advance(Duration.ofMillis(random.nextInt(1500)));
            case 5 -> severed.add(own);
            case 6 -> severed.clear();
            case 7 -> node.run(() -> link.host.setUp(random.nextInt(3) > 0));
            case 8 -> node.run(() -> link.cut(pick(other), LOST));
            case 9, 10 -> hold(link, () -> random.nextInt(4) == 0);
            case 11 -> nodes.forEach(each -> each.paused = random.nextInt(8) == 0);
            case 12 -> {
                node.paused = false;
                node.remove(link);
                node.add(config(own));
            }
            case 13 -> meddle(node, admin -> admin.deletePeer(other.get(0), List.of()));
            case 14 -> meddle(node, admin -> admin.addPeer(other, true));
            case 15 -> meddle(node, admin -> admin.deleteRoutes(route -> random.nextBoolean()));
            case 16 -> meddle(node, admin -> admin.set(Setting.ROUTING, 0));
            case 17 ->
                meddle(node, admin -> admin.setHealth(other, any -> true, other::contains, random.nextInt(1001)));
            default -> configure();
        }
    }

    private void start(TestNode node, Nid source, Nid target) {
        Outcomes outcomes = new Outcomes();
        started.add(outcomes);
        Transfer transfer = node.transfer(target, pick(List.of(0, 8, 8192)))
                .headerData(started.size())
                .acknowledged(random.nextBoolean())
                .timeout(Duration.ofMillis(1 + random.nextInt(8000)));
        switch (random.nextInt(6)) {
            case 0 -> transfer.from(source);
            case 1 -> transfer.preferFrom(source);
            default -> {}
        }
        assertThat(random.nextInt(3) == 0 ? transfer.get(outcomes) : transfer.put(outcomes))
                .isTrue();
        node.loop.step(now);
    }

    private void meddle(TestNode node, Admin.Change change) {
        node.run(() -> {
            try {
                change.apply(node.admin);
            } catch (LnetException refused) {
                assertThat(refused.reason())
                        .isIn(Reason.ROUTE_EXISTS, Reason.NO_SUCH_PEER, Reason.NID_IN_USE, Reason.BUSY);
            }
        });
    }

    private void heal() {
        severed.clear();
        nodes.forEach(node -> node.paused = false);
        links.values().forEach(link -> hold(link, () -> false));
        for (TestNode node : nodes) {
            node.run(() -> node.engine.interfaces.all().forEach(local -> local.setUp(true)));
        }
        configure();
        advance(seconds(20));
    }

    private static void hold(ScriptedLink link, BooleanSupplier chance) {
        link.holdSends = chance.getAsBoolean();
        link.holdCompletions = chance.getAsBoolean();
        link.holdPayloads = chance.getAsBoolean();
        link.sendAtOnce = chance.getAsBoolean();
    }

    private static NetConfig config(Nid nid) {
        return NetConfig.of(nid).withPeerCredits(2).withCredits(3);
    }

    private <T> T pick(List<T> from) {
        return from.get(random.nextInt(from.size()));
    }
}
