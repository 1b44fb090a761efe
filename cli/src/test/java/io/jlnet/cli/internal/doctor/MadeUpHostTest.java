package io.jlnet.cli.internal.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.host.checks.Nic;
import io.jlnet.internal.host.checks.RdmaChecks;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.doctor.HostDiagnosis;
import io.jlnet.internal.ops.doctor.HostReport;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults that take hardware. The snapshots are made up: each is a change to a stored one of version 1, which stays. */
class MadeUpHostTest {
    static String sample() throws IOException {
        try (InputStream in = MadeUpHostTest.class.getResourceAsStream("made-up-v1.json")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    /** A change is {@code KEY=VALUE}, or {@code -PREFIX} to remove facts. IB and ROCE stand for the two ports. */
    private static Snapshot changed(String changes) throws IOException {
        Map<String, String> facts =
                new HashMap<>(SnapshotFile.fromText(sample()).facts());
        for (String change : changes.replace("IB/", "rdma/mlx5_0/ports/1/")
                .replace("ROCE/", "rdma/mlx5_1/ports/1/")
                .split("; ", -1)) {
            if (change.startsWith("-")) {
                facts.keySet().removeIf(key -> key.startsWith(change.substring(1)));
            } else {
                facts.put(change.split("=", 2)[0], change.split("=", 2)[1]);
            }
        }
        return new Snapshot(facts);
    }

    @Test
    void theSampleIsHealthyAndListed() throws IOException {
        Reply reply = HostReport.of(new HostDiagnosis(SnapshotFile.fromText(sample())), List.of());
        assertThat(reply.errors()).isEmpty();
        assertThat(reply.result())
                .containsEntry("findings", List.of())
                .containsEntry("summary", "no findings for o2ib");
        assertThat(reply.result().toString())
                .contains("name=ib0", "mtu=2044", "numa_node=1", "device=mlx5_0", "firmware=20.39.1002", "state=ACTIVE")
                .contains("rate=100 Gb/sec", "link_layer=InfiniBand", "active_mtu=4096", "lid=28", "RoCE v2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            asked/if=eth0 | ERROR no-rdma-device | igb & ib0 (mlx5_0), roce0
            asked/if=roce0; -net/roce0/rdma; -modules/mlx5_ib | ERROR no-rdma-device | modprobe mlx5_ib
            asked/if=roce0; -net/roce0/rdma; net/roce0/roce_enable=0 | ERROR no-rdma-device | roce_enable & enable_roce
            asked/if=roce0; -ROCE/gids/; ROCE/gid_table=0 | ERROR no-rdma-device | pci/0000:3b:00.1 name enable_roce
            asked/if=roce0; -net/roce0/rdma | ERROR no-rdma-device | name enable_rdma value true cmode driverinit
            asked/if=eth0; net/eth0/driver=ice; modules/irdma= | ERROR no-rdma-device | name enable_roce value true cmode runtime
            asked/if=eth0; net/eth0/driver=cxgb4 | ERROR no-rdma-device | iWARP
            asked/if=ib0; rdma/mlx5_0/node_guid=0000:0000:0000:0000; rdma/mlx5_0/driver=mlx4_core | ERROR zero-node-guid | modprobe mlx4_ib
            process/lowest_port=0; process/lowest_rdma_port=1024 | WARNING no-low-port | user namespace
            process/lowest_port=512 | WARNING no-low-port | RDMA & 1024
            asked/net=tcp; process/lowest_port=1000; process/lowest_rdma_port=1024 | WARNING no-low-port | below 1000
            -net/ib0; -net/roce0; -modules/ib_ipoib | ERROR no-such-interface | modprobe ib_ipoib
            asked/if=ib0; rdma/mlx5_0/open=unlisted; libraries/providers=rxe | ERROR no-rdma-provider | mlx5_core
            asked/if=ib0; rdma/mlx5_0/open=unlisted; modules/mlx_compat=; modules/mlx5_core=5.8 | ERROR rdma-version-mismatch | OFED 5.8, device ABI 1, libibverbs 1.14.44.0
            asked/if=ib0; rdma/mlx5_0/open=denied: x | ERROR device-node-denied | DevicePolicy
            asked/if=ib0; rdma/mlx5_0/uverbs=none | ERROR no-device-node | modprobe ib_uverbs
            libraries/failed=shim; libraries/error=not for s390x | ERROR shim-not-loadable | s390x
            net/ib0/state=no-carrier; IB/state=DOWN; IB/phys_state=Polling | WARNING port-down | port 1 of mlx5_1 (roce0)
            net/ib0/state=no-carrier; IB/state=DOWN; IB/phys_state=Polling; -net/roce0 | ERROR port-down | cable
            net/ib0/state=no-carrier; IB/state=DOWN; IB/phys_state=Polling; node/nids/192.0.2.1@o2ib=ib0 | ERROR port-down | cable
            asked/if=ib0; net/ib0/state=no-carrier; IB/state=DOWN | ERROR port-down | physical link is up & vf N state auto
            asked/if=roce0; net/roce0/state=no-carrier; net/roce0/physical_function=0000:3b:00.0 | ERROR no-carrier | vf N state auto
            asked/if=ib0; net/ib0/state=no-carrier | ERROR no-carrier | is active & partition
            asked/if=mlx5_0 | ERROR no-such-interface | is an RDMA device & name ib0 instead
            asked/if=mlx5_1:1 | ERROR no-such-interface | name roce0 instead
            asked/if=mlx5_0; -net/ib0; -modules/ib_ipoib | ERROR no-such-interface | is an RDMA device & modprobe ib_ipoib
            asked/if=ib0; -net/ib0; -net/roce0; -net/eth0/driver | ERROR no-such-interface | another network namespace & hostNetwork
            asked/if=eth0; -net/ib0; -net/roce0; -net/eth0/driver | ERROR no-rdma-device | another network namespace & hostNetwork
            -net/ib0; -net/roce0; -net/eth0/driver | NOTE no-rdma-device | another network namespace & hostNetwork
            asked/if=ib7 | ERROR no-such-interface | name one of those
            asked/if=ib0; holders/rdma/987/*=pid 7 | ERROR port-in-use | a port of its own & --port
            asked/if=ib0; net/ib0/state=no-carrier; IB/state=INIT; IB/lid=0xffff | ERROR no-subnet-manager | opensm
            asked/if=ib0; IB/lid=0x0 | ERROR no-subnet-manager | LID & 0x0
            asked/if=ib0; rdma/mlx5_0/node_guid=0000:0000:0000:0000 | ERROR zero-node-guid | vf N node_guid
            asked/if=ib0; holders/nid/192.0.2.1@o2ib=kernel LNet holds it | ERROR nid-in-use | kernel LNet
            process/locked_memory=65536 | ERROR locked-memory-low | 4096 KiB & 64 KiB
            asked/if=roce0; -ROCE/gids/; ROCE/gids/0=x; ROCE/gid_table=1 | ERROR no-gid | full
            -ROCE/gids/3; net/roce0/gateway=198.51.100.254 | WARNING roce-v1-only | through 198.51.100.254
            ROCE/default_roce_mode=RoCE v1 | NOTE roce-v1-only | echo 'RoCE v2' > /sys/kernel/config/rdma_cm/mlx5_1/ports/1/default_roce_mode
            net/roce0/mtu=1500 | WARNING mtu-inconsistent | 4096 & 1500
            node/fault_rules=drop from * to * | WARNING fault-rules-active | fault drop del --all
            ROCE/counters_later/packet_seq_err=907 | WARNING retransmits-rising | mlx5_1 & packet_seq_err +900
            asked/if=ib0; -net/ib0; -modules/ib_ipoib | ERROR no-such-interface | modprobe ib_ipoib
            -net/; -rdma/; asked/net=tcp | ERROR no-such-interface | none but lo
            -net/ib0/addresses; net/ib0/state=no-carrier; IB/state=DOWN; IB/phys_state=Polling | NOTE port-down | cable
            asked/if=roce0; -net/roce0/addresses; -net/roce0/rdma; net/roce0/upper=bond0 | ERROR no-address | use bond0
            -net/roce0; IB/lid=0x0; node/nids/203.0.113.1@tcp=eth0 | WARNING no-subnet-manager | opensm
            asked/if=ib0; net/ib0/loopback=not started: ibv_alloc_pd: EIO | ERROR device-error | ruled out
            asked/if=ib0; holders/nid/192.0.2.1@o2ib=x; net/ib0/addresses=192.0.2.1/24 192.0.2.5/24 | WARNING nid-in-use | --nid 192.0.2.5@o2ib
            holders/rdma/987/*=pid 7; process/lowest_port=1024 | WARNING no-low-port | dial-only
            asked/if=roce0,eth0; net/eth0/rdma=mlx5_1/1; ROCE/active_mtu=1024; -ROCE/gid | NOTE mtu-inconsistent | eth0 & 1500
            net/eth0/addresses=192.0.2.9/16 | WARNING rails-share-subnet | net/ipv4/conf/ib0/rp_filter=2
            asked/if=a'$(b); asked/net=tcp; net/a'$(b)/state=down | ERROR interface-down | set dev 'a'\\''$(b)' up
            """, quoteCharacter = '`')
    void oneFaultGivesOneFinding(String changes, String severityAndCause, String values) throws IOException {
        assertThat(new HostDiagnosis(changed(changes)).findings())
                .singleElement()
                .satisfies(found -> {
                    assertThat(found.severity() + " " + found.diagnosis().cause())
                            .isEqualTo(severityAndCause);
                    assertThat(found.toLine()).contains(values.split(" & ", -1));
                    assertThat(found.diagnosis().fix()).isNotBlank();
                });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                // A RoCE bond, whose second member shows no device.
                "net/p1/state=up; net/p1/driver=mlx5_core; net/p1/rdma=mlx5_1/1; net/p1/upper=roce0;"
                        + " net/p2/state=up; net/p2/driver=mlx5_core; net/p2/upper=roce0",
                // The address is on a partition.
                "-net/ib0/addresses; net/ib0.8001/state=up; net/ib0.8001/rdma=mlx5_0/1; net/ib0.8001/addresses=192.0.2.1/24",
                "net/docker0/state=no-carrier; net/docker0/addresses=172.17.0.1/16; net/veth1/state=up",
                "net/tunl0/state=up; net/tunl0/addresses=192.0.2.77/32",
                // Management on a RoCE card, with another MTU.
                "net/eth0/rdma=mlx5_1/1; ROCE/active_mtu=1024; -ROCE/gid",
                "ROCE/counters_later/packet_seq_err=11",
                // The sysctl decides for tcp, and only for tcp.
                "asked/net=tcp; process/lowest_port=512; process/lowest_rdma_port=1024",
                "process/service_port=1500; process/lowest_port=2000; process/lowest_rdma_port=1024",
                "ROCE/counters/packet_seq_err=N/A; ROCE/counters_later/packet_seq_err=9000"
            })
    void aHealthyHostOfACommonKindHasNoFinding(String changes) throws IOException {
        assertThat(new HostDiagnosis(changed(changes)).findings()).isEmpty();
    }

    @Test
    void aConnectX3IsNotSentToDevlink() throws IOException {
        Snapshot host = changed("asked/if=roce0; -net/roce0/rdma; net/roce0/driver=mlx4_core; modules/mlx4_ib=");
        assertThat(new HostDiagnosis(host).findings())
                .singleElement()
                .satisfies(found -> assertThat(found.toLine())
                        .contains("no-rdma-device", "firmware")
                        .doesNotContain("devlink"));
    }

    @Test
    void aSparePortDoesNotHideTheFault() throws IOException {
        assertThat(new HostDiagnosis(changed("-net/ib0/addresses; -ROCE/gids/")).findings())
                .extracting(found -> found.severity() + " " + found.diagnosis().cause())
                .containsExactly("ERROR no-gid", "NOTE no-address");
    }

    @Test
    void theWorstComesFirst() throws IOException {
        assertThat(new HostDiagnosis(changed("ROCE/default_roce_mode=v1; IB/lid=0x0; process/locked_memory=0"))
                        .findings())
                .extracting(found -> found.diagnosis().cause())
                .containsExactly("locked-memory-low", "no-subnet-manager", "roce-v1-only");
    }

    @Test
    void whatCannotBeToldIsRuledOut() throws IOException {
        LnetException failure = new LnetException(Reason.DEVICE_ERROR, "ibv_alloc_pd: Input/output error");
        LnetException explained = RdmaChecks.explain(failure, new Nic(SnapshotFile.fromText(sample()), "ib0"));
        assertThat(explained).hasMessage(failure.getMessage());
        assertThat(explained.diagnosis().toString()).startsWith("device-error").contains("ruled out");
    }

    @Test
    void factsThatMakeNoSenseAreUnknown() throws IOException {
        Snapshot sample = SnapshotFile.fromText(sample());
        List<String> keys = List.copyOf(sample.facts().keySet());
        List<String> junk = List.of("", " ", "/", "-1", "0x", "9".repeat(30), "x/y", "999.1.1.1/99", "\n");
        Random random = new Random(6);
        for (int round = 0; round < 100; round++) {
            Map<String, String> damage = new HashMap<>();
            random.ints(8, 0, keys.size())
                    .forEach(at -> damage.put(keys.get(at), junk.get(random.nextInt(junk.size()))));
            assertThat(HostReport.of(new HostDiagnosis(sample.with(damage)), List.of())
                            .result())
                    .containsKey("summary");
        }
    }
}
