package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.doctor.HostDiagnosis;
import io.jlnet.internal.ops.doctor.HostReport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Joins the findings about the kernel's LNet with those about the host. */
public final class KernelDiagnosis {
    private KernelDiagnosis() {}

    /** Returns the doctor's report on any host, with or without the kernel's LNet. */
    public static Reply report(Snapshot host, List<String> warnings) {
        HostDiagnosis diagnosis = new HostDiagnosis(host);
        List<Finding> found = new ArrayList<>(diagnosis.findings());
        found.addAll(StateChecks.findings(new KernelLnet(host)));
        found.sort(Comparator.comparing(Finding::severity));
        return HostReport.of(
                java.util.Map.of(),
                diagnosis.interfaces(),
                found,
                diagnosis.net().toString(),
                warnings);
    }
}
