package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.NodeBuilder;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.test.guest.Guest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two tcp interfaces, a0 and a1, on one subnet and one switch. */
@Tag("slow")
class SharedSubnetTest {
    private static final String ROUTING =
            "for v in -4 -6; do ip $v rule; ip $v route show table all; done | grep -e 'lookup' -e 'table [0-9]'";
    private static final String STATES = "jlnetctl net show --net tcp | grep -o 'status: .*' | cut -d' ' -f2 | xargs";

    @RegisterExtension
    final Sandbox host = new Sandbox();

    private String untouched;

    @BeforeEach
    void addTheSecondRail() throws Exception {
        host.sh("""
                ip link add a1 type veth peer name b1 netns peer
                ip address add 10.9.0.11/24 dev a1; ip link set a1 up
                peer ip link add br0 up type bridge
                peer ip address del 10.9.0.2/24 dev b0; peer ip address add 10.9.0.2/24 dev br0
                for port in b0 b1; do peer ip link set $port master br0 up; done
                echo 1 >/proc/sys/net/ipv4/conf/all/arp_ignore; echo 2 >/proc/sys/net/ipv4/conf/all/arp_announce
                echo 2 >/proc/sys/net/ipv4/conf/all/rp_filter
                """).ok();
        await("ip link show a1 | grep -q 'state UP' && peer ip link show br0 | grep -q 'state UP'");
        untouched = host.sh(ROUTING).ok();
    }

    private void await(String condition) throws Exception {
        host.sh("until eval \"$1\"; do [ $SECONDS -lt 50 ]; sleep 0.2; done", condition)
                .ok();
    }

    private String route(String to, String from) throws Exception {
        return host.sh("ip route get $1 from $2", to, from).ok();
    }

    @Test
    void aRailThatDiesIsNotTakenForAPeerWithoutSelftest() throws Exception {
        String report = host.sh("""
                        jlnetctl net add --net tcp --if a0,a1
                        peer jlnetctl net add --net tcp --if br0
                        peer jlnetctl selftest serve
                        jlnetctl discover 10.9.0.2@tcp
                        jlnetctl selftest --to 10.9.0.2@tcp --seconds 1 --size 64k >/dev/null
                        peer ip link set b1 nomaster
                        jlnetctl selftest --to 10.9.0.2@tcp --seconds 1 --size 64k --timeout 5 2>&1 || true
                        """).ok();

        assertThat(report).containsPattern("operations|cause: ").doesNotContain("no-such-service");
    }

    @Test
    void eachRailSendsByItsOwnCableUntilItIsDeleted() throws Exception {
        host.sh("""
                ip route add default via 10.9.0.254 dev a0
                ip link add c0 up type veth peer name c1; ip link set c1 up; ip address add 10.8.0.1/24 dev c0
                jlnetctl net add --net tcp --if a0,a1
                """).ok();
        assertThat(route("10.9.0.2", "10.9.0.1")).contains("dev a0");
        assertThat(route("10.9.0.2", "10.9.0.11")).contains("dev a1");
        assertThat(route("10.7.0.2", "10.9.0.11")).contains("via 10.9.0.254 dev a1");
        assertThat(route("10.8.0.2", "10.9.0.11")).contains("dev c0");

        host.sh("ip link set a1 down").ok();
        await("[ \"$(" + STATES + ")\" = 'up down' ]");
        host.sh("ip link set a1 up").ok();
        await("ip route get 10.9.0.2 from 10.9.0.11 | grep -q 'dev a1'");

        host.sh("peer ip link set b0 down; peer jlnetctl ping 10.9.0.11@tcp").ok();

        host.sh("jlnetctl net del --net tcp --if a1").ok();
        assertThat(host.sh("ip rule").ok()).contains("from 10.9.0.1 ").doesNotContain("10.9.0.11");
        assertThat(host.sh("jlnetctl lnet unconfigure\n" + ROUTING).ok()).isEqualTo(untouched);
    }

    @Test
    void ipv6RailsAreRoutedToo() throws Exception {
        host.sh("""
                ip address add fd00:9::1/64 dev a0 nodad; ip address add fd00:9::11/64 dev a1 nodad
                ip route add default via fd00:9::fe dev a0; ip route add unreachable fd00:8::/64
                jlnetctl net add --nid fd00:9::1@tcp,fd00:9::11@tcp
                """).ok();
        assertThat(route("fd00:9::2", "fd00:9::1")).contains("dev a0");
        assertThat(route("fd00:9::2", "fd00:9::11")).contains("dev a1");
        assertThat(route("fd00:7::2", "fd00:9::11")).contains("via fd00:9::fe dev a1");
        assertThat(host.sh("jlnetctl lnet unconfigure\n" + ROUTING).ok()).isEqualTo(untouched);
    }

    @Test
    void theNextNodeClearsWhatAKilledOneLeftButNotTheSitesRulesOrALiveNodes() throws Exception {
        host.sh("ip route add 10.9.0.0/24 dev a0 table 7; ip rule add from 10.9.0.1 table 7")
                .ok();
        String sites = host.sh(ROUTING).ok();
        host.sh("jlnetctl net add --net tcp --if a0,a1").ok();
        String routed = host.sh(ROUTING).ok();
        assertThat(routed).containsOnlyOnce("from 10.9.0.1 ").containsOnlyOnce("from 10.9.0.11 ");

        String startAndEndAnotherNode = """
                export JLNET_SOCKET=/run/jlnet/other.sock
                jlnetctl lnet configure --accept-port 989; jlnetctl net add --net tcp1 --if a0; jlnetctl lnet unconfigure
                """;
        assertThat(host.sh(startAndEndAnotherNode + ROUTING).ok()).isEqualTo(routed);

        host.sh("kill -9 $(nodes)").ok();
        await("[ -z \"$(ss -Hua)\" ]");
        assertThat(host.sh(startAndEndAnotherNode + ROUTING).ok()).isEqualTo(sites);
    }

    @Test
    void withoutThePrivilegeTheyAreOneRailUntilThePrintedCommandsAreRun() throws Exception {
        Output added = host.sh("""
                nobody jlnetctl lnet configure --accept-port 9988 --accept all
                nobody jlnetctl net add --net tcp --if a0,a1
                """);
        assertThat(added.status()).as(added.err()).isZero();
        assertThat(added.err()).contains("10.9.0.11@tcp is down", "one rail", "rails-share-subnet");
        assertThat(host.sh("nobody " + STATES).ok().strip()).isEqualTo("up down");
        assertThat(host.sh("nobody jlnetctl doctor --net tcp").out()).contains("a1 and a0 are one rail");
        host.sh("peer jlnetctl ping --accept-port 9988 10.9.0.11@tcp").ok();

        host.sh(added.err().replaceFirst("(?s).*run as root: ([^)]*)\\).*", "$1"))
                .ok();
        await("[ \"$(nobody " + STATES + ")\" = 'up up' ]");
    }

    /** An application that prints its interfaces' states and then the host's rules. */
    static final class Application {
        private Application() {}

        public static void main(String[] networks) throws Exception {
            try (ManagedNode node =
                    (ManagedNode) new NodeBuilder().networks(networks[0]).start()) {
                node.interfaces()
                        .forEach(each -> System.out.println(each.settings().nid() + (each.up() ? " up" : " down")));
                new ProcessBuilder("ip", "rule").inheritIO().start().waitFor();
            }
        }
    }

    @Test
    void anEmbeddedNodeChangesNoRouteEvenAsRootAndStartsWithACableOut() throws Exception {
        Output run = host.sh("ip link add c0 up type veth peer name c1; ip address add 10.8.0.1/24 dev c0\n"
                + "until ip link show c0 | grep -q NO-CARRIER; do [ $SECONDS -lt 20 ]; sleep 0.1; done\n"
                + Guest.java(Application.class).replace("$Application", "\\$Application") + " 'tcp(a0,a1,c0)'");
        assertThat(run.out())
                .as(run.err())
                .contains("10.9.0.1@tcp up", "10.9.0.11@tcp down", "10.8.0.1@tcp down", "lookup main")
                .doesNotContain("from 10.9.0");
    }

    @Test
    void theModuleOptionLeavesTheRoutesAlone() throws Exception {
        Output started = host.sh("""
                printf 'options lnet networks="tcp(a0,a1)"\\noptions ksocklnd skip_mr_route_setup=1\\n' >/run/lnet.conf
                jlnetctl lnet configure --config /run/lnet.conf
                """);
        assertThat(started.err()).contains("10.9.0.11@tcp is down").doesNotContain("no effect");
        assertThat(host.sh(ROUTING).ok()).isEqualTo(untouched);
    }

    @Test
    void theOptionLeavesTheRoutesAlone() throws Exception {
        assertThat(host.sh("jlnetctl net add --net tcp --if a0,a1 --skip-mr-route-setup")
                        .err())
                .contains("10.9.0.11@tcp is down", "ip rule add from 10.9.0.11 table");
        assertThat(host.sh(ROUTING).ok()).isEqualTo(untouched);

        host.sh("jlnetctl export /run/saved.yaml; jlnetctl lnet unconfigure; jlnetctl import /run/saved.yaml 2>&1")
                .ok();
        assertThat(host.sh(ROUTING).ok()).isEqualTo(untouched);

        // No other interface could carry that net.
        assertThat(host.sh("jlnetctl net del --net tcp --if a1; jlnetctl net add --net tcp1 --if a1 -k")
                        .err())
                .contains("one rail")
                .doesNotContain("is down");
        assertThat(host.sh(ROUTING).ok()).isEqualTo(untouched);
    }
}
