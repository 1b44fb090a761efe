package io.jlnet.o2ib.internal.jnr;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.o2ib.internal.verbs.Locality;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopologyTest {
    @TempDir
    Path sysfs;

    @Test
    void choosesAmongAsManyVectorsAsTheCardsNodeHasCpus() throws IOException {
        Path device = Files.createDirectories(sysfs.resolve("class/infiniband/mlx5_0/device"));
        Files.writeString(device.resolve("numa_node"), "1\n");
        Files.writeString(device.resolve("local_cpus"), "f0,000000f0\n");

        assertThat(new Topology(sysfs).localityOf("mlx5_0", 21)).isEqualTo(new Locality(1, 5));
        assertThat(new Topology(sysfs).localityOf("rxe0", 21)).isEqualTo(Locality.NONE);
    }

    @Test
    void leavesHugePagesOffWhereTheyAre() throws IOException {
        Path enabled = Files.createDirectories(sysfs.resolve("kernel/mm/transparent_hugepage"))
                .resolve("enabled");
        assertThat(new Topology(sysfs).allowsHugePages()).isFalse();
        Files.writeString(enabled, "always madvise [never]\n");
        assertThat(new Topology(sysfs).allowsHugePages()).isFalse();
        Files.writeString(enabled, "always [madvise] never\n");
        assertThat(new Topology(sysfs).allowsHugePages()).isTrue();
    }
}
