package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.Guest;
import io.jlnet.test.guest.inside.RunTests;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** This host has both kinds of address, and the peer only IPv6. */
@Tag("slow")
class Ipv6Test {
    @RegisterExtension
    final Sandbox host = new Sandbox();

    @BeforeEach
    void addAddresses() throws Exception {
        host.sh("""
                ip address add fd09::1/64 dev a0 nodad
                peer ip address add fd09::2/64 dev b0 nodad
                peer ip address add fd09::22/64 dev b0 nodad preferred_lft 0
                peer ip address del 10.9.0.2/24 dev b0
                """).ok();
    }

    @Test
    void nodesPingAndMoveCheckedData() throws Exception {
        host.sh("""
                export JLNET_SOCKET=/run/peer.sock
                peer jlnetctl net add --net tcp --if b0; peer jlnetctl selftest serve
                """).ok();
        assertThat(host.sh("jlnetctl ping fd09::2@tcp").ok()).contains("- nid: fd09::2@tcp\n");
        host.sh("nobody jlnetctl ping fd09::2@tcp").failed("high-port-refused", "[fd09::2]:988", "below 1024");

        assertThat(host.sh("jlnetctl lnet configure --large; jlnetctl net add --net tcp --if a0; jlnetctl list_nids")
                        .ok())
                .isEqualTo("fd09::1@tcp\n");
        for (String test : List.of("read", "write")) {
            String run =
                    "jlnetctl selftest --to fd09::2@tcp --warm-up 0 --seconds 0.2 --check full --size 1m --test $1";
            assertThat(host.sh(run, test).ok()).contains(", 0 errors\n");
        }
        assertThat(host.sh("jlnetctl conn_list --net tcp").ok().lines())
                .hasSizeGreaterThanOrEqualTo(3)
                .allMatch(line -> line.matches("12345-fd09::2@tcp +[CIO]\\[0]fd09::1->\\[fd09::2]:988 .*"));
    }

    @Test
    void theContractSuitePasses() throws Exception {
        Output run = host.sh("ip address add fd09::11/64 dev a0 nodad; " + Guest.java(RunTests.class)
                + " io.jlnet.test.contract.TcpIpv6Contract");

        assertThat(run.out()).containsPattern("(?m)^([1-9]\\d*) of \\1 tests passed$");
    }

    @Test
    void anUnprivilegedPairWorksOnAHighPort() throws Exception {
        host.sh("""
                export JLNET_SOCKET=/run/user/65534/peer.sock
                peer nobody jlnetctl lnet configure --accept-port 9988; peer nobody jlnetctl net add --nid fd09::22@tcp
                """).ok();

        assertThat(host.sh("nobody jlnetctl ping --accept-port 9988 fd09::22@tcp")
                        .ok())
                .contains("- nid: fd09::22@tcp\n");
    }

    @Test
    void anAddressThatCannotServeIsRefusedWithItsCause() throws Exception {
        host.sh("""
                ip link add six0 type veth peer name six1; ip link set six0 up; ip link set six1 up
                echo 1000 >/proc/sys/net/ipv6/conf/six0/dad_transmits; ip address add fd0a::1/64 dev six0
                jlnetctl net add --nid fd09::1@tcp
                """).ok();

        host.sh("jlnetctl net add --net tcp1 --if six0").failed("no-address", "fd0a::1", "duplicates");
        host.sh("jlnetctl net add --net tcp1 --if six1").failed("no-address", "six1", "link-local");
        host.sh("jlnetctl net add --net o2ib --if six0").failed("no-address", "six0", "o2ib", "IPv4");
        host.sh("jlnetctl net add --nid fe80::1@tcp1").failed("bad-argument", "link-local");
        host.sh("jlnetctl net add --nid fd09::2@tcp1").failed("no-address", "a0 (10.9.0.1 fd09::1)");
        host.sh("JLNET_SOCKET=/run/other jlnetctl net add --nid fd09::1@tcp").failed("nid-in-use", "fd09::1@tcp");
        host.sh(
                        "JLNET_SOCKET=/run/other JLNET_JAVA_OPTS=-Djava.net.preferIPv4Stack=true jlnetctl net add --nid ::1@tcp")
                .failed("no-address", "java.net.preferIPv4Stack");
        host.sh("jlnetctl ping fd09::2@tcp").failed("not-listening", "[fd09::2]:988");
        host.sh("jlnetctl ping 10.9.0.2@tcp").failed("no-route", "10.9.0.2@tcp");
    }
}
