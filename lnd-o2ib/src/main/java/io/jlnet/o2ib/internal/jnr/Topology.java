package io.jlnet.o2ib.internal.jnr;

import io.jlnet.o2ib.internal.verbs.Locality;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;

/** What sysfs says about a host's NUMA nodes and huge pages. */
record Topology(Path sysfs) {
    static final Topology HOST = new Topology(Path.of("/sys"));

    /** mlx5 gives its first vectors to the CPUs of its own node, one each. The seed spreads processes over those. */
    Locality localityOf(String device, long seed) {
        Path folder = sysfs.resolve("class/infiniband").resolve(device).resolve("device");
        try {
            int node = Integer.parseInt(read(folder.resolve("numa_node")));
            int cpus = new BigInteger(read(folder.resolve("local_cpus")).replace(",", ""), 16).bitCount();
            return new Locality(node, Math.floorMod(seed, Math.max(1, cpus)));
        } catch (IOException | NumberFormatException notOnPci) {
            return Locality.NONE;
        }
    }

    /** The kernel would make huge pages on request even where the administrator has turned them off. */
    boolean allowsHugePages() {
        try {
            return !read(sysfs.resolve("kernel/mm/transparent_hugepage/enabled"))
                    .contains("[never]");
        } catch (IOException none) {
            return false;
        }
    }

    private static String read(Path file) throws IOException {
        return Files.readString(file).strip();
    }
}
