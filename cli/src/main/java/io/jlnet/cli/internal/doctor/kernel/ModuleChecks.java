package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.Finding.Severity;
import io.jlnet.internal.cause.KernelSetupCause;
import io.jlnet.internal.cause.Shell;
import io.jlnet.internal.host.checks.EvidenceText;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.internal.ops.doctor.HostDiagnosis;
import io.jlnet.lnet.Net;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says why a module of the kernel's LNet that is needed is not loaded. */
final class ModuleChecks {
    private static final String O2IB = "ko2iblnd";
    private static final Pattern MISMATCH =
            Pattern.compile("disagrees about version|no symbol version|Unknown symbol|version magic");
    private static final Pattern OF_RDMA = Pattern.compile("symbol (?:version for )?(?:_*(?:ib|rdma)_|backport_)");

    /** A file's age is read before the log, and by another clock. */
    private static final long CLOCK_SLACK_SECONDS = 60;

    private final KernelLnet kernel;
    private final String release;

    private ModuleChecks(KernelLnet kernel) {
        this.kernel = kernel;
        release = kernel.host().text("kernel");
    }

    static List<Finding> findings(KernelLnet kernel) {
        ModuleChecks checks = new ModuleChecks(kernel);
        Stream<@Nullable Finding> found = kernel.isLoaded("lnet")
                ? Stream.of(checks.driver(O2IB, Net.O2IB), checks.driver("ksocklnd", Net.TCP))
                : Stream.of(checks.core());
        return found.flatMap(Stream::ofNullable).toList();
    }

    private @Nullable Finding core() {
        Finding refused = kernel.isLoaded("libcfs") ? null : refusal("libcfs");
        refused = refused != null ? refused : refusal("lnet");
        if (refused != null) {
            return refused;
        }
        if (!isInstalled("lnet")) {
            List<String> others = kernel.host().names("lnet/installed");
            return others.isEmpty()
                    ? null
                    : KernelSetupCause.MODULE_MISMATCH.broken(
                            "Lustre's modules are not installed for the running kernel",
                            "it is " + release + ", and they are installed for " + EvidenceText.list(others),
                            rebuild() + ", or boot one of those kernels");
        }
        Finding barred = barred("lnet");
        return barred != null ? barred : driver(O2IB, Net.O2IB);
    }

    private @Nullable Finding driver(String module, Net type) {
        if (kernel.isLoaded(module)) {
            return null;
        }
        Finding refused = refusal(module);
        KernelLnet.LogLine asked = last(line -> line.text().contains("Can't load LND " + type + ","), module);
        String wanted = asked != null ? KernelLog.quote(kernel, asked) : whoWants(type);
        if (refused != null || wanted.isEmpty()) {
            return refused != null ? refused : unwanted(module);
        }
        if (module.equals(O2IB) && isInstalled("lnet") && !isInstalled(O2IB)) {
            return KernelSetupCause.BUILT_WITHOUT_O2IB.broken(
                    "this Lustre was built or packaged without o2ib",
                    wanted + "; lnet is installed for " + release + ", but ko2iblnd is not",
                    "install the Lustre modules that have ko2iblnd, or build them with ./configure --with-o2ib="
                            + headers() + " and run depmod; or use a tcp net");
        }
        Finding barred = barred(module);
        barred = barred == null && module.equals(O2IB) ? otherOfed() : barred;
        if (barred != null || asked == null) {
            return barred;
        }
        return KernelSetupCause.MODULE_NOT_LOADABLE.broken(
                "the kernel could not load " + module,
                wanted + (isInstalled(module) ? "" : "; modprobe knows no " + module + " for " + release),
                isInstalled(module)
                        ? "'modprobe -v " + module
                                + "' shows the step that fails; mend it, and repeat 'lnetctl net add'"
                        : "install Lustre's modules under " + Shell.quote("/lib/modules/" + release)
                                + " and run depmod, or insmod " + module + ".ko");
    }

    /** On a host with OFED whose LNet has no net at all, o2ib is most likely what was meant. */
    private @Nullable Finding unwanted(String module) {
        if (!module.equals(O2IB)
                || !hasOfed()
                || kernel.isLoaded("ksocklnd")
                || !kernel.isLoaded("lnet")
                || !RunningNets.of(kernel).isEmpty()) {
            return null;
        }
        if (!kernel.text("modinfo/" + O2IB + "/depends").isEmpty()) {
            return otherOfed();
        }
        return KernelSetupCause.MODULE_MISMATCH
                .broken(
                        "LNet has no driver loaded, and its ko2iblnd may be missing or not built for the loaded OFED",
                        "lnet and " + ofed() + " are loaded, and ko2iblnd is not; nothing is known of its file",
                        "modprobe ko2iblnd; if that fails, " + rebuild())
                .as(Severity.WARNING);
    }

    /** A module that is built against OFED depends on its mlx_compat. */
    private @Nullable Finding otherOfed() {
        String depends = kernel.text("modinfo/" + O2IB + "/depends");
        if (depends.isEmpty() || !hasOfed() || depends.contains("mlx_compat")) {
            return null;
        }
        return KernelSetupCause.MODULE_MISMATCH
                .broken(
                        "ko2iblnd seems to be built for the kernel's own RDMA drivers, and not for the loaded OFED",
                        ofed() + " is loaded, but ko2iblnd depends on " + depends + " and not on mlx_compat",
                        "if 'modprobe ko2iblnd' fails, " + rebuild())
                .as(Severity.WARNING);
    }

    /** Returns the kernel's refusal of a module, if it has logged one. */
    private @Nullable Finding refusal(String module) {
        Predicate<KernelLnet.LogLine> refuses = line -> line.text().startsWith(module + ": ")
                && MISMATCH.matcher(line.text()).find();
        KernelLnet.LogLine ofRdma =
                last(refuses.and(line -> OF_RDMA.matcher(line.text()).find()), module);
        KernelLnet.LogLine line = ofRdma != null ? ofRdma : last(refuses, module);
        if (line == null) {
            return null;
        }
        String evidence =
                KernelLog.quote(kernel, line) + "; the kernel is " + release + (hasOfed() ? " with " + ofed() : "");
        String built = kernel.text("modinfo/" + module + "/vermagic").split(" ", 2)[0];
        evidence += built.isEmpty() ? "" : ", and the module was built for " + built;
        if (line.text().endsWith("(err -2)") && !line.text().contains("backport_") && !isInstalled(module)) {
            return KernelSetupCause.MODULE_NOT_LOADABLE.broken(
                    module + " was loaded before the modules that it needs",
                    evidence,
                    "install it and run depmod, then modprobe " + module + "; before insmod, load "
                            + (ofRdma != null ? "rdma_cm" : "what 'modinfo -F depends' lists"));
        }
        return KernelSetupCause.MODULE_MISMATCH.broken(
                module + " was built for "
                        + (ofRdma != null
                                ? "another OFED or other RDMA drivers than those loaded"
                                : "another kernel or another Lustre"),
                evidence,
                rebuild() + "; then modprobe " + module);
    }

    /** Returns what in this host's settings keeps a module from loading. */
    private @Nullable Finding barred(String module) {
        for (Source file : KernelConfig.files(kernel)) {
            if (file.text()
                    .lines()
                    .anyMatch(line -> line.matches("\\s*install\\s+" + module + "\\s+\\S*(true|false)\\s*"))) {
                return KernelSetupCause.MODULE_NOT_LOADABLE.broken(
                        "modprobe is told not to load " + module,
                        file.name() + " has an 'install " + module + "' line that does nothing",
                        "remove that line, then modprobe " + module);
            }
        }
        String signer = "lnet/modinfo/" + module + "/signer";
        return kernel.text("signatures").equals("required")
                        && kernel.host().has(signer)
                        && kernel.host().text(signer).isEmpty()
                ? KernelSetupCause.MODULE_NOT_LOADABLE.broken(
                        "the kernel takes only signed modules, and " + module + " is not signed",
                        "lockdown or module.sig_enforce is on, as under Secure Boot, and modinfo shows no signer",
                        "sign Lustre's modules with a key that mokutil has enrolled, or turn Secure Boot off")
                : null;
    }

    /** Returns the newest such line, unless it is history: the module has since been replaced, or has worked. */
    private KernelLnet.@Nullable LogLine last(Predicate<KernelLnet.LogLine> wanted, String module) {
        KernelLnet.LogLine found = null;
        String worked = module.equals(O2IB) ? "@o2ib" : module.equals("ksocklnd") ? "@tcp" : "@";
        for (KernelLnet.LogLine line : kernel.log()) {
            boolean works = line.text().contains("Added LNI") && line.text().contains(worked);
            found = wanted.test(line) ? line : works ? null : found;
        }
        if (found == null
                || kernel.host().number("lnet/modinfo/" + module + "/age", Long.MAX_VALUE)
                        < kernel.age(found) - CLOCK_SLACK_SECONDS) {
            return null;
        }
        boolean needed = module.equals(O2IB) && !whoWants(Net.O2IB).isEmpty();
        return needed || FailedStarts.isCurrent(kernel, found) ? found : null;
    }

    private String whoWants(Net type) {
        Snapshot host = kernel.host();
        boolean forKernel = !host.has("node/pid") && !host.has(KernelDiagnosis.FOR_NODE);
        // An interface that is named without a net is judged for o2ib, unless LNet has a net on it.
        boolean asked = host.has("asked/net")
                ? HostDiagnosis.netOf(host.text("asked/net")).type() == type.type()
                : host.has("asked/if")
                        && type.isRdma()
                        && RunningNets.of(kernel).stream()
                                .noneMatch(ni -> List.of(host.text("asked/if").split(",", -1))
                                        .contains(ni.name()));
        if (forKernel && asked && kernel.isLoaded("lnet")) {
            return type + " was asked for";
        }
        KernelConfig config = KernelConfig.of(kernel);
        return config.plans.stream()
                .filter(plan -> !config.isUnused(plan))
                .flatMap(plan -> KernelConfig.interfaces(plan).stream())
                .filter(entry -> entry.net().type() == type.type())
                .map(entry -> entry.location() + " names " + entry.net())
                .findFirst()
                .orElse("");
    }

    private boolean isInstalled(String module) {
        return !kernel.text("installed/" + release + "/" + module).isEmpty();
    }

    private boolean hasOfed() {
        return kernel.isLoaded("mlx_compat");
    }

    /** OFED's drivers carry its release. */
    private String ofed() {
        String version = kernel.host().text("modules/mlx5_core");
        return ("OFED " + (version.isEmpty() ? kernel.host().text("modules/mlx_compat") : version)).strip();
    }

    private String headers() {
        return hasOfed() ? "/usr/src/ofa_kernel/default" : "yes";
    }

    private String rebuild() {
        return "install Lustre's modules for " + release + (hasOfed() ? " and " + ofed() : "")
                + ", or rebuild them on this host (dkms, or ./configure --with-o2ib=" + headers() + ")";
    }
}
