package io.jlnet.internal.host.checks;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.HostCause;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Explains a missing interface by the host's RDMA devices. */
final class DeviceNames {
    static final String OTHER_NAMESPACE_FIX = "give the container the host's network (hostNetwork: true, --network"
            + " host), or an interface of the device: by an IPoIB or SR-IOV network attachment, or 'ip link set dev"
            + " NAME netns PID' on the host";

    private DeviceNames() {}

    /** Returns null unless the name is that of an RDMA device, perhaps with a port, as in {@code mlx5_0:1}. */
    static @Nullable Finding deviceForInterface(Nic named) {
        String[] parts = named.name().split("[:/]", 2);
        if (!named.host().names("rdma").contains(parts[0])) {
            return null;
        }
        List<String> interfaces = Nic.all(named.host()).stream()
                .filter(nic -> {
                    RdmaPort port = nic.port();
                    return port != null
                            && !nic.isLabel()
                            && port.device().equals(parts[0])
                            && (parts.length == 1 || port.number().equals(parts[1]));
                })
                .sorted(Comparator.comparing(nic -> nic.addresses().isEmpty()))
                .map(Nic::name)
                .toList();
        String descr = "'" + named.name() + "' is an RDMA device, and LNet takes the name of an IP interface";
        if (!interfaces.isEmpty()) {
            return HostCause.NO_SUCH_INTERFACE.broken(
                    descr,
                    (interfaces.size() == 1 ? "its interface is " : "its interfaces are ")
                            + EvidenceText.list(interfaces),
                    "name " + interfaces.get(0) + " instead");
        }
        return DeviceChecks.withoutIpoib(named.host()).isEmpty()
                ? HostCause.NO_SUCH_INTERFACE.broken(
                        descr, "this network namespace has no interface of it", OTHER_NAMESPACE_FIX)
                : HostCause.NO_SUCH_INTERFACE.broken(
                        descr, "ib_ipoib is not loaded", "modprobe ib_ipoib, and name the interface that it makes");
    }

    /** Returns whether RDMA devices are here while all their interfaces are in another network namespace. */
    static boolean interfacesAreElsewhere(Snapshot host) {
        return host.cached(
                "interfaces elsewhere",
                () -> DeviceChecks.withoutIpoib(host).isEmpty()
                        && Nic.all(host).stream()
                                .allMatch(nic ->
                                        nic.port() == null && nic.text("driver").isEmpty())
                        && host.names("rdma").stream()
                                .flatMap(device -> RdmaPort.allOf(host, device).stream())
                                .anyMatch(port ->
                                        port.isRoce() || port.text("link_layer").equals("InfiniBand")));
    }

    static String elsewhere(Snapshot host) {
        return "this host has " + EvidenceText.list(host.names("rdma"))
                + ", whose interfaces are in another network namespace, as is usual in a container or a pod";
    }
}
