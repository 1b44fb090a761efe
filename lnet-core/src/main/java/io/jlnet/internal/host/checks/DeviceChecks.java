package io.jlnet.internal.host.checks;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.HostCause;
import io.jlnet.internal.cause.Shell;
import io.jlnet.lnet.Net;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Explains why an interface has no RDMA device. */
public final class DeviceChecks {
    private static final String MLX5 = "mlx5_ib";
    private static final Map<String, String> MELLANOX_MODULES =
            Map.of("mlx5_core", MLX5, "mlx4_core", "mlx4_ib", "mlx4_en", "mlx4_ib");
    /** Only some of the cards that these drive can do RDMA. */
    private static final Map<String, String> OTHER_MODULES =
            Map.of("bnxt_en", "bnxt_re", "ice", "irdma", "qede", "qedr");

    private static final Set<String> IWARP_ONLY = Set.of("i40e", "cxgb4");

    private DeviceChecks() {}

    /** Returns whether an interface has an RDMA device, or is a Mellanox card, which should have one. */
    public static boolean shouldHaveRdma(Nic nic) {
        return nic.port() != null || MELLANOX_MODULES.containsKey(nic.text("driver"));
    }

    /** Returns null if the interface has a device. */
    static @Nullable Finding missingDevice(Nic nic) {
        Snapshot host = nic.host();
        RdmaPort port = nic.port();
        String driver = nic.text("driver");
        String module = MELLANOX_MODULES.get(driver);
        if (port != null) {
            // With RoCE off, mlx5 keeps a device for raw Ethernet, which has no GID table.
            return MLX5.equals(module)
                            && port.isRoce()
                            && port.text("gid_table").equals("0")
                    ? roceOff(nic, port + " has no GID table")
                    : null;
        }
        if (module != null && !host.has("modules/" + module)) {
            return absent(
                    nic,
                    "it is a Mellanox card (" + driver + "), but its RDMA driver " + module + " is not loaded",
                    "modprobe " + module + "; if that fails, install the kernel's extra modules, or rebuild OFED for"
                            + " this kernel");
        }
        if (module != null) {
            return noDeviceMade(nic, module);
        }
        if (nic.text("sysfs").equals("hidden")) {
            return absent(
                    nic,
                    "/sys does not show it, as in a network namespace or a container, so its card cannot be told",
                    "mount this namespace's own sysfs to learn more, or use a tcp net");
        }
        if (IWARP_ONLY.contains(driver)) {
            return absent(nic, driver + " cards have only iWARP, which jlnet does not use", "use a tcp net");
        }
        String optional = OTHER_MODULES.get(driver);
        if (optional != null) {
            boolean loaded = host.has("modules/" + optional);
            String turnOn = driver.equals("ice")
                    ? setParameter(nic, "enable_roce", "runtime") + " if the card has RDMA"
                    : "turn RDMA on in the card's firmware";
            return absent(
                    nic,
                    "only some " + driver + " cards can do RDMA, and their RDMA driver " + optional
                            + (loaded ? " is loaded, but made no device for this one" : " is not loaded"),
                    (loaded ? turnOn : "modprobe " + optional) + ", or use a tcp net");
        }
        String what = driver.isEmpty() ? "no card is behind it" : "its driver " + driver + " is not one that has RDMA";
        if (DeviceNames.interfacesAreElsewhere(host)) {
            return absent(nic, what, DeviceNames.OTHER_NAMESPACE_FIX + "; or use a tcp net");
        }
        return absent(
                nic,
                what,
                "use a tcp net or an interface with RDMA; for tests, Soft-RoCE: rdma link add "
                        + Shell.quote("rxe_" + nic.link()) + " type rxe netdev " + Shell.quote(nic.link()));
    }

    private static Finding noDeviceMade(Nic nic, String module) {
        String evidence = module + " is loaded, yet made no device for this Mellanox card";
        if (!module.equals(MLX5)) {
            // mlx4 has no switch for RoCE: it makes a device whenever the firmware offers it.
            return absent(
                    nic,
                    evidence + ": its firmware does not offer RoCE, or the driver failed",
                    "see 'dmesg | grep mlx4' for a failure; otherwise update the card's firmware, or use a tcp net");
        }
        return nic.text("roce_enable").equals("0")
                ? roceOff(nic, evidence)
                : absent(nic, "RDMA seems to be turned off: " + evidence, setAndReload(nic, "enable_rdma"));
    }

    /** Only OFED has the file roce_enable. */
    private static Finding roceOff(Nic nic, String evidence) {
        return absent(
                nic,
                nic.text("roce_enable").equals("0")
                        ? "RoCE is turned off: roce_enable is 0"
                        : "RoCE seems to be turned off: " + evidence,
                setAndReload(nic, "enable_roce"));
    }

    private static String setAndReload(Nic nic, String parameter) {
        return setParameter(nic, parameter, "driverinit") + " && devlink dev reload " + devlinkName(nic);
    }

    private static String setParameter(Nic nic, String parameter, String mode) {
        return "devlink dev param set " + devlinkName(nic) + " name " + parameter + " value true cmode " + mode;
    }

    private static String devlinkName(Nic nic) {
        return nic.text("bus").isEmpty() ? "pci/ADDRESS" : Shell.quote("pci/" + nic.text("bus"));
    }

    private static Finding absent(Nic nic, String why, String fix) {
        return HostCause.NO_RDMA_DEVICE.broken(
                nic.name() + " has no RDMA device", why + "; " + alternatives(nic.host(), nic.name()), fix);
    }

    public static Finding noneOnHost(Snapshot host) {
        return HostCause.NO_RDMA_DEVICE.broken(
                "no interface has an RDMA device, so this host can have tcp nets only",
                alternatives(host, ""),
                "use a tcp net; for o2ib, "
                        + (DeviceNames.interfacesAreElsewhere(host)
                                ? DeviceNames.OTHER_NAMESPACE_FIX
                                : "load the RDMA driver of a card that has one, or for tests add Soft-RoCE: rdma link"
                                        + " add rxe0 type rxe netdev NAME"));
    }

    /** Describes each interface that has a device, by its name. */
    private static Map<String, String> withDevice(Snapshot host) {
        Map<String, String> withDevice = new LinkedHashMap<>();
        for (Nic nic : Nic.all(host)) {
            RdmaPort port = nic.port();
            if (port != null && !nic.isLabel()) {
                String remark = !nic.isUp() ? ", down" : nic.addressOn(Net.O2IB).isEmpty() ? ", no address" : "";
                withDevice.put(nic.name(), nic.name() + " (" + port.device() + remark + ")");
            }
        }
        return withDevice;
    }

    private static String alternatives(Snapshot host, String except) {
        List<String> withDevice = host.cached("served", () -> withDevice(host)).entrySet().stream()
                .filter(each -> !each.getKey().equals(except))
                .map(Map.Entry::getValue)
                .toList();
        if (!withDevice.isEmpty()) {
            return "these have one: " + EvidenceText.list(withDevice);
        }
        if (DeviceNames.interfacesAreElsewhere(host)) {
            return DeviceNames.elsewhere(host);
        }
        List<String> devices = host.names("rdma");
        return devices.isEmpty()
                ? "/sys/class/infiniband is empty or missing"
                : "this host has " + EvidenceText.list(devices) + ", but no other interface is known to be on it";
    }

    /** Reports the InfiniBand devices that have no IP interface because ib_ipoib is not loaded. */
    public static List<Finding> withoutIpoib(Snapshot host) {
        return host.cached(
                "without IPoIB",
                () -> host.names("rdma").stream()
                        .filter(device -> !host.has("modules/ib_ipoib")
                                && RdmaPort.allOf(host, device).stream()
                                        .anyMatch(
                                                port -> port.text("link_layer").equals("InfiniBand")))
                        .map(device -> HostCause.NO_SUCH_INTERFACE.broken(
                                device + " has no IP interface, which o2ib needs for its address",
                                "it is an InfiniBand device, and ib_ipoib is not loaded",
                                "modprobe ib_ipoib"))
                        .toList());
    }
}
