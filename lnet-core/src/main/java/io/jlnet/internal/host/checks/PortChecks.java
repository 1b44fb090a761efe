package io.jlnet.internal.host.checks;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.HostCause;
import io.jlnet.internal.cause.Shell;
import io.jlnet.lnet.Net;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The state and the identity of an RDMA port. */
public final class PortChecks {
    public static final String ZERO_GUID = "0000:0000:0000:0000";

    static final String VIRTUAL_LINK_FIX =
            "on the host that owns the card, let the virtual function follow the link: 'ip link set PF vf N state auto'";

    private record Sibling(RdmaPort port, String text) {}

    private PortChecks() {}

    /** Returns null unless the interface's device has a node GUID of zero. */
    public static @Nullable Finding zeroGuid(Nic nic) {
        RdmaPort port = nic.port();
        if (port == null || !port.ofDevice("node_guid").equals(ZERO_GUID)) {
            return null;
        }
        return HostCause.ZERO_NODE_GUID.broken(
                port.device() + ", the RDMA device of " + nic.name() + ", has a node GUID of zero",
                "librdmacm finds a device by that GUID, and some of its versions crash on zero",
                // mlx4 takes no node GUID from ip link.
                port.ofDevice("driver").equals("mlx4_core")
                        ? "for a virtual function, on its host: 'modprobe mlx4_ib', which gives each one a GUID; then bind its driver again"
                        : "for a virtual function, on its host: 'ip link set PF vf N node_guid GUID' on InfiniBand or 'ip link set"
                                + " PF vf N mac ADDRESS' on Ethernet, then bind its driver again; for a software device, give"
                                + " the interface a MAC address and make the device anew");
    }

    /** Returns null if the port is active, or its state unknown. */
    public static @Nullable Finding state(Nic nic, RdmaPort port) {
        String state = port.text("state");
        boolean infiniBand = port.text("link_layer").equals("InfiniBand");
        boolean noLid = infiniBand && port.host().number(port.key("lid"), -1) == 0;
        if (state.isEmpty() || (state.startsWith("ACTIVE") && !noLid)) {
            return null;
        }
        String physical = EvidenceText.orUnknown(port.text("phys_state"));
        String seen = "its state is " + state + " and its physical state " + physical;
        if (infiniBand && !state.equals("DOWN")) {
            return HostCause.NO_SUBNET_MANAGER.broken(
                    port + " (" + nic.name() + ") has a link, but no subnet manager has set it up",
                    seen + "; its LID is " + EvidenceText.orUnknown(port.text("lid")) + ", and the manager's "
                            + EvidenceText.orUnknown(port.text("sm_lid")),
                    "start a subnet manager on the switch or on one host of the fabric: systemctl start opensm");
        }
        // A physical InfiniBand port with a link is at least in INIT.
        if (infiniBand && physical.equals("LinkUp")) {
            return HostCause.PORT_DOWN.broken(
                    port + " (" + nic.name() + ") is down, though its physical link is up",
                    seen + ", as on a virtual function whose link is disabled or that the fabric has not set up",
                    VIRTUAL_LINK_FIX + "; it also needs a port GUID, and a subnet manager with virtualization on");
        }
        return HostCause.PORT_DOWN.broken(
                port + " (" + nic.name() + ") is down",
                seen + siblings(port),
                infiniBand && physical.equals("Disabled")
                        ? "ibportstate -C " + Shell.quote(port.device()) + " -P " + Shell.quote(port.number())
                                + " -D 0 " + Shell.quote(port.number()) + " enable"
                        : "check its cable and its switch port, or use the interface of a port that is active");
    }

    /** Returns null unless a RoCE port lacks a GID for the interface's address. */
    static @Nullable Finding noGid(Nic nic, RdmaPort port) {
        if (!port.isRoce() || nic.subnet() == null || !port.gidTypes(nic).isEmpty()) {
            return null;
        }
        int used = port.host().names(port.key("gids")).size();
        long size = port.host().number(port.key("gid_table"), -1);
        if (size < 0) {
            return null;
        }
        return HostCause.NO_GID.broken(
                port + " has no GID for " + nic.addressOn(Net.O2IB) + ", the address of " + nic.name(),
                used + " of its " + size + " GIDs are in use, and none is that address",
                used >= size
                        ? "the table is full: remove addresses or VLANs from this port"
                        : "remove the address and add it again; under a bridge or a macvlan, put it on the card's own"
                                + " interface or a VLAN of it");
    }

    /** Names the card's ports that do work. Each port of a newer card is a PCI function with a device of its own. */
    static String siblings(RdmaPort port) {
        List<String> active = port
                .host()
                .cached("active by card", () -> activeByCard(port.host()))
                .getOrDefault(cardOf(port), List.of())
                .stream()
                .filter(other -> !other.port.equals(port))
                .map(Sibling::text)
                .toList();
        return active.isEmpty() ? "" : "; on the same card, " + EvidenceText.list(active) + " is active";
    }

    private static Map<String, List<Sibling>> activeByCard(Snapshot host) {
        Map<String, List<Sibling>> active = new HashMap<>();
        for (Nic nic : Nic.all(host)) {
            RdmaPort port = nic.port();
            if (port != null && !nic.isLabel() && port.text("state").equals("ACTIVE")) {
                active.computeIfAbsent(cardOf(port), card -> new ArrayList<>())
                        .add(new Sibling(port, port + " (" + nic.name() + ")"));
            }
        }
        return active;
    }

    private static String cardOf(RdmaPort port) {
        String bus = port.ofDevice("bus");
        return bus.isEmpty() ? port.device() : bus.replaceFirst("\\.[0-7]$", "");
    }
}
