package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A stand-alone node whose limit on descriptors is used up. */
@Tag("slow")
class DescriptorsTest {
    /** {@code spare N} leaves the node N, besides the one that the waiting accept of its control socket holds. */
    private static final String TOOLS = """
            node=$(nodes | head -n 1)
            spare() {
              local limit=0 free=0
              while [ $free -le $1 ]; do [ -L /proc/$node/fd/$limit ] || free=$((free + 1)); limit=$((limit + 1)); done
              prlimit --pid $node --nofile=$limit:
            }
            ticks() { awk '{print $14 + $15}' /proc/$node/stat; }
            """;

    @RegisterExtension
    final Sandbox host = new Sandbox();

    @Test
    void itRestsSaysWhyAnswersCommandsAndRecovers() throws Exception {
        host.sh("jlnetctl net add --net tcp --if a0; peer jlnetctl net add --net tcp --if b0")
                .ok();
        host.sh(TOOLS + "spare 0").ok();
        assertThat(host.sh("jlnetctl list_nids; jlnetctl list_nids").ok()).isEqualTo("10.9.0.1@tcp\n".repeat(2));
        host.sh("jlnetctl ping 10.9.0.2").failed("system-error", "Too many open files");
        host.sh("jlnetctl net add --net tcp1 --if a0").failed("system-error", "Too many open files");

        String ticks = host.sh(TOOLS + """
                peer jlnetctl ping --timeout 50 10.9.0.1 >/run/ping 2>&1 & ping=$!
                for try in $(seq 400); do grep -qs 'Cannot accept conn' /run/jlnet/*.log && break; sleep 0.05; done
                before=$(ticks); sleep 2; echo $(($(ticks) - before))
                prlimit --pid $node --nofile=1000:
                wait $ping
                """).ok();
        assertThat(Long.parseLong(ticks.strip()))
                .as("hundredths of a second of CPU in 2 s")
                .isLessThan(50);
        assertThat(host.sh("cat /run/ping; jlnetctl net add --net tcp1 --if a0; jlnetctl ping 10.9.0.2")
                        .ok())
                .contains("nid: 10.9.0.1@tcp", "nid: 10.9.0.2@tcp");
        assertThat(host.sh("cat /run/jlnet/*.log").ok())
                .containsPattern("Cannot accept conn.*Too many open files")
                .containsPattern("Cannot accept commands.*Too many open files")
                .doesNotContain("WARN 10.9.0.1@tcp is down", "ERROR");
    }

    @Test
    void itsInterfacesDoNotSeemToGoDown() throws Exception {
        host.sh("ip address add fd00::1/64 dev a0 nodad; jlnetctl net add --nid fd00::1@tcp")
                .ok();
        host.sh(TOOLS + "for count in 0 1 2; do spare $count; sleep 1.2; done; spare 100")
                .ok();
        assertThat(host.sh("cat /run/jlnet/*.log").ok()).doesNotContain("is down", "ERROR");
    }
}
