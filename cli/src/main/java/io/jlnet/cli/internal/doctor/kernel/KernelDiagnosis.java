package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.Finding.Severity;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.doctor.HostDiagnosis;
import io.jlnet.internal.ops.doctor.HostReport;
import io.jlnet.lnet.Net;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Decides whether a host is judged for the kernel's LNet, for a jlnet node or for both, and joins the findings. */
public final class KernelDiagnosis {
    /** The fact that a jlnet node is asked about, although none may be running. */
    public static final String FOR_NODE = "asked/node";

    private KernelDiagnosis() {}

    /** Returns whether the host is judged for the kernel's LNet alone. */
    public static boolean isKernelOnly(Snapshot host) {
        return !host.has("node/pid") && !host.has(FOR_NODE) && isInUse(new KernelLnet(host));
    }

    private static boolean isInUse(KernelLnet kernel) {
        // A container sees its host's modules, but not the LNet that they run.
        if (kernel.isInOtherNamespace()
                && !kernel.host().has("lnet/debugfs/nis")
                && !kernel.host().has("lnet/lnetctl/net")) {
            return false;
        }
        return kernel.isLoaded("lnet")
                || (kernel.isPresent()
                        && (KernelConfig.of(kernel).namesNets()
                                || !KernelConfig.of(kernel).refused.isEmpty()
                                || !ModuleChecks.findings(kernel).isEmpty()));
    }

    /** Returns the port that the kernel's driver for a type of net listens on, or would. */
    public static int port(Snapshot host, Net net) {
        KernelConfig config = KernelConfig.of(new KernelLnet(host));
        Port port = net.isRdma() ? Port.RDMA : Port.TCP;
        String number = config.effective(port.module, port.option, "");
        return number.matches("[0-9]{1,5}") ? Integer.parseInt(number) : port.usual;
    }

    /** Returns the doctor's report on any host, with or without the kernel's LNet. */
    public static Reply report(Snapshot host, List<String> warnings) {
        HostDiagnosis diagnosis = new HostDiagnosis(host);
        KernelLnet kernel = new KernelLnet(host);
        boolean alone = isKernelOnly(host);
        // Beside a node, files that name nets may be the node's own.
        if (!alone && !(kernel.isLoaded("lnet") && isInUse(kernel))) {
            return HostReport.of(diagnosis, warnings);
        }
        List<Finding> found = new ArrayList<>(alone ? List.of() : diagnosis.findings());
        // The exit status is the node's if one is asked about.
        findings(kernel, alone).forEach(each -> found.add(alone ? each : each.atMost(Severity.WARNING)));
        Set<String> said = new HashSet<>();
        return HostReport.of(
                Map.of("kernel", KernelSection.of(kernel)),
                diagnosis.interfaces(),
                found.stream()
                        .sorted(Comparator.comparing(Finding::severity))
                        .filter(each -> said.add(each.descr()))
                        .toList(),
                alone ? "kernel LNet" : diagnosis.net() + " and kernel LNet",
                warnings);
    }

    /** Causes come before their effects, since the first error gives the exit status. */
    private static List<Finding> findings(KernelLnet kernel, boolean alone) {
        List<Finding> found = new ArrayList<>(ModuleChecks.findings(kernel));
        found.addAll(WantedInterfaces.findings(kernel, alone));
        found.addAll(StateChecks.findings(kernel));
        found.addAll(ConfigChecks.findings(kernel));
        if (alone && found.stream().noneMatch(each -> each.severity() == Severity.ERROR)) {
            Stream.ofNullable(ConfigChecks.idle(kernel)).forEach(found::add);
        }
        Stream.ofNullable(KernelSection.unread(kernel)).forEach(found::add);
        return found;
    }
}
