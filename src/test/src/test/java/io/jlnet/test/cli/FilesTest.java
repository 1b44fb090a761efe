package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Configuration files through the built jar. */
@Tag("slow")
class FilesTest {
    @RegisterExtension
    final Sandbox host = new Sandbox();

    @Test
    void whatNetShowMadeOfTheDefaultsAsksForNoChange() throws Exception {
        assertThat(host.sh("jlnetctl net add --net tcp --if a0; jlnetctl net show --net tcp -v | tee /run/shown.yaml")
                        .ok())
                .containsPattern("io_threads: [0-9]");
        assertThat(host.sh("grep -v CPT /run/shown.yaml >/run/net.yaml; jlnetctl apply /run/net.yaml")
                        .ok())
                .isEmpty();
        assertThat(host.sh("jlnetctl export -b").ok()).contains("a0").doesNotContain("io_threads");
    }

    @Test
    void aNodeStartsFromModuleOptionsAndIsExportedAndApplied() throws Exception {
        host.sh("""
                ip link add c0 type veth peer name d0; ip address add 10.8.0.1/24 dev c0 # Not the first interface.
                ip link set c0 up; ip link set d0 up
                mkdir /run/modprobe.d; cd /run
                echo 'options ksocklnd credits=99' >modprobe.d/a.conf
                echo 'options lnet accept_port=7000 ip2nets="tcp 10.9.*.*"' >modprobe.d/b.conf
                jlnetctl lnet configure --all --config modprobe.d
                printf 'options lnet accept_port=7000 networks=tcp(b0)' | peer jlnetctl import --socket /run/peer.sock
                echo 'ping: {primary nid: 10.9.0.2@tcp}' | jlnetctl import --exec >/dev/null
                jlnetctl export --backup saved.yaml
                """).ok();
        String connections = host.sh("ss -Htn | awk '{print $4, $5}' | sort").ok();
        assertThat(connections).contains("10.9.0.2:7000");
        assertThat(host.sh("""
                cd /run
                echo 'route: {net: tcp4, gateway: 10.9.0.2@tcp}' | cat saved.yaml - >more.yaml
                jlnetctl apply more.yaml
                jlnetctl apply more.yaml
                """).ok()).isEqualTo("apply:\n    - add: \"route to tcp4 through 10.9.0.2@tcp\"\n");
        assertThat(host.sh("ss -Htn | awk '{print $4, $5}' | sort").ok().lines())
                .containsAll(connections.lines().toList());

        host.sh("jlnetctl lnet unconfigure").ok();
        host.sh("jlnetctl export /run/saved.yaml").failed("no-node", "/run/jlnet/");
        assertThat(host.sh("jlnetctl apply --dry-run /run/saved.yaml; nodes | wc -l")
                        .ok())
                .isEqualTo("apply:\n    - add: \"interface 10.9.0.1@tcp on a0\"\n1\n");
        assertThat(host.sh("""
                cd /run
                jlnetctl serve --config saved.yaml 2>log &
                for try in $(seq 100); do grep -q serves log && break; sleep 0.2; done
                jlnetctl export -b | cmp - saved.yaml
                jlnetctl convert <saved.yaml | cmp - saved.yaml
                cat saved.yaml
                jlnetctl lnet unconfigure
                """).ok()).contains("0: a0", "credits: 99");
    }

    @Test
    void aFileThatFailsLeavesNoNode() throws Exception {
        host.sh("printf 'net:\\n- {net type: tcp, interfaces: a0}\\n- {net type: tcp1, interfaces: a7}' >/run/f")
                .ok();
        host.sh("jlnetctl import /run/f").failed("no-such-interface", "/run/f:3: ", "a7");
        host.sh("jlnetctl serve --config /run/f").failed("no-such-interface", "/run/f:3: ");
        host.sh("jlnetctl convert /run/g").failed("bad-argument", "/run/g");
        assertThat(host.sh("nodes").ok()).isEmpty();
    }
}
