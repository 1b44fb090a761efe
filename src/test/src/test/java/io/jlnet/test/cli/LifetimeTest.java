package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the stand-alone node starts and ends. */
@Tag("slow")
class LifetimeTest {
    private static final String LEFTOVERS =
            "ss -Htuxl; ss -Htn state established; find /run/jlnet -mindepth 1 ! -name '*.log'";

    @RegisterExtension
    final Sandbox host = new Sandbox();

    @Test
    void firstCommandsAtOnceStartOneDetachedNode() throws Exception {
        host.sh("""
                jlnetctl net add --net tcp9 --if nosuch0 2>/dev/null & bad=$!
                for net in tcp1 tcp2 tcp3; do jlnetctl net add --net $net --if a0 & good="$good $!"; done
                for pid in $good; do wait $pid; done
                ! wait $bad
                """).ok();
        assertThat(host.sh("jlnetctl list_nids | sort").ok())
                .isEqualTo("10.9.0.1@tcp1\n10.9.0.1@tcp2\n10.9.0.1@tcp3\n");
        String pid = host.sh("nodes").ok();
        assertThat(pid).hasLineCount(1);
        assertThat(host.sh("cut -d' ' -f6 /proc/$(nodes)/stat").ok())
                .as("its session")
                .isEqualTo(pid);
        assertThat(host.sh("tr '\\0' ' ' </proc/$(nodes)/cmdline").ok())
                .contains("--enable-native-access=ALL-UNNAMED", "-XX:+UseSerialGC");
    }

    @Test
    void aKilledNodeDoesNotBlockTheNext() throws Exception {
        host.sh("""
                jlnetctl net add --net tcp --if a0; kill -KILL $(nodes)
                for try in $(seq 100); do [ -z "$(ss -Htuxl)" ] || sleep 0.05; done
                test -S /run/jlnet/*.sock
                """).ok();
        host.sh("jlnetctl net show").failed("no-node", "/run/jlnet/");
        assertThat(host.sh("jlnetctl net add --net tcp --if a0; jlnetctl list_nids")
                        .ok())
                .isEqualTo("10.9.0.1@tcp\n");
    }

    @Test
    void nothingThatAKilledStartLeavesBlocksTheNext() throws Exception {
        host.sh("""
                mkdir /run/tmp; export JLNET_JAVA_OPTS="$JLNET_JAVA_OPTS -Djava.io.tmpdir=/run/tmp"
                jlnetctl net add --net tcp --if nosuch0 --wait 600 & command=$!
                for try in $(seq 400); do [ $(nodes | wc -l) -lt 2 ] || break; sleep 0.05; done
                kill -KILL $(nodes); wait $command 2>/dev/null || true
                start=$(ls /run/jlnet/*.start)
                # What a kill at other moments leaves.
                touch ${start%.start}.lock; mkdir /run/tmp/jlnet1; touch /run/tmp/jlnet1/libjlnet.so
                jlnetctl net add --net o2ib --if a0 --fallback tcp 2>/dev/null
                """);
        assertThat(host.sh("jlnetctl list_nids; ls /run/tmp; ls -I 'node-*' /run/jlnet | sed 's/.*[0-9]//'")
                        .ok())
                .isEqualTo("10.9.0.1@tcp\njlnet1\n.sock\n.sock.log\n");
    }

    @Test
    void unconfigureDoesNotWaitForAStoppedPeer() throws Exception {
        String peer = host.sh("peer jlnetctl net add --net tcp --if b0; nodes").ok();
        host.sh("""
                jlnetctl net add --net tcp --if a0 --conns-per-peer 1; jlnetctl ping 10.9.0.2
                # An unread hello would pass for the ping below.
                for try in $(seq 50); do [ $(jlnetctl conn_list | wc -l) -lt 3 ] || break; done
                kill -STOP $1
                jlnetctl ping --timeout 600 10.9.0.2 >/run/ping 2>&1 & ping=$!
                for try in $(seq 200); do peer ss -Htn state established | grep -qv '^0 ' && break; sleep 0.05; done
                timeout 5 jlnetctl lnet unconfigure
                ! wait $ping
                """, peer).ok();
        assertThat(host.sh("cat /run/ping").ok()).contains("cause: shut-down");
        assertThat(host.sh("nodes").ok()).isEqualTo(peer);
        assertThat(host.sh("kill -CONT $1; peer jlnetctl lnet unconfigure; nodes;" + LEFTOVERS, peer)
                        .ok())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"kill -TERM $node,143", "jlnetctl lnet unconfigure,0"})
    void serveClosesItsNode(String end, String status) throws Exception {
        assertThat(host.sh("""
                jlnetctl serve --accept-port 2000 2>/run/log & node=$!
                for try in $(seq 400); do grep -qs serves /run/log && break; sleep 0.05; done
                jlnetctl net add --net tcp --if a0
                ss -Htln | grep -q 10.9.0.1:2000
                jlnetctl serve 2>&1 | grep -q 'already running'
                $1
                """.replace("$1", end) + "wait $node && echo 0 || echo $?; nodes;" + LEFTOVERS)
                        .ok())
                .isEqualTo(status + "\n");
        assertThat(host.sh("cat /run/log").ok()).contains("Removed 10.9.0.1@tcp", "The node has closed");
    }
}
