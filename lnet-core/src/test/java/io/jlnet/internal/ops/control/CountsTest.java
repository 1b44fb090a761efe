package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.TestNetwork;
import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.protocol.status.Statistic;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the commands count, and the injected faults that give them something to count. */
class CountsTest {
    private static final String PING = "ping --nids 10.1.0.2@tcp";
    private static final String ALL = " --source * --dest *@tcp";

    private final TestNetwork network = new TestNetwork(1);
    private Terminal here;
    private Terminal peer;

    @BeforeEach
    void start() throws LnetException {
        here = new Terminal(network, "10.0.0.1@o2ib", "10.1.0.1@tcp");
        peer = new Terminal(network, "10.0.0.2@o2ib", "10.1.0.2@tcp");
    }

    @AfterEach
    void stop() {
        here.close();
        peer.close();
    }

    private static Map<String, Object> nonZero(Terminal node) {
        Map<String, Object> counts = new HashMap<>(node.map("stats show", "statistics"));
        counts.values().removeIf(value -> value.equals(0L));
        return counts;
    }

    @Test
    void aResetLeavesTheNodesOwnCountsAlone() {
        here.run(PING);
        assertThat(nonZero(here))
                .containsOnlyKeys("msgs_max", "send_count", "recv_count", "recv_length")
                .containsEntry("send_count", 1L);
        here.run("stats reset");
        assertThat(nonZero(here)).isEmpty();
        assertThat(here.node.inspect(Admin::statistics)).containsEntry(Statistic.SEND_COUNT, 1L);
        here.call("ping --nids 10.1.0.2@tcp7");
        here.call("ping --nids 10.1.0.9@tcp");
        assertThat(nonZero(here))
                .isEqualTo(Map.of("msgs_max", 1L, "local_no_route_count", 1L, "remote_dropped_count", 1L));
    }

    @Test
    void aDroppedRequestIsCountedAtBothEnds() {
        here.run(PING);
        peer.run("fault drop add --rate 1 --portal 0 --message GET" + ALL);
        here.refuses(PING + " --timeout .05", "timed-out", "10.1.0.2@tcp");
        here.run("ping --nids 10.0.0.2@o2ib");
        assertThat(nonZero(here)).containsEntry("response_timeout_count", 1L).doesNotContainKey("rst_alloc");
        assertThat(here.get("debug peer --nid 10.1.0.2@tcp", "peer", 0, "peer ni", 0, "health stats", "timeout"))
                .isEqualTo(1L);
        assertThat(nonZero(peer)).containsEntry("drop_count", 1L);
        assertThat(peer.map("fault drop show", "fault", 0))
                .containsEntry("ds_dropped", 1L)
                .containsEntry("fs_get", 1L)
                .containsEntry("fs_put", 0L);
        assertThat(peer.get("fault delay show", "fault")).isEqualTo(List.of());
        peer.run("fault drop reset");
        assertThat(peer.get("fault drop show", "fault", 0, "fs_count")).isEqualTo(0L);
        peer.refuses("fault drop del --source * --dest *", "bad-argument", "from * to *");
        peer.run("fault drop del" + ALL);
        here.run(PING);
    }

    @Test
    void aRateHitsOneInEachRoundAndAnIntervalAtMostOne() {
        here.run("fault delay add --rate 4 --latency .001 --message reply" + ALL);
        peer.run("fault delay add --interval 80000 --latency .001" + ALL);
        for (int i = 0; i < 20; i++) {
            here.run(PING);
        }
        assertThat(here.map("fault delay show", "fault", 0))
                .containsEntry("fs_count", 20L)
                .containsEntry("fs_reply", 5L);
        assertThat((Long) peer.get("fault delay show", "fault", 0, "ls_delayed"))
                .isLessThan(2);
    }

    @Test
    void aDelayedMessageWaitsUntilItsRuleGoes() throws Exception {
        peer.run("fault delay add --rate 1 --latency 3600" + ALL);
        var answer = here.node.ping(Nid.parse("10.1.0.2@tcp"), Duration.ofSeconds(30));
        Terminal.eventually(() -> assertThat(nonZero(peer)).containsEntry("msgs_alloc", 1L));
        assertThat(nonZero(here)).containsEntry("rst_alloc", 1L);
        assertThat(answer).isNotDone();
        peer.run("fault delay del --all");
        assertThat(answer.get().nids()).hasSize(2);
    }

    @Test
    void aNodeClosesWhileItDelays() {
        peer.run("fault delay add --rate 1 --latency 3600" + ALL);
        var answer = here.node.ping(Nid.parse("10.1.0.2@tcp"), Duration.ofSeconds(30));
        Terminal.eventually(() -> assertThat(nonZero(peer)).containsEntry("msgs_alloc", 1L));
        peer.close();
        assertThat(answer)
                .failsWithin(Duration.ofSeconds(20))
                .withThrowableThat()
                .withCauseInstanceOf(LnetException.class);
    }

    @Test
    void aRailOnWhichAllIsDroppedIsLeft() {
        here.run("set --name failover_ms --value 80");
        here.run("discover --nids 10.0.0.2@o2ib");
        here.run("fault drop add --rate 1 --source * --dest *@o2ib");
        Terminal.eventually(() -> {
            var unused = here.node
                    .newTransfer()
                    .to(Nid.parse("10.0.0.2@o2ib"))
                    .portal(1)
                    .acknowledged(false)
                    .put();
            assertThat(here.get("peer show --verbose 1", "peer", 0, "transport"))
                    .isEqualTo("tcp");
        });
    }

    @Test
    void badRulesAreRefused() {
        here.refuses("fault drop add" + ALL, "bad-argument", "rate", "interval");
        here.refuses("fault drop add --rate 1 --interval 1" + ALL, "bad-argument", "rate", "interval");
        here.refuses("fault drop add --rate 1 --portal 64" + ALL, "bad-argument", "0 to 63");
        here.refuses("fault drop add --rate 1 --portal 1 --message ACK" + ALL, "bad-argument", "PUT", "GET");
        here.refuses("fault drop add --rate 1 --message HELLO" + ALL, "bad-argument", "HELLO");
        here.refuses("fault delay add --rate 1" + ALL, "bad-argument", "--latency");
        here.refuses("fault drop add --rate 1 --health_error late" + ALL, "bad-argument", "local_timeout");
        here.refuses("fault drop add --rate 1 --random" + ALL, "bad-argument", "interval");
        here.refuses("fault delay add --rate 1 --latency 1 --drop_all" + ALL, "bad-argument", "--drop_all");
    }

    @Test
    @Tag("slow")
    void aRuleShowsHowItChoosesAndFailsMessages() {
        here.run("fault drop add --drop_all --health_error remote_error,LOCAL_TIMEOUT --local_nid *@tcp" + ALL);
        here.run("fault drop add --random --interval 2" + ALL);
        assertThat(here.map("fault drop show", "fault", 0))
                .containsEntry("drop_all", true)
                .containsEntry("fa_local_nid", "*@tcp")
                .containsEntry("health_error", "local_timeout,remote_error");
        assertThat(here.map("fault drop show", "fault", 1)).containsEntry("random", true);
        assertThat(here.get("doctor facts", "node/fault_rules")).asString().contains("drop from ", "0 hit");
        here.run("fault drop del --all");
        here.run("fault drop add --rate 1 --source * --dest *@tcp9");
        assertThat(here.run("doctor peer --peer 10.0.0.2@o2ib").result().toString())
                .contains("fault-rules-active");
    }

    @Test
    void anInterfaceInPoorHealthIsPingedBack() {
        assertThat(here.run("net set --all --health 1000").warnings()).isEmpty();
        here.run("discover --nids 10.0.0.2@o2ib");
        assertThat(here.get("which_nid --nids 10.1.0.2@tcp 10.0.0.2@o2ib", "which_nid"))
                .isEqualTo("10.0.0.2@o2ib");
        here.refuses("which_nid --nids 10.0.0.2@o2ib4", "no-route", "10.0.0.2@o2ib4");
        here.refuses("net set --nid 10.0.0.[1-2]@o2ib --health 0", "no-such-net", "10.0.0.2@o2ib");
        assertThat(here.run("debug recovery --local --peer").result()).isEmpty();

        here.run("set --name health_sensitivity --value 1");
        here.refuses("net set --nid 10.0.0.1@o2ib --net tcp --health 0", "bad-argument", "--nid", "--net");
        here.refuses("net set --all --net o2ib --health 0", "bad-argument", "--nid", "--net");
        here.run("net set --nid 10.0.0.1@o2ib --health 0");
        assertThat(here.get("debug recovery --local --peer"))
                .isEqualTo(Map.of(
                        "local NI recovery", Map.of("nid-0", "10.0.0.1@o2ib"),
                        "peer NI recovery", Map.of("nid-0", "10.0.0.2@o2ib")));
        assertThat(here.get("which_nid --nids 10.0.0.2@o2ib 10.1.0.2@tcp", "which_nid"))
                .isEqualTo("10.1.0.2@tcp");
        Terminal.eventually(() -> assertThat((Long) health().get("ping_count")).isPositive());
        here.run("net set --net o2ib --health 1000");
        assertThat(health()).containsEntry("health value", 1000L).containsEntry("ping_count", 0L);
    }

    private Map<String, Object> health() {
        return here.map("net show --net o2ib --verbose 2", "net", 0, "local NI(s)", 0, "health stats");
    }

    @Test
    void aRouterGivesEachSenderItsBufferCredits() throws LnetException {
        assertThat(peer.run("net add --nid 10.5.0.2@tcp5 --peer-buffer-credits 3 --cpt [0,1]")
                        .warnings())
                .singleElement()
                .asString()
                .contains("--cpt");
        peer.run("set --name routing --value 1");
        here.run("route add --net tcp5 --gateway 10.1.0.2@tcp");
        try (Terminal far = new Terminal(network, "10.5.0.3@tcp5")) {
            far.run("route add --net tcp --gateway 10.5.0.2@tcp5");
            far.run("ping --nids 10.1.0.1@tcp");
            assertThat(peer.get("debug peer --nid 10.5.0.3@tcp5", "peer", 0, "peer ni", 0, "min_rtr_credits"))
                    .isEqualTo(2L);
            Terminal.eventually(() -> assertThat(nonZero(peer)).containsEntry("route_count", 2L));
        }
    }
}
