package io.jlnet.o2ib.internal.jnr;

import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What sysfs and {@code /dev} say about RDMA devices, to explain why there is none. */
final class DeviceSurvey {
    private final Path devices;
    private final Path nodes;

    /** The root is {@code /}, except in tests. */
    DeviceSurvey(Path root) {
        devices = root.resolve("sys/class/infiniband");
        nodes = root.resolve("dev/infiniband");
    }

    /** Returns why librdmacm cannot work here, or null. Some of its releases would say so on stderr. */
    @Nullable
    String obstacle() {
        Path manager = nodes.resolve("rdma_cm");
        if (Files.exists(manager)) {
            return Files.isWritable(manager) ? null : "this user may not open " + manager;
        }
        List<String> names = list(devices);
        if (names.isEmpty()) {
            return "this host has no RDMA device (" + devices + " is empty or missing)";
        }
        return "this host has " + String.join(", ", names) + ", but " + manager + " is missing: load the rdma_ucm"
                + " module, or give the container " + nodes;
    }

    String explainFailure(VerbsException failure) {
        List<String> names = list(devices);
        if (names.isEmpty()) {
            return "this host has no RDMA device (" + failure.getMessage() + ")";
        }
        return "cannot use " + String.join(", ", names) + " (" + failure.getMessage() + "); " + userSpaceAdvice();
    }

    String explainMissingDevice(String interfaceName) {
        List<String> served = new ArrayList<>();
        for (String device : list(devices)) {
            for (String name : interfacesOf(devices.resolve(device))) {
                if (name.equals(interfaceName)) {
                    return interfaceName + " belongs to the RDMA device " + device + ", which cannot be used with its"
                            + " address; if the link is up, " + userSpaceAdvice();
                }
                served.add(name + " (" + device + ")");
            }
        }
        return interfaceName + " has no RDMA device; "
                + (served.isEmpty() ? "no interface here has one" : "these have one: " + String.join(", ", served));
    }

    private String userSpaceAdvice() {
        return "check that its provider library (ibverbs-providers) is installed and that this user may open " + nodes
                + "/uverbs*";
    }

    /** A card lists its interfaces; a RoCE device, Soft-RoCE too, also names one for each GID. */
    private static Set<String> interfacesOf(Path device) {
        Set<String> names = new LinkedHashSet<>(list(device.resolve("device/net")));
        for (String port : list(device.resolve("ports"))) {
            Path gids = device.resolve("ports").resolve(port).resolve("gid_attrs/ndevs");
            for (int gid = 0; gid < 32; gid++) {
                names.add(read(gids.resolve(Integer.toString(gid))));
            }
        }
        names.remove("");
        return names;
    }

    private static String read(Path file) {
        try {
            return Files.readString(file).strip();
        } catch (IOException unusedGid) {
            return "";
        }
    }

    private static List<String> list(Path folder) {
        String[] names = folder.toFile().list();
        return names == null ? List.of() : Arrays.stream(names).sorted().toList();
    }
}
