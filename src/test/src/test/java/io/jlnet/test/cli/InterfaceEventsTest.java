package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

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
