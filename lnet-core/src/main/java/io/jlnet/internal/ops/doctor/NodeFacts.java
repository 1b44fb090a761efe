package io.jlnet.internal.ops.doctor;

import io.jlnet.internal.cause.Detour;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.HostSurvey;
import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.protocol.status.FaultStatus;
import io.jlnet.internal.protocol.status.InterfaceStatus;
import io.jlnet.lnet.Nid;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** {@code doctor facts}: what the doctor must learn from the node's own process, as facts of a snapshot. */
public final class NodeFacts {
    private static final int MAX_RULES_LISTED = 4;

    private NodeFacts() {}

    public static Reply report(ManagedNode node, Request request) {
        request.allowOnly();
        Map<String, Object> facts = new TreeMap<>(new HostSurvey().limits());
        facts.put("node/pid", Long.toString(ProcessHandle.current().pid()));
        DriverSettings drivers = node.driverSettings();
        if (drivers.listen()) {
            facts.putAll(
                    drivers.port() > 0
                            ? ports(drivers.port(), drivers.port())
                            : ports(drivers.acceptPort(), drivers.servicePort()));
        }
        for (InterfaceStatus status : node.interfaces()) {
            if (!status.settings().nid().equals(Nid.LO)) {
                facts.put(
                        "node/nids/" + status.settings().nid(),
                        status.settings().interfaceName());
            }
            Detour detour = node.rails().detourOf(status.settings().nid());
            if (detour != null) {
                String key = "node/detours/" + status.settings().nid();
                facts.put(key + "/via", detour.outgoingLink());
                facts.put(key + "/subnet", detour.subnet());
                facts.put(key + "/table", detour.table());
            }
        }
        List<FaultStatus> faults = node.inspect(Admin::faults);
        if (!faults.isEmpty()) {
            facts.put("node/fault_rules", describe(faults));
        }
        return Reply.of(facts);
    }

    static String describe(List<FaultStatus> faults) {
        String first = faults.stream()
                .limit(MAX_RULES_LISTED)
                .map(each -> (each.rule().drops() ? "drop" : "delay") + " from "
                        + each.rule().source() + " to " + each.rule().destination() + ", "
                        + each.hit().messages() + " hit")
                .collect(Collectors.joining("; "));
        return faults.size() > MAX_RULES_LISTED
                ? first + "; and " + (faults.size() - MAX_RULES_LISTED) + " more"
                : first;
    }

    /** Returns the facts of a process that listens on these ports. */
    public static Map<String, String> ports(int acceptPort, int servicePort) {
        return Map.of(
                "process/accept_port", Integer.toString(acceptPort),
                "process/service_port", Integer.toString(servicePort));
    }
}
