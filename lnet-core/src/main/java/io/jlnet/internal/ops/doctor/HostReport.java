package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.host.checks.Nic;
import io.jlnet.internal.host.checks.RdmaPort;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.text.Tree;
import java.util.List;
import java.util.Map;

/** The doctor's report on a host: the interfaces, then the findings. */
public final class HostReport {
    private HostReport() {}

    public static Reply of(HostDiagnosis diagnosis, List<String> warnings) {
        return of(
                Map.of(),
                diagnosis.interfaces(),
                diagnosis.findings(),
                diagnosis.net().toString(),
                warnings);
    }

    /** Puts more sections between the interfaces and the findings, which come worst first. */
    public static Reply of(
            Map<String, Object> sections,
            List<Nic> interfaces,
            List<Finding> findings,
            String subject,
            List<String> warnings) {
        Map<String, Object> result = Tree.of(
                "interfaces", interfaces.stream().map(HostReport::describe).toList());
        result.putAll(sections);
        return FindingsSummary.of(result, findings, subject, warnings);
    }

    private static Map<String, Object> describe(Nic nic) {
        Map<String, Object> tree = Tree.of("name", nic.name(), "state", nic.text("state"));
        if (!nic.addresses().isEmpty()) {
            tree.put("addresses", nic.addresses());
        }
        putNumber(tree, "mtu", nic.number("mtu", -1));
        putText(tree, "driver", nic.text("driver"));
        putNumber(tree, "numa_node", nic.number("numa_node", -1));
        RdmaPort port = nic.port();
        if (port != null) {
            tree.put("rdma", describe(nic, port));
        }
        return tree;
    }

    private static Map<String, Object> describe(Nic nic, RdmaPort port) {
        Snapshot host = port.host();
        Map<String, Object> tree = Tree.of("device", port.device());
        putNumber(tree, "port", port.number().matches("[0-9]{1,3}") ? Long.parseLong(port.number()) : -1);
        putText(tree, "driver", port.ofDevice("driver"));
        putText(tree, "firmware", port.ofDevice("firmware"));
        putText(tree, "state", port.text("state"));
        putText(tree, "physical_state", port.text("phys_state"));
        putText(tree, "rate", port.text("rate"));
        putText(tree, "link_layer", port.text("link_layer"));
        putNumber(tree, "active_mtu", host.number(port.key("active_mtu"), -1));
        if (port.text("link_layer").equals("InfiniBand")) {
            putNumber(tree, "lid", host.number(port.key("lid"), -1));
        }
        putText(tree, "gid_type", String.join(", ", port.gidTypes(nic)));
        putText(tree, "loopback", nic.text(LoopbackCheck.FACT));
        return tree;
    }

    private static void putText(Map<String, Object> tree, String key, String value) {
        if (!value.isEmpty()) {
            tree.put(key, value);
        }
    }

    private static void putNumber(Map<String, Object> tree, String key, long value) {
        if (value >= 0) {
            tree.put(key, value);
        }
    }
}
