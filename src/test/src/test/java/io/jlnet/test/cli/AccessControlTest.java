package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A stand-alone node is never more open than it was told to be. */
@Tag("slow")
class AccessControlTest {
    @RegisterExtension
    final Sandbox host = new Sandbox();

    @Test
    void theNodeAfterAKilledOneKeepsItsAllowList() throws Exception {
        assertThat(host.sh("""
                        jlnetctl lnet configure --accept-port 9988
                        echo 'global: {allow: 10.9.0.7@tcp}' | jlnetctl import
                        kill -KILL $(nodes)
                        for try in $(seq 200); do [ -z "$(ss -Htuxl)" ] || sleep 0.05; done
                        jlnetctl net add --net tcp --if a0 2>&1; jlnetctl export
                        """).ok()).contains("accept_port 9988, allow 10.9.0.7@tcp", "allow: 10.9.0.7@tcp");
        assertThat(host.sh("jlnetctl lnet unconfigure; jlnetctl net add --net tcp --if a0 2>&1; jlnetctl export")
                        .ok())
                .doesNotContain("allow", "9988");
    }

    @Test
    void theStockBootSequenceUsesTheModuleOptions() throws Exception {
        assertThat(host.sh("""
                        mkdir /run/modprobe.d
                        echo 'options lnet accept_port=7988' >/run/modprobe.d/lnet.conf
                        echo 'options ksocklnd sock_timeout=20' >>/run/modprobe.d/lnet.conf
                        jlnetctl doctor --save /run/snapshot >/dev/null 2>&1 || true
                        grep -q 'accept_port.*7988' /run/snapshot
                        jlnetctl lnet configure
                        echo 'net: {net type: tcp, interfaces: a0}' | jlnetctl import
                        ss -Htln; jlnetctl net show -v
                        jlnetctl net set --net tcp --lnd-timeout 7; jlnetctl net show -v
                        """).ok()).containsSubsequence(":7988", " timeout: 20", " timeout: 7");
        assertThat(host.sh("""
                        peer jlnetctl ping 10.9.0.1 >/dev/null
                        ! peer nobody jlnetctl ping 10.9.0.1 2>&1
                        """).ok()).contains("accept=secure");
    }
}
