package io.jlnet.internal.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.host.checks.RdmaPort;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.ops.doctor.RoceChecks;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads a made-up sysfs, since the layout of a real card takes hardware. */
class HostSurveyTest {
    @TempDir
    Path root;

    private void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text + "\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ports/1/hw_counters/", "hw_counters/"})
    void aConnectX3CountsLossesByPortOrForTheWholeCard(String folder) throws Exception {
        String card = "sys/class/infiniband/mlx4_0/";
        List<String> counters = List.of("rq_num_oos", "sq_num_oos", "sq_num_to");
        write(card + "ports/1/link_layer", "Ethernet");
        for (String counter : counters) {
            write(card + "hw_counters/" + counter, "1000");
            write(card + folder + counter, "7");
        }
        HostSurvey survey = new HostSurvey(new HostFiles(root));
        Snapshot before = survey.take();
        for (String counter : counters) {
            write(card + folder + counter, "10");
        }
        RdmaPort port = new RdmaPort(before.with(survey.countersLater(before)), "mlx4_0", "1");
        assertThat(RoceChecks.retransmits(port).toLine()).contains("rq_num_oos +3", "sq_num_oos +3", "sq_num_to +3");
    }

    @ParameterizedTest
    @CsvSource({
        "400, 0 0 4294967295, 1024, 0, 0",
        "400, 0 1000 1, 1024, 0, 1024",
        "0, 0 0 4294967295, 0, 0, 1024",
        "0, 0 0 4294967295, 2000, 2000, 1024"
    })
    void rdmaPortsIgnoreTheSysctlAndAUserNamespace(
            String capabilities, String uids, String sysctl, String tcp, String rdma) throws Exception {
        write("proc/self/status", "CapEff:\t" + capabilities);
        write("proc/self/uid_map", uids);
        write("proc/sys/net/ipv4/ip_unprivileged_port_start", sysctl);
        assertThat(new HostSurvey(new HostFiles(root)).limits())
                .containsEntry("process/lowest_port", tcp)
                .containsEntry("process/lowest_rdma_port", rdma);
    }

    @Test
    void aPartitionOnTheSecondPortWaitsForASubnetManager() throws Exception {
        for (NetworkInterface real : NetworkInterface.networkInterfaces().toList()) {
            write("sys/class/net/" + real.getName() + "/ifindex", "1");
        }
        write("proc/net/dev", "ib9.8001: 0");
        write("proc/net/igmp", "9 ib9.8001 : 1 V3");
        write("sys/class/net/ib9.8001/ifindex", "9");
        write("sys/class/net/ib9.8001/carrier", "0");
        write("sys/class/net/ib9.8001/address", "80:00:02:08:fe:80:00:00:00:00:00:00:00:02:c9:03:00:00:10:02");
        for (int port = 1; port <= 2; port++) {
            String folder = "sys/class/infiniband/mlx4_0/ports/" + port + "/";
            write(folder + "gids/0", "fe80:0000:0000:0000:0002:c903:0000:100" + port);
            write(folder + "gids/1", "fe80:0000:0000:0000:0000:0000:0000:0000");
            write(folder + "link_layer", "InfiniBand");
            write(folder + "state", port == 1 ? "4: ACTIVE" : "2: INIT");
            write(folder + "phys_state", "5: LinkUp");
        }

        write("sys/class/net/ib9.8001/upper_bond0", "");
        assertThat(new LinuxHost(root).snapshot().facts())
                .containsEntry("net/ib9.8001/upper", "bond0")
                .containsKey("rdma/mlx4_0/ports/1/gids/0")
                .doesNotContainKey("rdma/mlx4_0/ports/1/gids/1");
        assertThatThrownBy(() -> new LinuxHost(root).resolve(NetConfig.of(Net.O2IB, "ib9.8001")))
                .hasFieldOrPropertyWithValue("reason", Reason.INTERFACE_DOWN)
                .hasMessageContaining("port 2 of mlx4_0")
                .hasStackTraceContaining("no-subnet-manager")
                .hasStackTraceContaining("INIT")
                .hasStackTraceContaining("LinkUp");
    }
}
