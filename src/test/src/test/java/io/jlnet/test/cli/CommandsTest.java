package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The commands of the built jar, when all is well. */
@Tag("slow")
class CommandsTest {
    @RegisterExtension
    final Sandbox host = new Sandbox();

    private static String answer(String command, String multiRail) {
        return command + ":\n    - primary nid: 10.9.0.2@tcp\n      Multi-Rail: " + multiRail
                + "\n      peer ni:\n        - nid: 10.9.0.2@tcp\n";
    }

    @Test
    void twoHostsMeet() throws Exception {
        host.sh("peer jlnetctl net add --net tcp --if b0").ok();
        assertThat(host.sh("jlnetctl ping 10.9.0.2@tcp").ok()).isEqualTo(answer("ping", "False"));
        assertThat(host.sh("nodes").ok()).as("a one-call node does not stay").hasLineCount(1);

        host.sh(
                        "jlnetctl net add --net tcp --if a0 --conns-per-peer 2 --peer-credits 16 --credits 99 --peer-timeout 70 --tos 32")
                .ok();
        assertThat(host.sh("jlnetctl net show").ok()).isEqualTo("""
                net:
                    - net type: lo
                      local NI(s):
                        - nid: 0@lo
                          status: up
                    - net type: tcp
                      local NI(s):
                        - nid: 10.9.0.1@tcp
                          status: up
                          interfaces:
                              0: a0
                """);
        assertThat(host.sh("jlnetctl conn_list; jlnetctl peer_list --net tcp").ok())
                .isEqualTo("<no connections>\n<no peers>\n");
        assertThat(host.sh("""
                echo 10.9.0.2 other >/run/hosts; mount --bind /run/hosts /etc/hosts
                jlnetctl ping --source 10.9.0.1@tcp --timeout 20.5 other@tcp
                """).ok()).isEqualTo(answer("ping", "False"));
        assertThat(host.sh("jlnetctl net show --net tcp -v 4").ok())
                .contains(
                        "send_count: 1",
                        "get: 1",
                        "reply: 1",
                        "peer_credits: 16",
                        " credits: 99",
                        "peer_timeout: 70",
                        "conns_per_peer: 2",
                        "tos: 32")
                .doesNotContain("0@lo");
        assertThat(host.sh("jlnetctl discover 10.9.0.2").ok()).isEqualTo(answer("discover", "True"));
        assertThat(host.sh("jlnetctl peer show").ok()).isEqualTo(answer("peer", "True") + "          state: up\n");
        assertThat(host.sh("jlnetctl peer show --nid 10.9.0.2 -v").ok()).contains("max_ni_tx_credits: 16");

        String connections = host.sh("jlnetctl --net tcp conn_list").ok();
        assertThat(connections.lines())
                .hasSize(5)
                .allMatch(line ->
                        line.matches("12345-10.9.0.2@tcp   [CIO]\\[0]10.9.0.1->10.9.0.2:988 \\d+/\\d+ nonagle"));
        assertThat(host.sh("jlnetctl conn_list --net tcp -v").ok().lines())
                .hasSize(5)
                .allMatch(line -> line.contains(" state=established "));
        assertThat(host.sh("jlnetctl peer_list --json").ok())
                .contains("\"peer\":\"10.9.0.2@tcp\"", "\"connections\":5");

        Output partly = host.sh("jlnetctl ping --timeout 1 '10.9.0.[2-3]@tcp,10.9.0.2@tcp7'");
        assertThat(partly.out()).isEqualTo(answer("ping", "True"));
        assertThat(partly.err())
                .contains("failed to ping 10.9.0.3@tcp", "failed to ping 10.9.0.2@tcp7", "cause: no-route");
        assertThat(partly.status()).isNotZero();

        assertThat(host.sh("jlnetctl net del --net tcp; jlnetctl list_nids; ss -Htunl; ss -Htn state established")
                        .ok())
                .isEmpty();
    }

    @Test
    void addressesAndLabelsOfOneInterface() throws Exception {
        assertThat(host.sh("""
                ip address add 10.9.0.11/24 dev a0; ip address add 10.9.0.12/24 dev a0 label a0:1; ip address add 10.9.0.13/24 dev a0
                jlnetctl net add --net tcp --if a0,a0:1
                jlnetctl net add --nid 10.9.0.13@tcp1,127.3.2.1@tcp1
                jlnetctl list_nids
                """).ok()).isEqualTo("10.9.0.1@tcp\n10.9.0.12@tcp\n10.9.0.13@tcp1\n127.3.2.1@tcp1\n");
        assertThat(host.sh(
                                "jlnetctl net del --net tcp --if a0:1; jlnetctl net del --nid 10.9.0.13@tcp1; jlnetctl list_nids")
                        .ok())
                .isEqualTo("10.9.0.1@tcp\n127.3.2.1@tcp1\n");
    }

    @Test
    void theDemoNeedsNoPrivilegeAndLeavesNothing() throws Exception {
        host.sh("jlnetctl net add --net tcp --if lo").ok();
        assertThat(host.sh("ulimit -l 8192 2>/dev/null || true; nobody jlnetctl demo")
                        .ok())
                .contains("Using TCP on loopback, because ")
                .containsPattern("two nodes, 127.0.0.1:c\\w+@tcp and 127.0.0.1:\\d+@tcp")
                .containsPattern("12345-127.0.0.1:\\d+@tcp ")
                .containsPattern("PUT \\d+ MiB.* every byte is right.\nGET \\d+ MiB")
                .endsWith("The demo passed.\n");
        assertThat(host.sh("nodes; ls -A /run/user/65534").ok()).hasLineCount(1);
    }
}
