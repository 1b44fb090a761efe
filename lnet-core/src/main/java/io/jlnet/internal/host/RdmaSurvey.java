package io.jlnet.internal.host;

import io.jlnet.internal.host.checks.PortChecks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the RDMA devices into a snapshot, from sysfs and {@code /dev}. */
final class RdmaSurvey {
    static final String DEVICES = "sys/class/infiniband";

    private static final String VERBS = "sys/class/infiniband_verbs";
    /** An unused GID entry is zero. On InfiniBand and under OFED, it is a subnet prefix with a zero GUID. */
    private static final Pattern USED_GID = Pattern.compile("([0-9a-f]{4}:){4}(?!0000:0000:0000:0000)[0-9a-f:]{19}");
    /** Each vendor's names for packets that were lost or sent again. */
    private static final List<String> RETRANSMITS = List.of(
            // mlx5
            "packet_seq_err",
            "out_of_sequence",
            "local_ack_timeout_err",
            "roce_adp_retrans",
            // mlx4
            "sq_num_oos",
            "rq_num_oos",
            "sq_num_to",
            // rxe
            "rcvd_seq_err",
            "out_of_seq_request",
            "completer_retry_err",
            // bnxt_re
            "to_retransmits",
            "seq_err_naks_rcvd",
            // irdma, which has renamed it since Linux 6.12
            "tcpRetransSegs",
            "RetransSegs");
    /**
     * The scan stops after this many unused entries. Removed addresses leave gaps in a GID table, but most of its up to
     * 1,024 entries were never used.
     */
    private static final int MAX_GID_GAP = 64;

    private final HostFiles files;
    private final Facts facts;
    private final Map<String, String> portsByInterface = new HashMap<>();
    private final Map<String, String> portsByGuid = new HashMap<>();

    RdmaSurvey(HostFiles files, Facts facts) {
        this.files = files;
        this.facts = facts;
    }

    static boolean hasZeroGuid(HostFiles files) {
        return files.names(DEVICES).stream()
                .anyMatch(device ->
                        files.word(DEVICES + "/" + device + "/node_guid").equals(PortChecks.ZERO_GUID));
    }

    /** Reads a port's counter, or the whole device's: older firmware of mlx4 does not count by port. */
    static String counter(HostFiles files, String device, String port, String name) {
        String ofPort = files.word(DEVICES + "/" + device + "/ports/" + port + "/hw_counters/" + name);
        return ofPort.isEmpty() ? files.word(DEVICES + "/" + device + "/hw_counters/" + name) : ofPort;
    }

    void read() {
        for (String device : files.names(DEVICES)) {
            readDevice(device);
        }
        for (String verbs : files.names(VERBS)) {
            String device = files.word(VERBS + "/" + verbs + "/ibdev");
            if (facts.all.containsKey("rdma/" + device + "/uverbs")) {
                facts.put("rdma/" + device + "/uverbs", verbs);
                facts.put("rdma/" + device + "/abi", files.word(VERBS + "/" + verbs + "/abi_version"));
                facts.put("nodes/" + verbs, files.access("dev/infiniband/" + verbs));
            }
        }
        facts.put("nodes/rdma_cm", files.access("dev/infiniband/rdma_cm"));
    }

    private void readDevice(String device) {
        String key = "rdma/" + device + "/";
        String folder = DEVICES + "/" + device + "/";
        String parent = files.word(folder + "parent");
        boolean softIwarp = files.line(folder + "node_desc").startsWith("Software iWARP");
        boolean soft = softIwarp || !parent.isEmpty();
        facts.put(key + "uverbs", "none");
        facts.put(key + "node_guid", files.word(folder + "node_guid"));
        facts.put(key + "node_type", enumValue(folder + "node_type"));
        facts.put(key + "firmware", files.line(folder + "fw_ver"));
        facts.put(key + "driver", softIwarp ? "siw" : soft ? "rxe" : files.linkName(folder + "device/driver"));
        facts.put(key + "bus", soft ? "" : files.linkName(folder + "device"));
        facts.put(key + "numa_node", files.word(folder + "device/numa_node"));
        if (!parent.isEmpty()) {
            portsByInterface.put(parent, device + "/1");
        }
        List<String> ports = files.names(folder + "ports");
        for (String name : files.names(folder + "device/net")) {
            String port = Long.toString(files.number(folder + "device/net/" + name + "/dev_port", 0) + 1);
            portsByInterface.putIfAbsent(name, device + "/" + (ports.contains(port) ? port : "1"));
        }
        ports.forEach(port -> readPort(device, port));
    }

    private void readPort(String device, String port) {
        String key = "rdma/" + device + "/ports/" + port + "/";
        String folder = DEVICES + "/" + device + "/ports/" + port + "/";
        for (String name : List.of("state", "phys_state", "rate", "link_layer", "lid", "sm_lid")) {
            facts.put(key + name, enumValue(folder + name));
        }
        facts.put(
                key + "default_roce_mode",
                files.line("sys/kernel/config/rdma_cm/" + device + "/ports/" + port + "/default_roce_mode"));
        for (String counter : RETRANSMITS) {
            facts.put(key + "counters/" + counter, counter(files, device, port, counter));
        }
        int size = files.names(folder + "gids").size();
        facts.put(key + "gid_table", size);
        for (int index = 0, gap = 0; index < size && gap < MAX_GID_GAP; index++) {
            String gid = files.word(folder + "gids/" + index);
            gap = USED_GID.matcher(gid).matches() ? 0 : gap + 1;
            if (gap == 0) {
                facts.put(key + "gids/" + index, (gid + " " + files.line(folder + "gid_attrs/types/" + index)).strip());
                portsByInterface.put(files.word(folder + "gid_attrs/ndevs/" + index), device + "/" + port);
                portsByGuid.put(gid.replace(":", "").substring(16), device + "/" + port);
            }
        }
    }

    /** Reads a value without the number that sysfs puts in front of some, as in "4: ACTIVE". */
    private String enumValue(String file) {
        return files.line(file).replaceFirst("^\\d+: ", "");
    }

    /** Returns an interface's own RDMA port, as {@code DEVICE/NUMBER}, or null. Call {@link #read} first. */
    @Nullable
    String portOf(String interfaceName) {
        // The 20 bytes of an IPoIB address end with the port's GUID.
        String address =
                files.word("sys/class/net/" + interfaceName + "/address").replace(":", "");
        String byGuid = address.length() == 40 ? portsByGuid.get(address.substring(24)) : null;
        return byGuid != null ? byGuid : portsByInterface.get(interfaceName);
    }
}
