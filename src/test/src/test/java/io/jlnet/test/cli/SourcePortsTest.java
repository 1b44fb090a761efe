package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The reserved ports that a tcp net takes from its host. */
@Tag("slow")
class SourcePortsTest {
    private static final int PEERS = 200;
    private static final String PEER_UP = "peer jlnetctl net add --net tcp --if b0\n";

    @RegisterExtension
    final Sandbox host = new Sandbox();

    /** Returns the source port of each dialled connection, once there are that many. */
    private List<Integer> sourcePorts(int count) throws Exception {
        return host.sh("""
                        dialled() { ss -Htn state established dport = 988; }
                        for try in $(seq 200); do [ $(dialled | wc -l) = $1 ] && break; sleep 0.1; done
                        dialled | awk '{sub(/.*:/, "", $3); print $3}' | sort -rn
                        """, "" + count).ok().lines().map(Integer::valueOf).toList();
    }

    @Test
    void twoHundredPeersShareThreePorts() throws Exception {
        List<String> addresses = IntStream.range(10, 10 + PEERS)
                .mapToObj(last -> "10.9.0." + last)
                .toList();
        host.sh(
                        """
                        for address in $1; do echo "address add $address/24 dev b0"; done | peer ip -batch -
                        # One node cannot have so many NIDs.
                        printf '  - nid: %s@tcp\\n' $1 | split -l 100 - /run/nids-
                        for nids in /run/nids-*; do
                          printf 'net:\\n- net type: tcp\\n  local NI(s):\\n' | cat - $nids >$nids.yaml
                          peer jlnetctl --socket $nids.sock import $nids.yaml
                        done
                        jlnetctl net add --net tcp --if a0 --conns-per-peer 1
                        jlnetctl set discovery 0
                        jlnetctl ping $2
                        """,
                        String.join(" ", addresses),
                        addresses.stream().map(address -> address + "@tcp").collect(Collectors.joining(",")))
                .ok();

        assertThat(sourcePorts(3 * PEERS)).hasSize(3 * PEERS).containsOnly(1023, 1022, 1021);
    }

    @Test
    void everyNewSetOfConnectionsPassesAFilterForTheTopPorts() throws Exception {
        host.sh(PEER_UP + """
                        nft 'table inet f { chain i { type filter hook input priority 0; tcp dport != { 988, 1018-1023 } drop; }; }'
                        jlnetctl net add --net tcp --if a0 --conns-per-peer 1
                        """).ok();
        String reset = "jlnetctl peer del --prim_nid 10.9.0.2@tcp";
        String close = """
                jlnetctl net del --net tcp
                jlnetctl net add --net tcp --if a0 --conns-per-peer 1
                ss -Htn state time-wait | grep -q :102
                """;
        for (String ending : List.of(reset, close, "true")) {
            host.sh("jlnetctl ping 10.9.0.2@tcp").ok();
            assertThat(sourcePorts(3)).containsExactly(1023, 1022, 1021);
            host.sh(ending).ok();
        }
    }

    @Test
    void theLargestSetGoesRoundTheAcceptPortAndAnotherListener() throws Exception {
        host.sh(PEER_UP + """
                        jlnetctl --socket /run/other lnet configure --accept-port 1022
                        jlnetctl --socket /run/other net add --net tcp1 --if a0
                        jlnetctl net add --net tcp --if a0 --conns-per-peer 127
                        jlnetctl ping 10.9.0.2@tcp
                        """).ok();

        assertThat(sourcePorts(255))
                .hasSize(255)
                .startsWith(1023, 1021)
                .endsWith(767)
                .doesNotContain(988);
    }
}
