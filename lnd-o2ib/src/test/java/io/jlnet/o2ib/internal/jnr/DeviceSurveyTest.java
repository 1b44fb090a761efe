package io.jlnet.o2ib.internal.jnr;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeviceSurveyTest {
    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text);
    }

    @Test
    void tellsNoDeviceFromNoDeviceNode() throws IOException {
        DeviceSurvey survey = new DeviceSurvey(root);
        assertThat(survey.obstacle()).contains("no RDMA device");
        write("sys/class/infiniband/mlx5_0/node_type", "1");
        assertThat(survey.obstacle()).contains("mlx5_0", "rdma_ucm");
        write("dev/infiniband/rdma_cm", "");
        assertThat(survey.obstacle()).isNull();
    }

    @Test
    void namesTheInterfacesThatHaveADevice() throws IOException {
        DeviceSurvey survey = new DeviceSurvey(root);
        assertThat(survey.explainMissingDevice("eth0")).contains("no interface here has one");
        write("sys/class/infiniband/mlx5_0/device/net/ib0/mtu", "2044");
        write("sys/class/infiniband/rxe0/ports/1/gid_attrs/ndevs/1", "eth1\n");
        assertThat(survey.explainMissingDevice("eth0")).endsWith("ib0 (mlx5_0), eth1 (rxe0)");
        assertThat(survey.explainMissingDevice("ib0")).contains("mlx5_0", "ibverbs-providers");
    }
}
