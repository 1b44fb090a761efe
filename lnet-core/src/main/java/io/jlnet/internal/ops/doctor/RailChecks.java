package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.cause.Detour;
import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.HostCause;
import io.jlnet.internal.cause.Shell;
import io.jlnet.internal.host.checks.EvidenceText;
import io.jlnet.internal.host.checks.Nic;
import io.jlnet.internal.host.checks.RdmaPort;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.host.checks.Subnet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks one host's interfaces against each other: shared subnets, source routing and MTUs. */
final class RailChecks {
    /** The most interfaces that a node can have. */
    private static final int MAX_RAILS = 200;

    private record Rail(Nic nic, Subnet subnet) {}

    private RailChecks() {}

    /** Linux answers ARP for any of its addresses on any interface, unless it is told not to. */
    static List<Finding> sharedSubnets(List<Nic> checked, List<Nic> all) {
        List<Rail> rails = rails(all);
        return rails(checked).stream()
                .map(rail -> rails.stream()
                        .filter(other -> rail.subnet.overlaps(other.subnet))
                        .limit(MAX_RAILS)
                        .map(Rail::nic)
                        .toList())
                .distinct()
                .flatMap(sharing -> Stream.ofNullable(sharedSubnet(sharing)))
                .toList();
    }

    private static List<Rail> rails(List<Nic> nics) {
        return nics.stream()
                .filter(Nic::isUp)
                .flatMap(nic -> Stream.ofNullable(nic.subnet()).map(subnet -> new Rail(nic, subnet)))
                .toList();
    }

    private static @Nullable Finding sharedSubnet(List<Nic> rails) {
        List<String> seen = new ArrayList<>();
        List<String> settings = new ArrayList<>();
        for (Nic rail : rails) {
            Consumer<String> recommend = setting -> {
                String name = setting.substring(0, setting.indexOf('='));
                seen.add(name + " is " + effective(rail, name) + " on " + rail.name());
                // With slashes, because an interface's name may have dots.
                settings.add(
                        Shell.quote("net/ipv4/conf/" + rail.name() + "/" + name) + setting.substring(name.length()));
            };
            if (effective(rail, "arp_ignore") == 0 && effective(rail, "arp_filter") == 0) {
                recommend.accept("arp_ignore=1");
            }
            if (effective(rail, "arp_announce") == 0 || effective(rail, "arp_announce") == 1) {
                recommend.accept("arp_announce=2");
            }
            if (effective(rail, "rp_filter") == 1) {
                recommend.accept("rp_filter=2");
            }
        }
        if (rails.size() < 2 || seen.isEmpty()) {
            return null;
        }
        return HostCause.RAILS_SHARE_SUBNET
                .broken(
                        EvidenceText.list(rails.stream().map(Nic::name).toList())
                                + " share a subnet, so traffic for one may arrive on another",
                        EvidenceText.list(seen),
                        "give each a routing table of its own ('ip rule add from ADDRESS table N'), and run: sysctl -w "
                                + String.join(" ", settings))
                .as(Finding.Severity.WARNING);
    }

    /** Reports a NID whose packets the node has found to leave by another interface, or returns null. */
    static @Nullable Finding detour(Nic nic, String nid) {
        Snapshot host = nic.host();
        String key = "node/detours/" + nid;
        return host.has(key + "/via")
                ? new Detour(
                                nid.split("@", 2)[0],
                                nic.link(),
                                host.text(key + "/via"),
                                host.text(key + "/subnet"),
                                host.text(key + "/table"))
                        .toFinding()
                : null;
    }

    /** The kernel takes the larger of an interface's value and that of "all". Returns -1 if neither is known. */
    private static long effective(Nic nic, String sysctl) {
        return Math.max(nic.number(sysctl, -1), nic.host().number("sysctl/" + sysctl, -1));
    }

    /** Only a note, because rails to separate fabrics may differ. */
    static @Nullable Finding differentMtus(List<Nic> working) {
        List<Nic> rails = working.stream()
                .filter(nic -> {
                    RdmaPort port = nic.port();
                    return port != null && port.isRoce() && nic.number("mtu", 0) > 0;
                })
                .toList();
        if (rails.stream().map(nic -> nic.text("mtu")).distinct().count() < 2) {
            return null;
        }
        return HostCause.MTU_INCONSISTENT
                .broken(
                        "the RoCE interfaces differ in MTU; where one differs from its peers, small messages pass and"
                                + " bulk hangs",
                        EvidenceText.list(rails.stream()
                                .map(nic -> nic.name() + " has " + nic.text("mtu"))
                                .toList()),
                        "give all hosts and switches of a fabric one MTU: ip link set dev NAME mtu BYTES")
                .as(Finding.Severity.NOTE);
    }
}
