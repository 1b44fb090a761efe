package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each fault between two hosts on tcp, provoked for real: {@code ping} and {@code doctor --peer} name it alike. */
@Tag("slow")
class PeerDoctorTest {
    private static final String SERVE = "peer jlnetctl net add --net tcp --if b0; peer jlnetctl selftest serve";

    @RegisterExtension
    final Sandbox host = new Sandbox();

    private void assertStops(String arguments, String layer, String cause, String... details) throws Exception {
        host.sh("jlnetctl ping " + arguments).failed(cause, details);
        assertFinds("jlnetctl doctor --peer " + arguments, layer, cause, details);
    }

    private void assertFinds(String command, String layer, String cause, String... details) throws Exception {
        Output doctor = host.sh(command);
        assertThat(doctor.out())
                .as(doctor.err())
                .contains(layer + ": failed", "cause: " + cause + "\n", "evidence: ", "fix: ", "1 error for")
                .contains(details);
        assertThat(doctor.status()).isNotZero();
    }

    private void setFirewall(String hook, String rule) throws Exception {
        host.sh("peer nft \"flush ruleset; table ip t { chain c { type $1 priority 0; $2; }; }\"", hook, rule)
                .ok();
    }

    @Test
    void noRouteNoAddressAndNoListener() throws Exception {
        assertStops("10.8.0.2", "route", "no-ip-route", "ip route get 10.8.0.2");
        assertStops("10.9.0.2", "connect", "not-listening", "10.9.0.2:988");
        host.sh("jlnetctl net add --net tcp --if a0; ip route add blackhole 10.7.0.0/16")
                .ok();
        assertStops("10.7.0.2", "route", "no-ip-route", "10.7.0.2");
        assertStops("10.9.0.2@tcp5", "route", "no-route", "route add --net tcp5");
        assertStops("10.9.0.9", "address", "address-unresolved", "ARP");
        assertStops("10.9.0.8 --timeout 1", "address", "address-unresolved", "timed out after 1 s", "on a0");

        assertFinds("jlnetctl doctor --peer 10.9.0.7 --timeout 0.2", "connect", "peer-unreachable", "address: unknown");
        assertThat(host.sh("jlnetctl peer show; jlnetctl peer_list").ok())
                .as("neither a failed ping nor the doctor leaves a peer")
                .doesNotContain("10.9.0.8", "10.9.0.7");
    }

    @Test
    void aFirewallThatDropsOrRejects() throws Exception {
        host.sh(SERVE).ok();
        setFirewall("filter hook input", "tcp dport 988 drop");
        assertStops(
                "10.9.0.2 --timeout 1",
                "connect",
                "filtered",
                "ARP has 10.9.0.2",
                "TCP port 988",
                "port 1023",
                "source port");
        setFirewall("filter hook input", "tcp dport 988 reject with icmp type admin-prohibited");
        assertStops("10.9.0.2", "connect", "filtered", "'unreachable'");
    }

    @Test
    void anotherNetOrNatOrAHighPort() throws Exception {
        host.sh(SERVE).ok();
        assertStops("10.9.0.2@tcp3", "handshake", "wrong-net-number", "10.9.0.2@tcp in place of 10.9.0.2@tcp3");
        assertFinds("nobody jlnetctl doctor --peer 10.9.0.2", "handshake", "high-port-refused", "from port");

        host.sh("peer ip address add 10.9.0.20/24 dev b0").ok();
        setFirewall("nat hook prerouting", "ip daddr 10.9.0.20 dnat to 10.9.0.2");
        assertStops("10.9.0.20", "handshake", "wrong-nid", "10.9.0.2@tcp in place of 10.9.0.20@tcp", "NAT");

        host.sh("kill -STOP $(nodes)").ok();
        assertStops("10.9.0.2 --timeout 2", "handshake", "hello-unanswered", "10.9.0.2:988");
    }

    @Test
    void aSwitchWithASmallerMtu() throws Exception {
        host.sh("""
                ip address flush dev a0; ip link add c0 type veth peer name c1; ip link add switch type bridge
                ip link set a0 master switch; ip link set c1 mtu 9000 master switch up; ip link set switch up
                ip link set c0 mtu 9000 gso_max_segs 1 up; ip address add 10.9.0.1/24 dev c0
                peer ip link set b0 mtu 9000 gso_max_segs 1
                """ + SERVE).ok();

        assertFinds(
                "jlnetctl doctor --peer 10.9.0.2 --timeout 3",
                "read",
                "mtu-mismatch",
                "ping: ok",
                "largest_read: 1024",
                "2048 bytes",
                "c0",
                "9000");
        assertThat(host.sh("peer jlnetctl selftest serve --stop; jlnetctl doctor --peer 10.9.0.2")
                        .ok())
                .contains("read: skipped", "cause: mtu-mismatch", "9000 bytes", "1 warning for", "bulk was not tried");
    }

    @Test
    void aPeerThatIgnoresDatagramsHasNoMtuFinding() throws Exception {
        host.sh("peer jlnetctl net add --net tcp --if b0").ok();
        setFirewall("filter hook input", "ip protocol udp drop");

        assertThat(host.sh("jlnetctl doctor --peer 10.9.0.2").ok())
                .contains("no findings for 10.9.0.2@tcp; bulk was not tried");
    }

    @Test
    void aPeerBehindNat() throws Exception {
        host.sh("jlnetctl net add --net tcp --if a0; peer ip address add 10.9.0.20/24 dev b0; " + SERVE)
                .ok();
        setFirewall("nat hook postrouting", "tcp dport 988 snat to 10.9.0.20");

        assertThat(host.sh("peer jlnetctl ping 10.9.0.1 >/dev/null; jlnetctl doctor --peer 10.9.0.2")
                        .ok())
                .contains("cause: address-translated", "from 10.9.0.20 and not from 10.9.0.2", "1 warning for");
    }

    @Test
    void aNetOnAnotherInterfaceThanTheRoute() throws Exception {
        host.sh("""
                ip link add d0 up type veth peer name d1; ip link set d1 up; ip address add 10.9.17.1/24 dev d0
                jlnetctl net add --net tcp --if d0 --wait 10
                """ + SERVE).ok();

        assertStops("10.9.0.2 --timeout 2", "route", "wrong-interface", "is on d0", "net add --net tcp --if a0");
        assertThat(host.sh("jlnetctl net add --net tcp --if a0; jlnetctl doctor --peer 10.9.0.2 --source 10.9.0.1")
                        .ok())
                .contains("from: 10.9.0.1@tcp", "write: ok", "no findings")
                .doesNotContain("10.9.17.1");
        host.sh("jlnetctl doctor --peer 10.9.0.2 --source 10.9.0.5").failed("no-such-net", "10.9.0.5@tcp");
        host.sh("jlnetctl doctor --source 10.9.0.1").failed("bad-argument", "--peer");
    }

    @Test
    void everyPairIsCheckedAndNoPeerStays() throws Exception {
        host.sh("""
                ip link add a1 type veth peer name b1 netns peer; ip link set a1 up; peer ip link set b1 up
                ip address add 10.9.1.1/24 dev a1; peer ip address add 10.9.1.2/24 dev b1
                peer jlnetctl net add --net tcp --if b0; peer jlnetctl net add --net tcp1 --if b1
                """).ok();
        assertThat(host.sh("jlnetctl doctor --peer 10.9.0.2").ok())
                .contains("to: 10.9.1.2@tcp1", "ping: ok", "read: skipped", "selftest serve", "no findings");

        host.sh("peer jlnetctl selftest serve; jlnetctl net add --net tcp --if a0")
                .ok();
        assertThat(host.sh("jlnetctl doctor --peer 10.9.0.2 --json").ok())
                .contains("\"largest_write\":1048576", "no interface on tcp1", "\"findings\":[]");
        assertThat(host.sh("jlnetctl peer show; jlnetctl conn_list").ok()).doesNotContain("10.9.");

        host.sh("jlnetctl net add --net tcp1 --if a1").ok();
        setFirewall("filter hook input", "iifname b1 tcp dport 988 reject");
        assertFinds(
                "jlnetctl doctor --peer 10.9.0.2",
                "connect",
                "not-listening",
                "10.9.1.1@tcp1 to 10.9.1.2@tcp1",
                "write: ok");
    }

    @Test
    void aSoundGatewayHasNoFindings() throws Exception {
        host.sh("""
                peer jlnetctl net add --net tcp --if b0; peer jlnetctl net add --nid 10.9.0.2@tcp1
                peer jlnetctl set routing 1
                jlnetctl net add --net tcp --if a0; jlnetctl route add --net tcp1 --gateway 10.9.0.2@tcp
                """).ok();

        assertThat(host.sh("jlnetctl doctor --peer 10.9.0.2").ok())
                .contains("ping: ok", "gateway to tcp1", "no findings");
    }

    @Test
    void railsOnSubnetsOfTheirOwnNeedNotReachAcross() throws Exception {
        host.sh("""
                ip link add a1 type veth peer name b1 netns peer; ip link set a1 up; peer ip link set b1 up
                ip address add 10.9.1.1/24 dev a1; peer ip address add 10.9.1.2/24 dev b1
                peer jlnetctl net add --net tcp --if b0,b1; jlnetctl net add --net tcp --if a0,a1
                peer sh -c 'echo 1 >/proc/sys/net/ipv4/conf/all/rp_filter'
                """).ok();

        assertThat(host.sh("jlnetctl doctor --peer 10.9.0.2 --timeout 2").ok())
                .contains("different subnets", "2 notes for 10.9.0.2@tcp");
    }

    @Test
    void countedPingsAndBadArguments() throws Exception {
        host.sh(SERVE).ok();
        assertThat(host.sh("jlnetctl ping --count 3 10.9.0.2").ok())
                .contains("primary nid: 10.9.0.2@tcp", "- seq: 3", "sent: 3", "lost: 0", "mean: ");
        Output lost = host.sh("jlnetctl ping --count 2 --json 10.9.0.2@tcp3");
        assertThat(lost.out()).contains("\"sent\":2,\"lost\":2").doesNotContain("nid\"", "rtt_us");
        assertThat(lost.status()).isNotZero();

        host.sh("jlnetctl ping --count 0 10.9.0.2").failed("bad-argument", "1 to 1000");
        host.sh("jlnetctl doctor --peer 0@lo").failed("bad-argument", "one peer");
        host.sh("jlnetctl doctor --peer 10.9.0.2 --if a0").failed("bad-argument", "--if");
        host.sh("jlnetctl doctor --timeout 1").failed("bad-argument", "--peer");
    }
}
