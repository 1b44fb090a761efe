package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.host.checks.DeviceChecks;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.ops.doctor.HostDiagnosis;
import io.jlnet.lnet.Diagnosis;
import io.jlnet.lnet.Net;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs the checks of the host for the kernel's LNet: without what only jlnet needs, and with fixes in its terms. */
final class HostChecks {
    /** The kernel needs no library, device node, locked memory or privilege, and librdmacm's need of a GUID is not its. */
    private static final Pattern JLNET_ONLY = Pattern.compile(
            "(process|libraries|nodes|node|holders|asked|lnet)/.*|rdma/[^/]+/(uverbs|open|node_guid)|net/[^/]+/loopback");

    private final Snapshot host;

    HostChecks(Snapshot whole) {
        Map<String, String> facts = new HashMap<>(whole.facts());
        facts.keySet().removeIf(JLNET_ONLY.asMatchPredicate());
        host = new Snapshot(facts);
    }

    /** Judges interfaces that must work on a type of net. */
    List<Finding> of(Net net, List<String> names) {
        return diagnose(Map.of("asked/net", net.toString(), "asked/if", String.join(",", names)));
    }

    /** Judges whether any interface can work, on a host that names none. */
    List<Finding> ofAny(@Nullable Net net) {
        return diagnose(net == null ? Map.of() : Map.of("asked/net", net.toString())).stream()
                .filter(each -> net != null
                        || !each.descr().equals(DeviceChecks.noneOnHost(host).descr()))
                .toList();
    }

    private List<Finding> diagnose(Map<String, String> asked) {
        return new HostDiagnosis(host.with(asked))
                .findings().stream().map(HostChecks::inKernelTerms).toList();
    }

    private static Finding inKernelTerms(Finding found) {
        return reworded(
                found,
                found.diagnosis().evidence().replace("which jlnet does not use", "whose driver is not loaded"),
                found.diagnosis()
                        .fix()
                        .replaceFirst("use --wait SECONDS.*", "start lnet.service and the mounts after it")
                        .replaceAll(" \\(in Java, [^)]*\\)", "")
                        .replace("--tos", "ko2iblnd's option tos")
                        .replace("jlnetctl net ", "lnetctl net "));
    }

    static Finding reworded(Finding found, String evidence, String fix) {
        return new Finding(
                found.severity(),
                found.reason(),
                found.descr(),
                Diagnosis.of(found.diagnosis().cause(), evidence, fix));
    }
}
