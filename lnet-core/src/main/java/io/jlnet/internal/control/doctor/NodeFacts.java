package io.jlnet.internal.control.doctor;

import io.jlnet.internal.control.message.Reply;
import io.jlnet.internal.control.message.Request;
import io.jlnet.internal.host.HostSurvey;
import io.jlnet.internal.status.InterfaceStatus;
import io.jlnet.internal.status.ManagedNode;
import io.jlnet.lnet.Nid;
import java.util.Map;
import java.util.TreeMap;

/** {@code doctor facts}: what the doctor must learn from the node's own process, as facts of a snapshot. */
public final class NodeFacts {
    private NodeFacts() {}

    public static Reply report(ManagedNode node, Request request) {
        request.allowOnly();
        Map<String, Object> facts = new TreeMap<>(new HostSurvey().limits());
        facts.put("node/pid", Long.toString(ProcessHandle.current().pid()));
        if (node.driverSettings().listen()) {
            facts.putAll(ports(
                    node.driverSettings().acceptPort(), node.driverSettings().servicePort()));
        }
        for (InterfaceStatus status : node.interfaces()) {
            if (!status.settings().nid().equals(Nid.LO)) {
                facts.put(
                        "node/nids/" + status.settings().nid(),
                        status.settings().interfaceName());
            }
        }
        return Reply.of(facts);
    }

    /** Returns the facts of a process that listens on these ports. */
    public static Map<String, String> ports(int acceptPort, int servicePort) {
        return Map.of(
                "process/accept_port", Integer.toString(acceptPort),
                "process/service_port", Integer.toString(servicePort));
    }
}
