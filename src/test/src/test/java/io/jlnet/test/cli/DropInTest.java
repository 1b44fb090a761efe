package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What sites do with lnetctl and lctl, done with the built jar. */
@Tag("slow")
class DropInTest {
    @RegisterExtension
    final Sandbox host = new Sandbox();

    @Test
    void checkedDataGoesThroughARouter() throws Exception {
        host.sh("""
                jlnetctl <<END
                set routing 1
                net add --net tcp --if a0 --peer-buffer-credits 2
                net add --nid 127.0.0.1@tcp1
                END
                peer jlnetctl <<END
                net add --net tcp --if b0
                route add --net tcp1 --gateway 10.9.0.1@tcp --hop 1
                selftest serve
                END
                """).ok();
        assertThat(host.sh("""
                jlnetctl --socket /run/client <<END
                net add --nid 127.0.0.2@tcp1
                route add --net tcp --gateway 127.0.0.1@tcp1
                selftest --to 10.9.0.2@tcp --test write --check full --seconds .3 --warm-up 0 --json
                route show -v
                peer show -v --nid 10.9.0.2@tcp
                END
                """).ok())
                .contains(
                        "\"errors\":0", "state: up", "type: single-hop", "transport: tcp1", "gateway: 127.0.0.1@tcp1");
        assertThat(host.sh("jlnetctl stats show; jlnetctl routing show").ok())
                .containsPattern("route_length: \\d{7,}")
                .contains("    - cpt[0]:\n          tiny:\n              npages: 0\n", "    - enable: 1\n");
    }

    @Test
    void thePromptKeepsItsNetAndRulesActOnRealSockets() throws Exception {
        host.sh("peer jlnetctl net add --net tcp --if b0").ok();
        Output piped = host.sh("""
                jlnetctl <<END
                net add --net tcp --if a0 --conns-per-peer 1
                net set --nid 10.9.0.1@tcp --conns-per-peer 3
                fault delay add -s *@tcp -d *@tcp -r 1 -l .3
                ping 10.9.0.2@tcp
                network tcp
                conn_list
                fault delay show
                fault drop add -s 10.9.0.2 -d * -r 1 -m REPLY
                ping --timeout .5 10.9.0.2@tcp
                list_nids
                END
                """);
        assertThat(piped.out().lines().filter(line -> line.startsWith("12345-10.9.0.2@tcp")))
                .as("one control connection, and three each way for bulk")
                .hasSize(7);
        assertThat(piped.out()).endsWith("fs_reply: 1\n");
        assertThat(piped.status()).as(piped.err()).isEqualTo(146);
        assertThat(host.sh("jlnetctl </dev/null").ok()).isEmpty();
        host.sh("jlnetctl </dev/zero").failed("bad-argument", "65536");
    }

    @Test
    void scriptsWorkUnderTheNameLctl() throws Exception {
        String launcher = Path.of("../../jlnetctl").toAbsolutePath().normalize().toString();
        host.sh("peer jlnetctl net add --net tcp --if b0").ok();
        assertThat(host.sh("""
                export JLNET_NO_BUILD=1; ln -s "$1" /run/bin/lctl
                [ ! -d /etc/modprobe.d ] || mount -t tmpfs none /etc/modprobe.d
                lctl network up
                lctl <<END
                list_nids all
                ping 12345-10.9.0.2@tcp
                network tcp
                disconnect
                conn_list
                END
                lctl ping 10.9.0.99@tcp 1 >/dev/null || echo failed
                lctl peer list | grep -c 10.9.0.99 || true
                lctl net down
                lctl list_nids || echo "status $?"
                """, launcher).out()).isEqualTo("""
                LNET configured: New Created
                0@lo
                10.9.0.1@tcp
                12345-0@lo
                10.9.0.2@tcp
                <no connections>
                failed
                0
                LNET ready to unload
                status 100
                """);
    }

    @Test
    void probesAndExportersWorkUnderTheNameLnetctl() throws Exception {
        String launcher = Path.of("../../jlnetctl").toAbsolutePath().normalize().toString();
        String asLnetctl = "export JLNET_NO_BUILD=1; ln -sf \"$1\" /run/bin/lnetctl\n";
        assertThat(host.sh(asLnetctl + """
                lnetctl net add --net tcp --if a0
                lnetctl ping --help
                for nid in $(lnetctl net show | awk '/nid:/ {print $NF}'); do lnetctl ping "$nid"; done
                lnetctl net show --net tcp | grep 'status: up'
                """, launcher).ok())
                .startsWith("Usage: lnetctl ping")
                .contains("primary nid: 10.9.0.1@tcp");
        assertThat(host.sh(asLnetctl + "lnetctl net show -v 4; lnetctl global show", launcher)
                        .ok())
                .contains(
                        "          lnd tunables:\n          dev cpt: 0\n          CPT: \"[0]\"\n",
                        "          interfaces:\n              0: a0\n",
                        "          lnd tunables:\n              conns_per_peer: ",
                        "    max_interfaces: 200\n    max_intf: 200\n");
        host.sh(asLnetctl + "lnetctl frobnicate", launcher).failed("bad-argument", "lnetctl:", "'lnetctl --help'");
    }
}
