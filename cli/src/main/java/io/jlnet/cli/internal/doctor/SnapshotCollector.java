package io.jlnet.cli.internal.doctor;

import io.jlnet.cli.internal.doctor.kernel.KernelDiagnosis;
import io.jlnet.cli.internal.doctor.kernel.KernelSurvey;
import io.jlnet.internal.driver.DeviceProbe;
import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.HostSurvey;
import io.jlnet.internal.host.RdmaListeners;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.ops.control.ControlClient;
import io.jlnet.internal.ops.control.files.ModprobeFiles;
import io.jlnet.internal.ops.control.files.NodeStart;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.doctor.HostDiagnosis;
import io.jlnet.internal.ops.doctor.NodeFacts;
import io.jlnet.lnet.Net;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Gathers a snapshot: from the host's files, the running node if there is one, and the RDMA libraries. */
record SnapshotCollector(Path socket, Request request, List<String> warnings) {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final long COUNTER_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);

    Snapshot take(Map<String, String> asked) throws IOException {
        Map<String, String> ofNode = askNode();
        HostSurvey survey = new HostSurvey();
        Map<String, String> facts = new HashMap<>(survey.take().facts());
        facts.putAll(KernelSurvey.ofHost());
        if (!ofNode.isEmpty()) {
            // This process's limits must not stand in for one that the node does not report.
            facts.keySet().removeIf(key -> key.startsWith("process/"));
        }
        Snapshot host = new Snapshot(facts).with(asked).with(ofNode);
        if (KernelDiagnosis.isKernelOnly(host)) {
            return forKernel(survey, host);
        }
        DriverSettings defaults = settingsOfNewNode();
        Map<String, String> ports = NodeFacts.ports(
                port("accept-port", defaults.acceptPort()), port("service-port", defaults.servicePort()));
        host = host.with(ofNode.isEmpty() ? ports : Map.of());
        long secondReadingAt = System.nanoTime() + COUNTER_INTERVAL_NANOS;
        Net net = new HostDiagnosis(host).net();
        host = host.with(survey.holders(
                new LinkedHashSet<>(List.of(net, Net.TCP, Net.O2IB)), (int) host.number("process/accept_port", 0)));
        if (!net.isRdma()) {
            return host;
        }
        for (DeviceProbe probe : DeviceProbe.installed()) {
            host = host.with(probe.read(host));
        }
        if (!host.names("rdma").isEmpty()) {
            host = host.with(RdmaListeners.read(host.number("process/service_port", 0)));
            LockSupport.parkNanos(secondReadingAt - System.nanoTime());
        }
        return host.with(survey.countersLater(host)).with(Loopbacks.test(socket, host));
    }

    /** Opens no RDMA device: the kernel needs no library, and librdmacm can make it load a module. */
    private static Snapshot forKernel(HostSurvey survey, Snapshot read) throws IOException {
        long secondReadingAt = System.nanoTime() + COUNTER_INTERVAL_NANOS;
        int acceptPort = KernelDiagnosis.port(read, Net.TCP);
        int servicePort = KernelDiagnosis.port(read, Net.O2IB);
        Snapshot host = read.with(NodeFacts.ports(acceptPort, servicePort))
                .with(survey.holders(List.of(Net.TCP, Net.O2IB), acceptPort));
        if (!host.names("rdma").isEmpty()) {
            host = host.with(RdmaListeners.read(servicePort));
            LockSupport.parkNanos(secondReadingAt - System.nanoTime());
        }
        return host.with(survey.countersLater(host));
    }

    private DriverSettings settingsOfNewNode() {
        try {
            return new NodeStart(new Request("doctor", Map.of()), Map.of(), ModprobeFiles.ofHost()).settings();
        } catch (IOException | IllegalArgumentException e) {
            warnings.add("the module options would keep a node from starting: " + e.getMessage());
            return DriverSettings.DEFAULTS;
        }
    }

    private int port(String option, int otherwise) {
        int port = request.number(option, otherwise);
        if (port < 1 || port > 65_535) {
            throw new IllegalArgumentException("--" + option + " must be 1 to 65535, not " + port);
        }
        return port;
    }

    /** A node that does not answer gives only a warning, since that is when the doctor is needed. */
    private Map<String, String> askNode() {
        Map<String, String> facts = new HashMap<>();
        String failure;
        try {
            Reply reply = ControlClient.call(socket, new Request("doctor facts", Map.of()), TIMEOUT);
            if (reply == null) {
                return facts;
            }
            if (reply.errors().isEmpty()) {
                reply.result().forEach((key, value) -> facts.put(key, value.toString()));
                return facts;
            }
            failure = reply.errors().get(0).descr();
        } catch (IOException e) {
            failure = Problem.of(e).descr();
        }
        warnings.add("the limits are this process's, and the node's NIDs count as another's, because " + failure);
        return facts;
    }
}
