package io.jlnet.internal.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads a made-up sysfs, since the layout of a real card takes hardware. */
class HostSurveyTest {
    @TempDir
    Path root;

    private void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text + "\n");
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
                .hasStackTraceContaining(
                        "no-subnet-manager; evidence: its state is INIT and its physical state LinkUp");
    }
}
