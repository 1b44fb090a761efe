package io.jlnet.test.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code doctor --peer} on a host where made-up files in /sys say that kernel LNet has 10.9.0.1@tcp, on port 990. */
@Tag("slow")
class PeerDoctorBesideKernelTest {
    private static final String KERNEL = """
            mount -t tmpfs none /sys/module; mount -t tmpfs -o mode=700 none /sys/kernel/debug
            mkdir -p /sys/module/lnet/parameters /sys/kernel/debug/lnet; cd /sys/kernel/debug/lnet
            echo 990 >/sys/module/lnet/parameters/accept_port
            printf 'nid status alive refs peer rtr max tx min\\n0@lo up 0 2 0 0 0 0 0\\n' >nis
            echo '10.9.0.1@tcp up -1 1 8 0 256 256 250' >>nis
            printf 'net hops priority state router\\ntcp1 -1 0 up 10.9.0.2@tcp\\n' >routes
            """;
    private static final String SERVE =
            "peer jlnetctl lnet configure --accept-port 990; peer jlnetctl net add --net tcp --if b0\n";

    @RegisterExtension
    final Sandbox host = new Sandbox();

    @Test
    void takesTheKernelsPortAndASpareAddressOfItsSubnet() throws Exception {
        host.sh(KERNEL).ok();
        assertThat(host.sh("jlnetctl doctor --peer 10.9.0.2").out())
                .contains("cause: not-listening", "10.9.0.2:990", "lnetctl net add", "options lnet accept_port")
                .doesNotContain("jlnetctl", "NodeBuilder");
        assertThat(host.sh("jlnetctl doctor --peer 10.9.0.2 --for-node").out()).contains("10.9.0.2:988", "NodeBuilder");
        host.sh(SERVE + "for each in 10.9.7.1 10.9.0.101 10.9.0.102; do ip address add $each/24 dev a0; done")
                .ok();
        assertThat(host.sh("jlnetctl doctor --peer 10.9.0.2").ok())
                .contains("from: 10.9.0.101:", "ping: ok", "no findings");
        assertThat(host.sh("jlnetctl doctor --peer 10.9.0.2 --source 10.9.0.102")
                        .ok())
                .contains("from: 10.9.0.102:", "ping: ok", "no findings");
        assertThat(host.sh("jlnetctl doctor --peer 10.9.0.2@tcp5").out())
                .contains("kernel LNet has no interface on tcp5", "lnetctl route add --net tcp5")
                .containsOnlyOnce("cause: no-route")
                .doesNotContain("peer-refused", "connect: ok");
    }

    @Test
    void followsTheKernelsRoutesAsFarAsItCan() throws Exception {
        host.sh(KERNEL + SERVE + """
                peer ip address add 10.9.1.2/24 dev lo; peer ip address add 10.9.1.3/24 dev lo
                peer jlnetctl net add --nid 10.9.1.2@tcp1; peer jlnetctl set routing 1
                far() { peer jlnetctl --socket /run/far "$@"; }
                far lnet configure --accept-port 990; far net add --nid 10.9.1.3@tcp1
                far route add --net tcp --gateway 10.9.1.2@tcp1
                """).ok();
        assertThat(host.sh("jlnetctl doctor --peer 10.9.1.3@tcp1").ok())
                .contains("to: 10.9.0.2@tcp\n", "cause: partly-checked", "lnetctl ping 10.9.1.3@tcp1", "/24 dev a0");
        assertThat(host.sh("ip address add 10.9.0.101/24 dev a0; jlnetctl doctor --peer 10.9.1.3@tcp1")
                        .ok())
                .contains("from: 10.9.0.101:", "to: 10.9.1.3@tcp1", "ping: ok", "no findings");
        assertThat(host.sh("jlnetctl doctor --peer 10.9.0.2").ok()).contains("gateway to tcp1", "no findings");
    }

    @Test
    void withoutRootItMakesNoConnection() throws Exception {
        host.sh(
                        KERNEL
                                + "peer nft 'table ip t { chain c { type filter hook input priority 0; tcp dport 990 counter; }; }'")
                .ok();
        // Without debugfs, a driver in use and a listener on its port show that the kernel has the address.
        host.sh("""
                mkdir /sys/module/ksocklnd; echo 1 >/sys/module/ksocklnd/refcnt; export JLNET_SOCKET=/run/listener
                jlnetctl lnet configure --accept-port 990; jlnetctl net add --net tcp9 --if a0
                """).ok();
        assertThat(host.sh("nobody jlnetctl doctor --peer 10.9.0.2").ok())
                .contains("address: ok", "connect: skipped", "cause: partly-checked", "as root");
        assertThat(host.sh("peer nft list ruleset").ok()).contains("packets 0 ");
        assertThat(host.sh("nobody jlnetctl doctor --peer 10.9.0.9").out())
                .contains("address: failed", "cause: address-unresolved");
    }

    @Test
    void judgesTheKernelsInterfaceAndNotTheRoutes() throws Exception {
        host.sh(KERNEL + SERVE + """
                sed -i s/10.9.0.1@/10.9.17.1@/ nis
                ip link add d0 up type veth peer name d1; ip link set d1 up; ip address add 10.9.17.1/24 dev d0
                """).ok();
        assertThat(host.sh("jlnetctl doctor --peer 10.9.0.2 --timeout 2").out())
                .contains("cause: wrong-interface", "&& lnetctl net add --net tcp --if a0")
                .doesNotContain("jlnetctl");
    }
}
