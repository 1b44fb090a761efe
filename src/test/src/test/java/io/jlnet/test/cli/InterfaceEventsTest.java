package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node looks at its interfaces once a second. */
@Tag("slow")
class InterfaceEventsTest {
    private static final String AWAIT = """
            for try in $(seq 30); do
              jlnetctl net show --net tcp -v >/run/shown
              grep -q "status: $1" /run/shown && break
              sleep 0.3
            done
            cat /run/shown
            """;

    @RegisterExtension
    final Sandbox host = new Sandbox();

    @Test
    void linkAndAddressEventsTakeATcpInterfaceDownAndUp() throws Exception {
        host.sh("jlnetctl net add --net tcp --if a0").ok();

        assertSurvives("ip link set a0 down", "a0 is down", "ip link set a0 up");
        assertSurvives("peer ip link set b0 down", "a0 has no carrier", "peer ip link set b0 up");
        assertSurvives(
                "ip address del 10.9.0.1/24 dev a0", "is not on interface a0", "ip address add 10.9.0.1/24 dev a0");

        assertThat(host.sh("grep -Eho '10.9.0.1@tcp is (up|down)' /run/jlnet/*.log | cut -d' ' -f3")
                        .ok()
                        .lines())
                .containsExactly("down", "up", "down", "up", "down", "up");
    }

    @ParameterizedTest
    @ValueSource(strings = {"10.9.0.1@tcp", "fd00:9::1@tcp"})
    void anInterfaceWithoutACarrierStartsAsDownAndComesUpWithIt(String nid) throws Exception {
        Output added = host.sh("""
                peer ip link set b0 down
                for try in $(seq 100); do ip link show a0 | grep -q 'state UP' || break; sleep 0.1; done
                ip address add fd00:9::1/64 dev a0; peer ip address add fd00:9::2/64 dev b0 nodad
                jlnetctl net add --nid $1
                jlnetctl net show --net tcp
                """, nid);
        assertThat(added.status()).as(added.err()).isZero();
        assertThat(added.out()).contains("status: down");
        assertThat(added.err()).contains(nid + " is down", "no-carrier");

        assertThat(host.sh("peer ip link set b0 up\n" + AWAIT, "up").ok()).contains("status: up");
        host.sh("peer jlnetctl ping $1", nid).ok();
    }

    @Test
    void aFileStartsItsSoundInterfaceBesideOneWithoutACarrier() throws Exception {
        Output started = host.sh("""
                ip link add a1 type veth peer name b1; ip address add 10.9.1.1/24 dev a1; ip link set a1 up
                echo 'options lnet networks="tcp(a0,a1)"' >/run/lnet.conf
                jlnetctl lnet configure --config /run/lnet.conf
                jlnetctl net show --net tcp | grep -o 'status: .*'
                """);
        assertThat(started.out().lines()).containsExactly("status: up", "status: down");
        assertThat(started.err()).contains("10.9.1.1@tcp is down", "no-carrier");
    }

    private void assertSurvives(String damage, String reason, String repair) throws Exception {
        assertThat(host.sh(damage + "\n" + AWAIT, "down").ok())
                .contains("status: down")
                .containsPattern("down_reason: .*" + reason);
        assertThat(host.sh(repair + "\n" + AWAIT, "up").ok())
                .contains("status: up")
                .doesNotContain("down_reason");
        host.sh("peer jlnetctl ping 10.9.0.1").ok();
    }
}
