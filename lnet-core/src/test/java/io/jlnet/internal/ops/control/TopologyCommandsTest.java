package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.TestNetwork;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.LnetException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The commands on peers, routes, rules and settings. */
class TopologyCommandsTest {
    private final TestNetwork network = new TestNetwork(1);
    private Terminal here;

    @BeforeEach
    void start() throws LnetException {
        here = new Terminal(network, "10.0.0.1@o2ib", "10.1.0.1@tcp");
    }

    @AfterEach
    void stop() {
        here.close();
    }

    @Test
    void peersAreMadeFromRangesAndRefusalsChangeNothing() {
        here.run("peer add --prim_nid 10.0.0.5@o2ib --nid 10.1.0.[5-6]@tcp --lock_prim");
        here.run("peer add --nid 10.1.0.9@tcp --non_mr");
        Object before = here.get("peer show --verbose 4");
        here.refuses("peer add --nid 10.1.0.[3-5]@tcp", "nid-in-use", "10.0.0.5@o2ib");
        here.refuses("peer add --nid 10.1.0.[0-1]@tcp", "nid-in-use", "10.1.0.1@tcp");
        here.refuses("peer add --nid 10.1.0.[20-21]@tcp --non_mr", "bad-argument", "Multi-Rail");
        here.refuses("peer add", "bad-argument", "--prim_nid");
        here.refuses("peer del --prim_nid 10.0.0.5@o2ib --nid 10.1.0.[6-7]@tcp", "no-such-peer", "10.1.0.7@tcp");
        here.refuses("peer set --nid 10.1.0.[6-7]@tcp --health 5", "no-such-peer", "10.1.0.7@tcp");
        here.refuses("peer set --all --health 1001", "bad-argument", "0 to 1000");
        here.refuses("peer set --health 5", "bad-argument", "--nid", "--all");
        assertThat(here.get("peer show --verbose 4")).isEqualTo(before);

        assertThat(here.column("peer list", "nid", "peer list"))
                .containsExactlyInAnyOrder("10.0.0.5@o2ib", "10.1.0.9@tcp");
        here.run("peer del --prim_nid 10.0.0.5@o2ib --nid 10.1.0.6@tcp");
        here.run("peer del --prim_nid 10.1.0.9@tcp");
        assertThat(here.column("peer show", "nid", "peer", 0, "peer ni"))
                .containsExactly("10.0.0.5@o2ib", "10.1.0.5@tcp");
    }

    @Test
    void aLockedPrimaryNidIsDeletedOnlyByForce() {
        here.run("peer add --prim_nid 10.0.0.5@o2ib --nid 10.1.0.[5-6]@tcp --lock_prim");
        assertThat(here.get("peer show --verbose 3", "peer", 0, "peer state")).isEqualTo(1048585L);
        for (int i = 0; i < 2; i++) {
            assertThat(here.run("peer del --prim_nid 10.0.0.5@o2ib").warnings()).hasSize(1);
            assertThat(here.column("peer show", "nid", "peer", 0, "peer ni")).containsExactly("10.0.0.5@o2ib");
        }
        here.run("peer del --prim_nid 10.0.0.5@o2ib --force");
        assertThat(here.get("peer list", "peer list")).isEqualTo(List.of());
    }

    @Test
    void discoveryKeepsALockedPrimaryNid() throws LnetException {
        try (Terminal peer = new Terminal(network, "10.0.0.2@o2ib", "10.1.0.2@tcp")) {
            here.run("peer add --prim_nid 10.1.0.2@tcp --lock_prim");
            here.run("peer set --nid 10.1.0.2@tcp --state 1048577");
            assertThat(here.get("peer show --verbose 3", "peer", 0, "peer state"))
                    .isEqualTo(1048577L);
            here.run("discover --nids 10.0.0.2@o2ib");
            assertThat(peer.column("peer list", "nid", "peer list")).contains("10.0.0.1@o2ib");
            assertThat(here.column("peer show", "nid", "peer", 0, "peer ni"))
                    .containsExactly("10.1.0.2@tcp", "10.0.0.2@o2ib");
            assertThat(here.get("peer show --verbose 3", "peer", 0, "peer state"))
                    .isEqualTo(1048849L);
            here.refuses("peer add --prim_nid 10.0.0.2@o2ib", "nid-in-use", "10.1.0.2@tcp");

            here.run("peer set --nid 10.1.0.2@tcp --state 0x1");
            here.run("discover --nids 10.0.0.2@o2ib");
            assertThat(here.column("peer list", "nid", "peer list")).containsExactly("10.0.0.2@o2ib");
        }
    }

    @Test
    void ofTwoLocksOnOnePeerTheEarlierWins() throws LnetException {
        try (Terminal peer = new Terminal(network, "10.0.0.2@o2ib", "10.1.0.2@tcp")) {
            for (String nid : List.of("10.1.0.2@tcp", "10.0.0.2@o2ib")) {
                here.run("peer add --lock_prim --prim_nid " + nid);
                here.run("peer set --state 1048577 --nid " + nid);
            }
            peer.run("discover --nids 10.0.0.1@o2ib");
            here.run("discover --nids 10.0.0.2@o2ib");
            assertThat(here.column("peer list", "nid", "peer list")).containsExactly("10.1.0.2@tcp");
        }
    }

    @Test
    void aStateThatCannotHoldIsRefused() {
        here.run("peer add --nid 10.1.0.[5-6]@tcp");
        here.refuses("peer set --nid 10.1.0.5@tcp --state 8", "bad-argument", "Multi-Rail");
        here.refuses("peer set --nid 10.1.0.[6-7]@tcp --state 1", "no-such-peer", "10.1.0.7@tcp");
        here.refuses("peer set --nid 10.1.0.5@tcp --state up", "bad-argument", "'up'");
        here.refuses("peer set --all --state 1", "bad-argument", "--nid");
        assertThat(here.get("peer show --verbose 3", "peer", 0, "peer state")).isEqualTo(9L);
        assertThat(here.run("peer set --nid 10.1.0.5@tcp --state 73").warnings())
                .singleElement()
                .asString()
                .contains("0x40");
    }

    @Test
    void peerShowSaysWhichTransportCarriesTheTrafficAndWhy() throws LnetException {
        try (Terminal peer = new Terminal(network, "10.0.0.2@o2ib", "10.1.0.2@tcp")) {
            here.run("discover --nids 10.0.0.2@o2ib");
            here.run("ping --nids 10.1.0.2@tcp");
            assertThat(peer.column("peer list", "nid", "peer list")).contains("10.0.0.1@o2ib");
            String show = "peer show --verbose 1";
            assertThat(here.map(show, "peer", 0))
                    .containsEntry("transport", "o2ib")
                    .containsEntry("degraded", false)
                    .hasEntrySatisfying(
                            "reason", why -> assertThat(why).asString().containsSubsequence("RDMA", "TCP"));
            assertThat(here.get(show, "peer", 0, "peer ni", 0, "paths", 0))
                    .isEqualTo(Map.of("from", "10.0.0.1@o2ib", "health", 1000L, "connected", true, "active", true));

            here.run("udsp add --src tcp --priority 0");
            assertThat(here.map(show, "peer", 0)).containsEntry("transport", "tcp");
            assertThat(here.get("udsp show", "udsp", 0))
                    .isEqualTo(Map.of("idx", 0L, "src", "tcp", "action", Map.of("priority", 0L)));
            here.refuses("udsp del --idx 1", "bad-argument", "rule 1");
            here.refuses("udsp add --rte 10.0.0.2@o2ib", "bad-argument", "dst", "src", "rte");
            here.run("udsp del --idx 0");

            here.run("udsp add --src tcp[0-3] --priority 0");
            assertThat(here.map(show, "peer", 0)).containsEntry("transport", "tcp");
            assertThat(here.get("udsp show", "udsp", 0, "src")).isEqualTo("tcp[0-3]");
            here.run("udsp del --all");

            here.run("peer set --nid 10.0.0.2@o2ib --health 0");
            assertThat(here.map(show, "peer", 0))
                    .containsEntry("transport", "tcp")
                    .containsEntry("degraded", true);
            assertThat(here.map(show, "peer", 0, "peer ni", 0, "paths", 0)).containsKey("trouble");
        }
    }

    @Test
    void aRangeOfRoutesIsAddedAndDeletedWhollyOrNotAtAll() {
        here.run("route add --net tcp5 --gateway 10.0.0.[8-9]@o2ib --hop 2 --priority 3");
        here.refuses("route add --net tcp5 --gateway 10.0.0.[7-8]@o2ib", "route-exists", "10.0.0.8@o2ib");
        here.refuses("route add --net tcp6 --gateway 10.0.0.7@o2ib,10.0.0.7@o2ib9", "no-route", "10.0.0.7@o2ib9");
        here.refuses("route add --net tcp --gateway 10.0.0.7@o2ib", "net-exists", "tcp");
        here.refuses("route add --net tcp6 --gateway 10.0.0.7@o2ib --hop 0", "bad-argument", "1 to 255");
        here.refuses("route del --net tcp5 --gateway 10.0.0.[9-10]@o2ib", "no-route", "10.0.0.10@o2ib");
        assertThat(here.column("route show", "gateway", "route")).containsExactly("10.0.0.8@o2ib", "10.0.0.9@o2ib");
        assertThat(here.column("peer list", "nid", "peer list")).doesNotContain("10.0.0.7@o2ib");
        assertThat(here.column("route show --priority 0", "gateway", "route")).isEmpty();
        here.run("route del --net tcp5 --gateway 10.0.0.8@o2ib");
        assertThat(here.column("route show --hop 2", "gateway", "route")).containsExactly("10.0.0.9@o2ib");
    }

    @Test
    void aRefusedChangeIsNotGivenTheFixOfAnUnreachablePeer() {
        here.run("route add --net tcp5 --gateway 10.0.0.8@o2ib");
        here.run("peer add --prim_nid 10.0.0.9@o2ib9");
        Map.of(
                        "route del --net tcp6", "route show",
                        "route del --net tcp5 --gateway 10.0.0.9@o2ib", "route show",
                        "route add --net tcp6 --gateway 10.0.0.9@o2ib9", "gateway",
                        "import --name.0 f --text.0 route: {net: tcp6, gateway: 10.0.0.9@o2ib9}", "gateway",
                        "peer set --nid 10.0.0.9@o2ib9 --health 0", "peer show -v")
                .forEach((line, fix) -> assertThat(here.call(line).errors())
                        .as(line)
                        .singleElement()
                        .satisfies(problem -> {
                            assertThat(problem.cause()).isEqualTo("no-route");
                            assertThat(problem.diagnosis().fix()).contains(fix);
                        }));
    }

    @Test
    void aRouteIsDownUntilItsGatewayRoutesAndSelftestThenGoesThroughIt() throws LnetException {
        try (Terminal router = new Terminal(network, "10.1.0.2@tcp", "10.5.0.2@o2ib5");
                Terminal far = new Terminal(network, "10.5.0.3@o2ib5")) {
            here.run("route add --net o2ib5 --gateway 10.1.0.2@tcp");
            Terminal.eventually(() -> assertThat(here.map("route show --verbose 1", "route", 0))
                    .containsEntry("state", "down")
                    .containsEntry("type", "single-hop")
                    .hasEntrySatisfying(
                            "down_reason", why -> assertThat(why).asString().contains("routing")));
            router.run("set --name large_buffers --value 16");
            router.run("set --name routing --value 1");
            far.run("route add --net tcp --gateway 10.5.0.2@o2ib5");
            Terminal.eventually(() -> assertThat(here.get("route show --verbose 1", "route", 0, "state"))
                    .isEqualTo("up"));

            assertThat(selftest(far, "10.5.0.3@o2ib5")).isEqualTo("tcp");
            assertThat(here.get("peer show --nid 10.5.0.3@o2ib5 --verbose 1", "peer", 0, "gateway"))
                    .isEqualTo("10.1.0.2@tcp");
            Map<String, Object> large = router.map("routing show", "routing", 0, "cpt[0]", "large");
            assertThat(large).containsEntry("npages", 256L).containsEntry("nbuffers", 16L);
            assertThat((Long) large.get("mincredits")).isLessThan(16);
        }
    }

    @Test
    void selftestKeepsToTheNetThatIsNamed() throws LnetException {
        try (Terminal peer = new Terminal(network, "10.0.0.2@o2ib", "10.1.0.2@tcp")) {
            here.run("discover --nids 10.0.0.2@o2ib");
            assertThat(selftest(peer, "10.1.0.2@tcp")).isEqualTo("tcp");
            assertThat(selftest(peer, "10.0.0.2@o2ib")).isEqualTo("o2ib");

            here.run("set --name health_sensitivity --value 1");
            here.run("peer set --nid 10.0.0.2@o2ib --health 0");
            assertThat(selftest(peer, "10.0.0.2@o2ib"))
                    .asString()
                    .startsWith("tcp; ")
                    .contains(" tcp", "--to");
        }
    }

    private Object selftest(Terminal server, String nid) {
        server.run("selftest serve");
        Object run =
                here.get("selftest start --to " + nid + " --size 64k --seconds .02 --warm-up 0 --check full", "run");
        for (int polls = 0; polls < 100; polls++) {
            Reply reply = here.run("selftest poll --run " + run);
            Object transport = reply.result().get("transport");
            if (transport != null) {
                return reply.warnings().isEmpty()
                        ? transport
                        : transport + "; " + reply.warnings().get(0);
            }
        }
        throw new AssertionError("the run does not end");
    }

    @Test
    void everySettingCanBeSetAndIsShown() {
        for (Setting setting : Setting.values()) {
            long value = setting.byDefault == setting.max ? setting.min : setting.byDefault + 1;
            here.run("set --name " + setting.key() + " --value " + value);
            here.refuses(
                    "set --name " + setting.key() + " --value " + (setting.max + 1L),
                    "bad-argument",
                    setting.key(),
                    String.valueOf(setting.max));
            Object shown = setting == Setting.ROUTING
                    ? here.get("routing show", "routing", 1, "enable")
                    : setting.key().endsWith("_buffers")
                            ? here.get("routing show", "buffers", setting.key().replace("_buffers", ""))
                            : here.get("global show", "global", setting.key());
            assertThat(shown).as(setting.key()).isEqualTo(value);
        }
        assertThat(here.run("set --name numa_range --value 3").warnings())
                .singleElement()
                .asString()
                .contains("numa_range");
        here.refuses("set --name colour --value 3", "bad-argument", "'colour'");
        here.refuses("set --name routing --value on", "bad-argument", "'on'");
    }
}
