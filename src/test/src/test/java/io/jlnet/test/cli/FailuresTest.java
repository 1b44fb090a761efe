package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each failure names its own cause, and leaves nothing half made. */
@Tag("slow")
class FailuresTest {
    @RegisterExtension
    final Sandbox host = new Sandbox();

    @Test
    void aBadInterfaceAddsNothing() throws Exception {
        host.sh("jlnetctl net add --net tcp --if a0,nosuch0").failed("no-such-interface", "nosuch0", "a0 (10.9.0.1)");
        assertThat(host.sh("nodes; find /run/jlnet -type s").ok())
                .as("no node stays")
                .isEmpty();

        host.sh("""
                ip link add down0 type veth peer name unplugged0; ip link set unplugged0 up
                ip address add 10.9.1.1/24 dev down0; ip address add 10.9.2.1/24 dev unplugged0
                ip link add bare0 type veth peer name bare1; ip link set bare0 up; ip link set bare1 up
                ip link add idle0 type veth peer name idle1
                jlnetctl lnet configure
                """).ok();
        host.sh("jlnetctl net add --net tcp --if a0,down0").failed("interface-down", "down0");
        host.sh("jlnetctl net add --net tcp --if idle0").failed("interface-down", "idle0");
        host.sh("jlnetctl ping 10.9.2.2@tcp --socket /run/none").failed("no-carrier", "unplugged0");
        host.sh("jlnetctl net add --net tcp --if bare0").failed("no-address", "bare0");
        host.sh("jlnetctl net add --nid 10.9.0.2@tcp").failed("no-address", "10.9.0.2@tcp");
        host.sh("jlnetctl net add --nid 10.9.0.1@tcp --if lo").failed("no-address", "10.9.0.1@tcp", "interface lo");
        host.sh("jlnetctl net add --nid 10.9.0.300@tcp").failed("bad-argument", "10.9.0.300", "255");
        assertThat(host.sh("jlnetctl list_nids; ss -Htunl").ok()).isEmpty();
    }

    @Test
    void aNidOrAPortHasOneHolder() throws Exception {
        host.sh("nobody jlnetctl lnet configure --accept none; nobody jlnetctl net add --net tcp2 --if a0 2>/dev/null")
                .ok();
        host.sh("jlnetctl ping 10.9.0.2@tcp2").failed("not-listening", "10.9.0.2:988");
        host.sh("jlnetctl net add --net tcp --if a0").ok();
        host.sh("nobody jlnetctl net add --net tcp --if a0")
                .failed("nid-in-use", "10.9.0.1@tcp", "UDP port 61000", "NodeBuilder.port", "ip address add");
        // Root's node takes the NID from an unprivileged one, which is down until it has the NID back.
        host.sh("""
                jlnetctl net add --net tcp2 --if a0
                nobody jlnetctl net show -v | grep -q 'down_reason.*another node'
                jlnetctl net del --net tcp2
                for try in $(seq 50); do nobody jlnetctl net show | grep -q 'status: down' || exit 0; sleep 0.2; done
                exit 1
                """).ok();
        host.sh("jlnetctl net add --net tcp --if a0").failed("net-exists", "10.9.0.1@tcp");
        host.sh("JLNET_SOCKET=/run/other jlnetctl net add --net tcp1 --if a0").failed("port-in-use", "988");
        // The lock belongs to the network namespace.
        host.sh("jlnetctl net add --net tcp --if lo; peer jlnetctl net add --net tcp --if lo")
                .ok();
    }

    @Test
    void aPeerIsAbsentOrRefuses() throws Exception {
        host.sh("jlnetctl ping 10.8.0.2").failed("no-ip-route", "10.8.0.2@tcp");
        host.sh("jlnetctl ping 10.9.0.1").failed("not-listening", "10.9.0.1:988");
        host.sh("jlnetctl ping 10.9.0.2").failed("not-listening", "10.9.0.2:988");
        host.sh("echo 50 >/proc/sys/net/ipv4/neigh/a0/retrans_time_ms; jlnetctl ping 10.9.0.9")
                .failed("address-unresolved", "10.9.0.9");
        host.sh("peer jlnetctl lnet configure --allow '10.9.0.[5-6]@tcp'; peer jlnetctl net add --net tcp --if b0")
                .ok();
        host.sh("jlnetctl ping 10.9.0.2").failed("peer-refused", "10.9.0.2@tcp");
        host.sh("ip address add 10.9.0.5/24 dev a0; jlnetctl ping 10.9.0.2 --source 10.9.0.5")
                .ok();
    }

    @Test
    void textStaysText() throws Exception {
        String text = "$(touch /run/x);`touch /run/x` ${sys:user.name} %n\"\n    - nid: \u001b[2J";
        String escaped = "$(touch /run/x);`touch /run/x` ${sys:user.name} %n\\\"\\n    - nid: \\u001b[2J";
        host.sh("jlnetctl net add --net tcp --if \"$1\"", text).failed("no-such-interface", escaped);
        host.sh("jlnetctl \"$1\"", text).failed("bad-argument", escaped);
        host.sh("echo --version >/run/words; jlnetctl @/run/words").failed("bad-argument", "@/run/words");
        String socket = "/run/a b;$(touch x)\n'\"";
        assertThat(host.sh("""
                cd /run; export JLNET_SOCKET=$1
                jlnetctl lnet configure; test -S "$1"; cat "$1.log"; test ! -e /run/x
                """, socket).ok()).hasLineCount(1).contains("/run/a b;$(touch x)\\u000a'\"");
    }

    @Test
    void aJvmThatCannotStartIsQuoted() throws Exception {
        host.sh("JLNET_JAVA_OPTS=-Xfrob $JAVA_HOME/bin/java -jar /run/build/jlnetctl.jar lnet configure")
                .failed("system-error", "-Xfrob");
        assertThat(host.sh("nodes; ls -A /run/jlnet").ok()).isEmpty();
    }
}
