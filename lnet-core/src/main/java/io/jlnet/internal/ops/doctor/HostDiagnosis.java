package io.jlnet.internal.ops.doctor;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.Finding.Severity;
import io.jlnet.internal.cause.HostCause;
import io.jlnet.internal.host.checks.ConflictChecks;
import io.jlnet.internal.host.checks.DeviceChecks;
import io.jlnet.internal.host.checks.InterfaceChecks;
import io.jlnet.internal.host.checks.LibraryChecks;
import io.jlnet.internal.host.checks.LimitChecks;
import io.jlnet.internal.host.checks.Nic;
import io.jlnet.internal.host.checks.RdmaChecks;
import io.jlnet.internal.host.checks.RdmaPort;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the doctor's checks on a snapshot. A finding is an error only if it concerns an interface that was named or that
 * the node uses, or else if no interface works. The checks are for o2ib, unless tcp was asked for, or the host has no
 * RDMA and no net or interface was named.
 */
public final class HostDiagnosis {
    private final Snapshot host;
    private final List<Nic> all;
    private final List<Nic> named;
    private final Net net;
    private final boolean rdma;
    private final List<Finding> found = new ArrayList<>();

    /** @throws IllegalArgumentException if the net that was asked for is not one that jlnet drives */
    public HostDiagnosis(Snapshot host) {
        this.host = host;
        all = Nic.all(host).stream()
                .filter(nic -> !nic.isLabel() && !nic.name().equals("lo"))
                .toList();
        named = host.has("asked/if")
                ? Stream.of(host.text("asked/if").split(",", -1))
                        .map(String::strip)
                        .distinct()
                        .map(name -> new Nic(host, name))
                        .toList()
                : List.of();
        boolean tcpOnly = named.isEmpty()
                && all.stream().noneMatch(DeviceChecks::shouldHaveRdma)
                && DeviceChecks.withoutIpoib(host).isEmpty();
        net = host.has("asked/net") ? netOf(host.text("asked/net")) : tcpOnly ? Net.TCP : Net.O2IB;
        rdma = net.isRdma();
    }

    public static Net netOf(String text) {
        Net net = Net.parse(text);
        if (net.type() != Net.TCP.type() && net.type() != Net.O2IB.type()) {
            throw new IllegalArgumentException("the doctor knows tcp and o2ib nets, not " + net);
        }
        return net;
    }

    /** Returns the net that the host is checked for. */
    public Net net() {
        return net;
    }

    /** Returns the interfaces to list. */
    public List<Nic> interfaces() {
        return named.isEmpty() ? all : named.stream().filter(Nic::exists).toList();
    }

    /** Returns the findings, worst first. */
    public List<Finding> findings() {
        List<Nic> checked = checked();
        Map<Nic, List<Finding>> obstacles = new LinkedHashMap<>();
        checked.forEach(nic -> obstacles.put(nic, obstacles(nic)));
        List<Nic> working = checked.stream()
                .filter(nic -> obstacles.getOrDefault(nic, List.of()).stream()
                        .noneMatch(finding -> finding.severity() == Severity.ERROR))
                .toList();
        boolean someAddressed =
                checked.stream().anyMatch(nic -> !nic.addresses().isEmpty());
        obstacles.forEach((nic, findings) -> {
            // A host has spare ports, virtual functions and idle bridges, which nobody expects to work.
            boolean spare = someAddressed && nic.addresses().isEmpty();
            if (isAskedFor(nic) || (working.isEmpty() && !spare)) {
                findings.forEach(this::add);
            } else if (rdma || nic.isUp()) {
                findings.forEach(finding -> add(finding.atMost(spare ? Severity.NOTE : Severity.WARNING)));
            }
        });
        if (rdma) {
            checkRdma(checked, working);
        } else if (!host.has("asked/net")) {
            add(DeviceChecks.noneOnHost(host).as(Severity.NOTE));
        }
        if (!host.has("asked/if") && !host.has("asked/net") && nodeNids(Net.O2IB) == 0 && nodeNids(Net.TCP) > 0) {
            // The running node uses only tcp, so the findings so far are at most warnings.
            found.replaceAll(finding -> finding.atMost(Severity.WARNING));
        }
        if (!rdma && checked.isEmpty() && nodeNids(Net.TCP) == 0) {
            add(InterfaceChecks.noneOnHost());
        }
        checkNodesInterfaces();
        if (host.has("node/fault_rules")) {
            add(FaultRuleCheck.active(host.text("node/fault_rules")));
        }
        add(LimitChecks.lowPort(host, net));
        RailChecks.sharedSubnets(checked, all).forEach(this::add);
        return distinctWorstFirst();
    }

    private List<Nic> checked() {
        if (!named.isEmpty()) {
            return named;
        }
        List<Nic> relevant = all.stream()
                .filter(nic -> rdma
                        ? DeviceChecks.shouldHaveRdma(nic) && !needsNoAddress(nic)
                        : !nic.addresses().isEmpty())
                .toList();
        return relevant.isEmpty() && !rdma ? all : relevant;
    }

    private boolean isAskedFor(Nic nic) {
        return !named.isEmpty() || nic.isUsedByNode(net);
    }

    /** A member of a bond, or the parent of a VLAN or of a partition, needs no address. */
    private boolean needsNoAddress(Nic nic) {
        Set<RdmaPort> addressed = host.cached(
                "addressed ports",
                () -> all.stream()
                        .filter(other -> !other.addresses().isEmpty())
                        .flatMap(other -> Stream.ofNullable(other.port()))
                        .collect(Collectors.toSet()));
        return nic.isUp() && nic.addresses().isEmpty() && (nic.isLowerDevice() || addressed.contains(nic.port()));
    }

    private long nodeNids(Net ofType) {
        return host.names("node/nids").stream()
                .filter(nid -> Nid.parse(nid).net().type() == ofType.type())
                .count();
    }

    private List<Finding> obstacles(Nic nic) {
        Finding basic = InterfaceChecks.obstacle(nic, net);
        List<Finding> obstacles = new ArrayList<>();
        if (basic != null) {
            obstacles.add(basic);
        }
        // The members of a RoCE bond share one device, which sysfs shows under only one of them.
        if (rdma && nic.exists() && !nic.isLowerDevice()) {
            // Without a link the port is down too, and may have no GID.
            RdmaChecks.obstacles(nic).stream()
                    .filter(each -> nic.isUp() || each.reason() != Reason.INTERFACE_DOWN)
                    .filter(each -> nic.isUp() || !each.diagnosis().cause().equals(HostCause.NO_GID.code()))
                    .forEach(obstacles::add);
            Stream.ofNullable(LoopbackCheck.failure(nic)).forEach(obstacles::add);
        }
        Finding conflict = basic == null ? ConflictChecks.conflict(nic, net) : null;
        if (conflict != null) {
            obstacles.add(conflict);
        }
        return obstacles;
    }

    /** Whatever net the host is checked for, an interface of the node must be there, with the address of its NID. */
    private void checkNodesInterfaces() {
        for (String text : host.names("node/nids")) {
            Nic nic = new Nic(host, host.text("node/nids/" + text));
            if (nic.name().equals("lo") || (!named.isEmpty() && !named.contains(nic))) {
                continue;
            }
            Nid nid = Nid.parse(text);
            Finding basic = InterfaceChecks.obstacle(nic, nid.net());
            String address = (nid.isPlain() ? text : nid.withoutPort().toString()).split("@", 2)[0] + "/";
            if (basic != null) {
                add(basic);
            } else if (nic.addresses().stream().noneMatch(each -> each.startsWith(address))) {
                add(InterfaceChecks.foreignAddress(host, nid, nic.name()));
            } else if (nid.net().isRdma()) {
                RdmaChecks.obstacles(nic).forEach(this::add);
            } else {
                add(RailChecks.detour(nic, text));
            }
        }
    }

    private void checkRdma(List<Nic> checked, List<Nic> working) {
        add(LibraryChecks.loading(host));
        if (named.isEmpty()) {
            List<Finding> unreachable = DeviceChecks.withoutIpoib(host);
            unreachable.forEach(each -> add(working.isEmpty() ? each : each.as(Severity.NOTE)));
            if (checked.isEmpty() && unreachable.isEmpty()) {
                add(DeviceChecks.noneOnHost(host));
            }
        }
        List<Nic> withDevice =
                checked.stream().filter(nic -> nic.port() != null).toList();
        if (!withDevice.isEmpty()) {

            add(LimitChecks.lockedMemory(host, (int) Math.max(1, Math.max(nodeNids(Net.O2IB), named.size()))));
        }
        withDevice.stream()
                .filter(Nic::isUp)
                .forEach(nic ->
                        RoceChecks.warnings(nic, requireNonNull(nic.port())).forEach(this::add));
        add(RailChecks.differentMtus(working.stream().filter(this::isAskedFor).toList()));
    }

    private void add(@Nullable Finding finding) {
        if (finding != null) {
            found.add(finding);
        }
    }

    private List<Finding> distinctWorstFirst() {
        Set<Finding> seen = new HashSet<>();
        return found.stream()
                .sorted(Comparator.comparing(Finding::severity))
                .filter(finding -> seen.add(finding.as(Severity.ERROR)))
                .toList();
    }
}
