package io.jlnet.test.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.test.guest.Agent;
import io.jlnet.test.guest.Bed;
import io.jlnet.test.guest.Guest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The doctor on a kernel whose modules or configuration keep a net from starting. Each snapshot stays in the bed's
 * folder, from where the cli module's tests have theirs.
 */
@KernelTier
class KernelSetupDoctorTest {
    private static final Pattern CAUSE = Pattern.compile("(?m)^ +cause: (\\S+)");

    /** depmod is given only Lustre's modules, since all of them take minutes under emulation. */
    private static final String PRELUDE = """
            modules=/lib/modules/$(uname -r); conf=/etc/modprobe.d/lustre.conf
            index() { depmod $(uname -r) $modules/extra/*.ko 2>/dev/null; }
            """;

    private final SoftAssertions softly = new SoftAssertions();
    private Bed bed;
    private Guest guest;
    private String version;

    @ParameterizedTest
    @MethodSource("io.jlnet.test.kernel.KernelLnet#versions")
    void eachFaultIsNamedUntilItHasGone(String version, Bed bed) throws IOException {
        this.bed = bed;
        this.version = version;
        guest = bed.one();
        sh("""
                modprobe -a sunrpc rdma_cm dummy; dmesg --clear
                mkdir -p /run/index $modules/extra /etc/modprobe.d; cp $modules/modules.* /run/index
                ln -sf /bin/true /usr/sbin/ksocklnd-config; ln -sf $PWD/lnetctl /usr/local/sbin
                cp libcfs.ko lnet.ko ksocklnd.ko $modules/extra; index
                echo 'options libcfs libcfs_console_ratelimit=0' >$conf
                """);
        try {
            modules();
            netAdd();
            configuration();
        } finally {
            sh("""
                    lnetctl lnet unconfigure || true; rmmod ko2iblnd ksocklnd lnet libcfs || true
                    rm -rf $modules/extra $conf /etc/lnet.conf /usr/local/sbin/lnetctl /lib/modules/5.10.0-old
                    cp /run/index/* $modules; rmmod dummy
                    """);
        }
        softly.assertAll();
    }

    private void modules() throws IOException {
        sh("mkdir /lib/modules/5.10.0-old; mv $modules/modules.dep /lib/modules/5.10.0-old");
        finds("kernel-upgraded", "module-mismatch");
        sh("rm -r /lib/modules/5.10.0-old; index; modprobe lnet; lnetctl lnet configure");

        sh("! lnetctl net add --net o2ib --if eth0");
        finds("without-o2ib", "built-without-o2ib");
        installWithOtherChecksum("rdma_resolve_addr");
        finds("other-ofed", "module-mismatch");
        installWithOtherChecksum("module_layout");
        finds("other-kernel", "module-mismatch");
        sh("""
                dmesg --clear; cp ko2iblnd.ko $modules/extra; index; echo 'install ko2iblnd /bin/false' >>$conf
                echo 'net: [{net type: o2ib, local NI(s): [{interfaces: {0: eth0}}]}]' >/etc/lnet.conf
                ! lnetctl net add --net o2ib --if eth0
                """);
        finds("barred", "module-not-loadable");
        sh("rm $conf /etc/lnet.conf; modprobe ko2iblnd");
    }

    /** The kernel tells a module that was built against something else only by the checksums of its symbols. */
    private void installWithOtherChecksum(String symbol) throws IOException {
        byte[] module = Files.readAllBytes(KernelLnet.folderOf(version).resolve("ko2iblnd.ko"));
        int name = new String(module, StandardCharsets.ISO_8859_1).indexOf(symbol + "\0".repeat(56 - symbol.length()));
        assertThat(name).as("the entry of %s in __versions", symbol).isPositive();
        module[name - Long.BYTES] ^= 1;
        Path file = Files.write(bed.sharedFile(version + symbol), module);
        sh("dmesg --clear; cp %s $modules/extra/ko2iblnd.ko; index; ! lnetctl net add --net o2ib --if eth0"
                .formatted(Guest.quote(file)));
        Files.delete(file);
    }

    private void netAdd() {
        sh("""
                for name in plain0 plain1 down0; do ip link add $name type dummy; done
                ip address add 192.0.2.1/24 dev plain0; ip link set plain0 up; ip link set plain1 up
                ip address add 198.51.100.1/24 dev down0
                for try in o2ib1:plain0 o2ib1:nosuch0 tcp1:down0 tcp1:plain1; do
                    if lnetctl net add --net ${try%:*} --if ${try#*:}; then exit 1; fi
                done
                """);
        if (guest.sh("dmesg | grep -q nosuch0").status() == 0) {
            finds("net-add", "no-rdma-device", "no-such-interface", "interface-down", "no-address");
        } else {
            // lnetctl 2.15 refuses the others itself, which leaves no trace.
            finds("net-add", "no-rdma-device");
        }
        judge(
                guest.agent(),
                "asked",
                " --net tcp --if nosuch0,down0,plain1",
                "no-such-interface",
                "interface-down",
                "no-address");
        sh("lnetctl net add --net o2ib --if eth0; lnetctl net add --net tcp --if eth1");
        finds("history");
        try (Agent user = new Agent(bed, guest, Agent.User.NOBODY)) {
            judge(user, "without-root", "", "not-examined");
        }
    }

    private void configuration() {
        sh("""
                lnetctl export --backup >/etc/lnet.conf
                """);
        finds("as-exported");
        sh("""
                lnetctl route add --net tcp5 --gateway 10.77.1.254@tcp; lnetctl export --backup >/etc/lnet.conf
                lnetctl route del --net tcp5 --gateway 10.77.1.254@tcp; lnetctl peer del --prim_nid 10.77.1.254@tcp || true
                lnetctl net del --net o2ib; lnetctl set retry_count 1; echo 'options ksocklnd peer_credits=32' >$conf
                """);
        finds("differs", "config-differs", "config-differs");
        sh("""
                lnetctl lnet unconfigure; rmmod ko2iblnd ksocklnd lnet libcfs; rm /etc/lnet.conf
                echo 'options lnet networks="o2ib(ib9),tcp(eth1)" acept_port=989' >$conf
                modprobe lnet; ! lnetctl lnet configure --all
                """);
        finds("missing-interface", "no-such-interface", "config-differs");
    }

    private void sh(String script) {
        guest.sh("cd " + Guest.quote(KernelLnet.folderOf(version)) + "\nPATH=$PWD:$PATH\n" + PRELUDE + script)
                .ok();
    }

    private void finds(String name, String... causes) {
        judge(guest.agent(), name, "", causes);
    }

    private void judge(Agent agent, String name, String options, String... causes) {
        String file = "setup-" + version + "-" + name + ".json";
        String loaded = "cut -d' ' -f1 /proc/modules";
        String before = guest.sh(loaded).ok();
        String report = agent.cli("doctor --save /tmp/" + file + options).out();
        softly.assertThat(guest.sh("cp /tmp/" + file + " " + Guest.quote(bed.sharedFile(file)) + "; " + loaded)
                        .ok())
                .as("the modules after %s", name)
                .isEqualTo(before);
        softly.assertThat(report).as(name).contains("for kernel LNet");
        softly.assertThat(CAUSE.matcher(report).results().map(found -> found.group(1)))
                .as("%s: %s", name, report)
                .containsExactlyInAnyOrder(causes);
    }
}
