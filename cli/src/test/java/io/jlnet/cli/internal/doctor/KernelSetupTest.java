package io.jlnet.cli.internal.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.cli.internal.doctor.kernel.KernelDiagnosis;
import io.jlnet.internal.host.checks.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The kernel's modules and configuration: snapshots that KernelSetupDoctorTest took in guests, and made-up ones. */
class KernelSetupTest {
    private static final String HEALTHY = "modules/lnet=2.15.4; modules/ko2iblnd=; lnet/uptime=9000;"
            + " lnet/debugfs/nis=nid status~192.0.2.1@o2ib up -1 1 8 0 256 256 250";
    private static final String NO_DRIVER =
            "-modules/ko2iblnd; lnet/debugfs/nis=nid; kernel=K; lnet/installed/K/lnet=a;"
                    + " lnet/installed/K/ko2iblnd=b";

    private static Snapshot stored(String name) throws IOException {
        try (InputStream in = KernelSetupTest.class.getResourceAsStream("setup/" + name + ".json")) {
            return SnapshotFile.fromText(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        }
    }

    /** A change is {@code KEY=VALUE}, with ~ for a new line, or {@code -PREFIX} to remove facts. */
    private static Snapshot madeUp(String changes) throws IOException {
        Map<String, String> facts =
                new HashMap<>(SnapshotFile.fromText(MadeUpHostTest.sample()).facts());
        for (String change : (HEALTHY + "; " + changes)
                .replace("NO_DRIVER", NO_DRIVER)
                .replace("OPTIONS", "lnet/files/etc/modprobe.d/l.conf")
                .replace("CONF", "lnet/files/etc/lnet.conf")
                .split("; ", -1)) {
            if (change.startsWith("-")) {
                facts.keySet().removeIf(key -> key.startsWith(change.substring(1)));
            } else {
                facts.put(change.split("=", 2)[0], change.split("=", 2)[1].replace('~', '\n'));
            }
        }
        return new Snapshot(facts);
    }

    private static void check(Snapshot host, String expected, String words) {
        List<?> findings =
                (List<?>) KernelDiagnosis.report(host, List.of()).result().get("findings");
        assertThat(findings.stream()
                        .map(each -> (Map<?, ?>) each)
                        .map(each -> each.get("severity") + " " + each.get("cause"))
                        .collect(Collectors.joining(", ")))
                .as("%s", findings)
                .isEqualTo(expected == null ? "" : expected);
        if (words != null) {
            assertThat(findings.toString()).contains(words.split(" & ", -1));
        }
        if (KernelDiagnosis.isKernelOnly(host)) {
            assertThat(findings.toString()).doesNotContain("jlnet", "Java", "--wait");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2.15 2.17 | kernel-upgraded | error module-mismatch | installed for 5.10.0-old
            2.15 2.17 | without-o2ib | error built-without-o2ib | --with-o2ib
            2.15 2.17 | other-ofed | error module-mismatch | another OFED & rdma_resolve_addr
            2.15 2.17 | other-kernel | error module-mismatch | another kernel & module_layout
            2.15 2.17 | barred | error module-not-loadable | /etc/modprobe.d/lustre.conf
            2.15 | net-add | error no-rdma-device | plain0 has no RDMA
            2.17 | net-add | error no-rdma-device, error no-such-interface, error interface-down, error no-address | plain0 has no RDMA & 'nosuch0' & down0 is down & plain1 has no IPv4
            2.15 2.17 | history | |
            2.15 2.17 | without-root | note not-examined | /sys/kernel/debug/lnet/nis & use sudo
            2.15 2.17 | as-exported | |
            2.15 | bad-networks | error config-differs | lustre.conf:1: bad networks & correct that line
            2.17 | bad-yaml | warning config-differs | /etc/lnet.conf:6: bad YAML
            2.15 | gateway-on-other-net | warning config-differs | o2ib1 through 10.77.5.1@tcp1 & its NID on tcp,
            2.15 | large-queues | error queues-too-large | 33538 CQEs & halve peer_credits
            2.15 2.17 | differs | warning config-differs, warning config-differs | peer_credits=32 & lnetctl net add --net o2ib --if eth0 & lnetctl route add --net tcp5 & lnetctl set retry_count 2
            2.15 2.17 | missing-interface | error no-such-interface, warning config-differs | 'ib9' & lustre.conf:1 & acept_port
            """, quoteCharacter = '`')
    void aGuestsSnapshotGivesItsFindings(String versions, String name, String expected, String words)
            throws IOException {
        for (String version : versions.split(" ", -1)) {
            check(stored(version + "-" + name), expected, words);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            holders/nid/192.0.2.1@o2ib=kernel LNet holds it | |
            holders/nid/192.0.2.1@o2ib=kernel LNet holds it; asked/if=ib0 | |
            holders/nid/192.0.2.1@o2ib=kernel LNet holds it; asked/if=ib0; asked/node=yes | error nid-in-use |
            process/locked_memory=0; process/lowest_port=1024; libraries/failed=libibverbs; nodes/rdma_cm=missing | |
            -lnet/debugfs; lnet/namespace=other; process/locked_memory=0 | error locked-memory-low |
            net/roce0/state=down | |
            rdma/mlx5_0/ports/1/lid=0x0 | error no-subnet-manager | 192.0.2.1@o2ib & opensm
            net/ib0/addresses=192.0.2.9/24; lnet/lnetctl/net=- nid: 192.0.2.1@o2ib~  0: ib0 | error no-address | lnetctl net del --net o2ib --if ib0
            lnet/debugfs/nis=nid; OPTIONS=options lnet networks=o2ib; -net/ib0; -modules/ib_ipoib | error no-such-interface | modprobe ib_ipoib
            lnet/debugfs/nis=nid; OPTIONS=options lnet networks=o2ib | warning net-not-started | configure --all
            lnet/debugfs/nis=nid; OPTIONS=options lnet ip2nets="o2ib 10.9.*.*" | error no-address | 192.0.2.1
            OPTIONS=options lnet ip2nets="o2ib(ib0) 192.0.2.*" routes="tcp7 192.0.2.7@o2ib" | |
            OPTIONS=options lnet routes="tcp7 localhost" | note not-examined | not looked up
            OPTIONS=options lnet networks=o2ib(ib0); CONF=net: {net type: tcp, interfaces: eth0} | note config-differs | tcp on eth0
            CONF=net: {net type: o2ib, interfaces: ib0, peer_credits: 32} | warning config-differs | peer_credits 8, not 32 & lustre_rmmod && modprobe lnet && lnetctl lnet configure && lnetctl import
            CONF=net: {net type: tcp, interfaces: eth0} | warning config-differs, warning config-differs | a restart would lose
            CONF=net: {net type: o2ib, interfaces: ib0, peer_credits: 4} | |
            lnet/debugfs/nis=nid~17@kfi up -1 1 16 0 256 256 250; CONF=net: {net type: kfi, interfaces: cxi0} | |
            lnet/debugfs/nis=nid~17@gni up -1 1 16 0 256 256 250; OPTIONS=options lnet networks=gni | |
            lnet/debugfs/nis=nid~17@gni99 up -1 1 16 0 256 256 250; OPTIONS=options lnet ip2nets="gni99 192.0.2.*" | |
            lnet/debugfs/nis=nid~17@kfi down -1 1 16 0 256 256 250 | error ni-down | evidence=LNet has marked it down
            lnet/log=[8990.0] LNetError: Failed to bind ib7:1:192.0.2.5 to device(          (null)): -19 | error no-such-interface | 'ib7:1'
            CONF=net: [ | warning config-differs | /etc/lnet.conf
            lnet/debugfs/nis=nid; OPTIONS=options lnet networks=o2ib ip2nets="o2ib 192.*.*.*" | error config-differs | not both
            lnet/debugfs/nis=nid; OPTIONS=options lnet networks=o2ib(ib0 | warning net-not-started, note not-examined | check that line, then
            OPTIONS=options lnet routes="o2ib 10.0.0.1@tcp;tcp 192.0.2.7@o2ib;tcp2 10.0.0.2@tcp" | |
            lnet/log=[8990.0] LNetError: Can't create QP: -22, send_wr: 32897 | error queues-too-large | send_wr
            lnet/log=[8990.0] LNetError: Can't create QP: -22, send_wr: 32897~[8995.0] LNet: Added LNI 192.0.2.1@o2ib [8/256/0/180] | |
            OPTIONS=options ko2iblnd credits=0x100; lnet/parameters/ko2iblnd/credits=256 | |
            lnet/log=[8990.0] LNetError: ksocklnd: failed to find interface a$(b) | error no-such-interface | 10 s ago
            lnet/log=[8990.0] LNetError: ksocklnd: failed to find interface a$(b); net/a$(b)/state=down | error interface-down | dev 'a$(b)' up
            lnet/log=[10.0] LNetError: ksocklnd: failed to find interface eth9 | |
            lnet/log=[8990.0] LNetError: ksocklnd: failed to find interface eth0 | |
            lnet/log=[8990.0] LNetError: ko2iblnd: No matching interfaces~[8991.0] LNetError: Error -100 starting up LNI o2ib | error no-such-interface | does not name it
            lnet/log=[8990.0] LNetError: Can't allocate PD: -12~[8991.0] LNetError: Error -100 starting up LNI o2ib | error net-not-started | allocate PD
            NO_DRIVER; modules/mlx_compat=5.8; lnet/modinfo/ko2iblnd/depends=lnet,rdma_cm | warning module-mismatch, warning net-not-started | OFED 5.8 & ofa_kernel
            NO_DRIVER; modules/mlx_compat=5.8; lnet/modinfo/ko2iblnd/depends=lnet,mlx_compat | warning net-not-started |
            NO_DRIVER; modules/mlx_compat=5.8; -lnet/ | warning module-mismatch | may be missing
            NO_DRIVER; lnet/log=[10.0] ko2iblnd: disagrees about version of symbol ib_dealloc_pd; lnet/modinfo/ko2iblnd/age=5 | warning net-not-started |
            NO_DRIVER; asked/net=o2ib; lnet/signatures=required; lnet/modinfo/ko2iblnd/signer= | error module-not-loadable | Secure Boot
            """, quoteCharacter = '`')
    void aMadeUpHostGivesItsFindings(String changes, String expected, String words) throws IOException {
        check(madeUp(changes), expected, words);
    }

    @Test
    void whatLeftNoLogLineCanBeAskedFor() throws IOException {
        check(
                stored("2.15-net-add").with(Map.of("asked/net", "tcp1", "asked/if", "nosuch0,down0,plain1")),
                "error no-such-interface, error interface-down, error no-address",
                "lnetctl net add --net tcp1 --if down0");
    }

    @Test
    void factsThatMakeNoSenseAreUnknown() throws IOException {
        Snapshot sample = stored("2.17-differs");
        List<String> keys = sample.facts().keySet().stream()
                .filter(key -> key.startsWith("lnet/"))
                .toList();
        Random random = new Random(21);
        for (int round = 0; round < 40; round++) {
            Map<String, String> damage = new HashMap<>();
            random.ints(keys.size() / 4, 0, keys.size()).mapToObj(keys::get).forEach(key -> {
                String text = sample.text(key);
                int at = random.nextInt(text.length() + 1);
                damage.put(key, text.substring(0, at) + "@\"\n:9 x".charAt(random.nextInt(7)) + text.substring(at));
            });
            assertThat(KernelDiagnosis.report(sample.with(damage), List.of()).result())
                    .containsKey("summary");
        }
    }
}
