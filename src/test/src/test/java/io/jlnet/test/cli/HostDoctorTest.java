package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The faults of a host without RDMA, provoked for real. */
@Tag("slow")
class HostDoctorTest {
    @RegisterExtension
    final Sandbox host = new Sandbox();

    private void finds(String script, String cause, String... details) throws Exception {
        Output doctor = host.sh(script);
        assertThat(doctor.err()).as(doctor.out()).contains("cause: " + cause + "\n");
        assertThat(doctor.out()).contains("severity: error").contains(details);
        assertThat(doctor.status()).isNotZero();
    }

    @Test
    void interfacesAndSnapshots() throws Exception {
        String live = host.sh("jlnetctl doctor --save /run/saved").ok();
        assertThat(live).contains("name: a0", "10.9.0.1/24", "cause: no-rdma-device", "1 note for tcp");
        host.sh("""
                ip link add down0 type veth peer name unplugged0; ip link set unplugged0 up
                ip address add 10.9.2.1/24 dev unplugged0
                ip link add bare0 type veth peer name bare1; ip link set bare0 up; ip link set bare1 up
                """).ok();
        assertThat(host.sh("jlnetctl doctor --from /run/saved").ok()).isEqualTo(live);
        finds("jlnetctl doctor --if a0", "no-rdma-device", "a0");
        finds(
                "jlnetctl doctor --net tcp --if nosuch0,down0,unplugged0,bare0",
                "no-such-interface",
                "a0 (10.9.0.1)",
                "cause: interface-down",
                "cause: no-carrier",
                "cause: no-address");
        host.sh("mkdir /run/full; mount -t tmpfs -o size=4k none /run/full; echo old >/run/full/saved;"
                        + " jlnetctl doctor --save /run/full/saved")
                .failed("system-error", "/run/full/saved");
        assertThat(host.sh("cat /run/full/saved; ls -A /run/full").ok()).isEqualTo("old\nsaved\n");
    }

    @Test
    void theNodesOwnNidAndPortAreNoConflict() throws Exception {
        host.sh("jlnetctl net add --net tcp --if a0").ok();
        assertThat(host.sh("jlnetctl doctor --net tcp").ok()).contains("no findings");
        assertThat(host.sh("jlnetctl doctor --net tcp1 --if a0").ok()).contains("no findings");
        finds("nobody jlnetctl doctor --net tcp", "nid-in-use", "uid 0", "cause: no-low-port");
        finds("jlnetctl doctor --net tcp1 --socket /run/other", "port-in-use", "(java)", "988");
    }

    @Test
    void aPulledCableHasOneNameEverywhere() throws Exception {
        host.sh("""
                jlnetctl net add --net tcp --if a0; peer ip link set b0 down
                for try in $(seq 30); do jlnetctl net show -v | grep -q down_reason && break; sleep 0.2; done
                """).ok();
        finds("jlnetctl doctor", "no-carrier", "a0");
        finds("jlnetctl doctor --peer 10.9.0.2@tcp", "no-carrier", "route: failed");
        host.sh("jlnetctl ping --timeout 1 10.9.0.2@tcp").failed("no-carrier", "a0");
    }

    @Test
    void librariesThatCannotLoad() throws Exception {
        finds(
                "mkdir /run/t; mount -t tmpfs -o noexec none /run/t;"
                        + " JLNET_JAVA_OPTS=-Djava.io.tmpdir=/run/t jlnetctl doctor --if a0",
                "no-rdma-device",
                "cause: shim-not-loadable",
                "noexec");
        finds(
                "for each in $(ldconfig -p | awk '/libibverbs.so.1 /{print $NF}'); do mount --bind /dev/null $each; done;"
                        + " jlnetctl doctor --if a0",
                "no-rdma-device",
                "cause: no-rdma-library");
    }

    @Test
    void netAddWaitsForALateInterface() throws Exception {
        host.sh("jlnetctl lnet configure; jlnetctl net add --net tcp --if late0 --wait 0.3")
                .failed("no-such-interface", "late0");
        assertThat(host.sh("""
                jlnetctl net add --net tcp --if late0 --wait 50 & adding=$!
                jlnetctl net add --net tcp --if a0; sleep 1
                ip link add late0 type veth peer name late1; sleep 0.5
                ip link set late0 up; ip link set late1 up; sleep 0.5
                ip address add 10.9.3.1/24 dev late0
                wait $adding; jlnetctl list_nids
                """).ok()).isEqualTo("10.9.0.1@tcp\n10.9.3.1@tcp\n");
    }
}
