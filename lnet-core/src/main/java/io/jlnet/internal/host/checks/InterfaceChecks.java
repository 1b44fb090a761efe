package io.jlnet.internal.host.checks;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.HostCause;
import io.jlnet.internal.cause.Shell;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Whether an interface is there, up and addressed. */
public final class InterfaceChecks {
    private InterfaceChecks() {}

    /** Returns why an interface cannot join a net, leaving RDMA aside, or null. */
    public static @Nullable Finding obstacle(Nic nic, Net net) {
        if (!nic.exists()) {
            Finding device = DeviceNames.deviceForInterface(nic);
            if (device != null) {
                return device;
            }
            if ((net.isRdma() || nic.name().startsWith("ib")) && DeviceNames.interfacesAreElsewhere(nic.host())) {
                return HostCause.NO_SUCH_INTERFACE.broken(
                        "there is no interface '" + nic.name() + "'",
                        DeviceNames.elsewhere(nic.host()) + "; this one has " + candidates(nic.host()),
                        DeviceNames.OTHER_NAMESPACE_FIX);
            }
            return HostCause.NO_SUCH_INTERFACE.broken(
                    "there is no interface '" + nic.name() + "'",
                    "this host has " + candidates(nic.host()),
                    (DeviceChecks.withoutIpoib(nic.host()).isEmpty()
                                    ? ""
                                    : "InfiniBand ports have no interfaces until 'modprobe ib_ipoib'; otherwise ")
                            + "name one of those; for one that comes up late at boot, use --wait SECONDS"
                            + " (in Java, NetConfig.withWaitTime)");
        }
        if (!nic.isUp()) {
            return down(nic);
        }
        if (nic.addressOn(net).isEmpty()) {
            String lack = net.type() == Net.TCP.type()
                    ? "nor an IPv6 address that is not link-local"
                    : "and " + net + " takes IPv4 addresses only";
            return HostCause.NO_ADDRESS.broken(
                    "interface " + nic.name() + " has no IPv4 address, " + lack,
                    "it is set up; this host has " + candidates(nic.host()),
                    nic.isLowerDevice()
                            ? "use " + nic.text("upper") + ", which is on top of it"
                            : "ip address add ADDRESS/LENGTH dev " + Shell.quote(nic.link()));
        }
        return null;
    }

    public static Finding noneOnHost() {
        return HostCause.NO_SUCH_INTERFACE.broken(
                "there is no interface that leads to another host",
                "this network namespace shows none but lo",
                "load the card's driver, or give the container a network");
    }

    private static Finding down(Nic nic) {
        if (nic.text("state").equals("down")) {
            return HostCause.INTERFACE_DOWN.broken(
                    "interface " + nic.name() + " is down",
                    "it is set down, so its cable and its other end cannot be judged",
                    "ip link set dev " + Shell.quote(nic.link()) + " up");
        }
        RdmaPort port = nic.port();
        // IPoIB has no carrier until its port is active, whereas a RoCE port only follows its interface.
        Finding below =
                port != null && port.text("link_layer").equals("InfiniBand") ? PortChecks.state(nic, port) : null;
        if (below != null) {
            return below;
        }
        String descr = "interface " + nic.name() + " has no carrier";
        if (port != null
                && port.text("link_layer").equals("InfiniBand")
                && port.text("state").equals("ACTIVE")) {
            return HostCause.NO_CARRIER.broken(
                    descr,
                    port + " is active, so IPoIB has not joined its partition's broadcast group",
                    "check that the subnet manager has this port in the partition, with IPoIB at an MTU and a rate"
                            + " that the port can do");
        }
        if (!nic.text("physical_function").isEmpty()) {
            return HostCause.NO_CARRIER.broken(
                    descr,
                    "it is set up, and is a virtual function of " + nic.text("physical_function"),
                    PortChecks.VIRTUAL_LINK_FIX + "; then check the physical function's own link");
        }
        return HostCause.NO_CARRIER.broken(
                descr,
                "it is set up, but sees no link" + (port == null ? "" : PortChecks.siblings(port)),
                "check its cable or its other end");
    }

    /** Reports a NID whose address is not on the named interface, or not on this host. */
    public static Finding foreignAddress(Snapshot host, Nid nid, @Nullable String interfaceName) {
        return HostCause.NO_ADDRESS.broken(
                "the address of " + nid + " is not on "
                        + (interfaceName == null ? "this host" : "interface " + interfaceName),
                "this host has " + candidates(host),
                "use one of those addresses, or add this one with 'ip address add'");
    }

    private static String candidates(Snapshot host) {
        return host.cached(
                "candidates",
                () -> EvidenceText.list(Nic.all(host).stream()
                        .sorted(Comparator.comparing(
                                nic -> !nic.isUp() || nic.addresses().isEmpty()))
                        .map(Nic::describe)
                        .toList()));
    }
}
