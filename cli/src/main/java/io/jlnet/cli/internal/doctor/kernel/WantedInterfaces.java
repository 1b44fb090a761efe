package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.Finding.Severity;
import io.jlnet.internal.cause.HostCause;
import io.jlnet.internal.cause.KernelSetupCause;
import io.jlnet.internal.cause.Shell;
import io.jlnet.internal.host.checks.EvidenceText;
import io.jlnet.internal.host.checks.InterfaceChecks;
import io.jlnet.internal.host.checks.Nic;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.doctor.HostDiagnosis;
import io.jlnet.lnet.Net;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges the interfaces that the kernel runs, is configured for, has failed to add, or is asked about. */
final class WantedInterfaces {
    /**
     * @param why says who wants it
     * @param then what to do once the interface is sound, if anything
     */
    private record Wanted(Net net, String name, Severity worst, String why, String then) {}

    private final KernelLnet kernel;
    private final Snapshot host;
    private final KernelConfig config;
    private final HostChecks checks;
    private final Map<String, Wanted> wanted = new LinkedHashMap<>();
    private final List<Finding> found = new ArrayList<>();

    private WantedInterfaces(KernelLnet kernel) {
        this.kernel = kernel;
        host = kernel.host();
        config = KernelConfig.of(kernel);
        checks = new HostChecks(host);
    }

    /** @param alone whether no jlnet node is asked about, so that {@code --if} and {@code --net} are for the kernel */
    static List<Finding> findings(KernelLnet kernel, boolean alone) {
        return new WantedInterfaces(kernel).run(alone);
    }

    private List<Finding> run(boolean alone) {
        Net askedNet = alone && host.has("asked/net") ? HostDiagnosis.netOf(host.text("asked/net")) : null;
        boolean named = alone && host.has("asked/if");
        if (named) {
            Stream.of(host.text("asked/if").split(",", -1))
                    .limit(200)
                    .forEach(name -> wantAsked(askedNet, name.strip()));
        } else {
            RunningNets.of(kernel).forEach(this::wantRunning);
            config.plans.forEach(this::wantPlanned);
            List<FailedStarts.Failure> failures = FailedStarts.of(kernel);
            failures.forEach(this::wantFailed);
            failures.forEach(this::explainUnnamed);
        }
        judge(Net.O2IB);
        judge(Net.TCP);
        boolean covered = wanted.values().stream()
                .anyMatch(each -> askedNet == null || each.net().type() == askedNet.type());
        if (alone && !covered && (askedNet != null || RunningNets.of(kernel).isEmpty())) {
            // The kernel may be running well on something that could not be read.
            Severity worst = askedNet != null || RunningNets.areKnown(kernel) ? Severity.ERROR : Severity.WARNING;
            checks.ofAny(askedNet).forEach(each -> found.add(each.atMost(worst)));
        }
        return found;
    }

    private void want(Net net, String name, Severity worst, String why, String then) {
        Wanted next = new Wanted(net, name, worst, why, then);
        wanted.merge(
                net.type() + " " + name, next, (first, later) -> first.worst().compareTo(worst) <= 0 ? first : later);
    }

    private void wantAsked(@Nullable Net asked, String name) {
        List<Net> known = Stream.concat(
                        RunningNets.of(kernel).stream()
                                .filter(ni -> ni.name().equals(name))
                                .map(RunningNets.Ni::net),
                        config.plans.stream()
                                .flatMap(plan -> KernelConfig.interfaces(plan).stream())
                                .filter(entry -> config.interfaceOf(entry).equals(name))
                                .map(Config.Interface::net))
                .toList();
        for (Net net : asked != null ? List.of(asked) : known.isEmpty() ? List.of(Net.O2IB) : known) {
            boolean runs = RunningNets.of(kernel).stream()
                    .anyMatch(ni -> ni.name().equals(name) && ni.net().equals(net));
            want(net, name, Severity.ERROR, "", runs ? "" : "then " + netAdd(net.toString(), name));
        }
    }

    private void wantRunning(RunningNets.Ni ni) {
        Nic nic = new Nic(host, ni.name());
        boolean ip = ni.net().type() == Net.TCP.type() || ni.net().type() == Net.O2IB.type();
        if (!ip || (!nic.exists() && kernel.isInOtherNamespace())) {
            return;
        }
        // The finding that it is down names these causes itself.
        if (ni.status().equals("down")
                && (!nic.isUp() || RunningNets.holderOf(host, ni.address()).isEmpty())) {
            return;
        }
        if (!ni.name().isEmpty()) {
            want(ni.net(), ni.name(), Severity.ERROR, "the kernel has " + ni.nid() + " on it", "");
        }
        // An IPv6 address has several spellings.
        if (!ni.address().contains(":")
                && RunningNets.holderOf(host, ni.address()).isEmpty()
                && (ni.name().isEmpty() || (nic.isUp() && !nic.addresses().isEmpty()))) {
            String name = ni.name().isEmpty() ? "NAME" : ni.name();
            found.add(HostCause.NO_ADDRESS.broken(
                    "the address of the kernel's " + ni.nid() + " is no longer on this host",
                    "LNet keeps the address that an interface had when it was added"
                            + (nic.exists() ? ", and " + name + " now has " + EvidenceText.list(nic.addresses()) : ""),
                    "give the address back, or take the new one: lnetctl net del --net " + ni.net() + " --if "
                            + Shell.quote(name) + " && " + netAdd(ni.net().toString(), name)));
        }
    }

    private void wantPlanned(KernelConfig.Plan plan) {
        Severity worst = config.isUnused(plan) ? Severity.WARNING : Severity.ERROR;
        for (Config.Interface entry : KernelConfig.interfaces(plan)) {
            String name = config.interfaceOf(entry);
            if (!name.isEmpty() && !config.isRunning(entry)) {
                want(
                        entry.net(),
                        name,
                        worst,
                        entry.location() + " names it for " + entry.net(),
                        new Nic(host, name).exists()
                                ? "then " + netAdd(entry.net().toString(), name)
                                : "the name to correct is in " + plan.name());
            }
        }
    }

    private void wantFailed(FailedStarts.Failure failure) {
        if (failure.kind() == FailedStarts.Kind.NAMED_INTERFACE) {
            want(
                    failure.type(),
                    failure.name(),
                    Severity.ERROR,
                    KernelLog.quote(kernel, failure.line()),
                    "then repeat 'lnetctl net add'");
        }
    }

    /** A failure without a name is reported unless a wanted interface accounts for it. */
    private void explainUnnamed(FailedStarts.Failure failure) {
        if (failure.kind() == FailedStarts.Kind.NAMED_INTERFACE) {
            return;
        }
        Net type = failure.type();
        String logged = KernelLog.quote(kernel, failure.line());
        if (failure.kind() == FailedStarts.Kind.OTHER) {
            found.add(KernelSetupCause.NET_NOT_STARTED.broken(
                    "the kernel's " + type + " driver failed to start an interface",
                    logged,
                    "mend what that line names, or take the driver's options in /etc/modprobe.d back to their defaults"
                            + " and reload it; then repeat 'lnetctl net add'"));
        } else if (wanted.values().stream()
                .noneMatch(
                        each -> each.net().type() == type.type() && !each.then().isEmpty())) {
            List<String> usable = Nic.all(host).stream()
                    .filter(nic -> !nic.name().equals("lo") && InterfaceChecks.obstacle(nic, type) == null)
                    .filter(nic -> !type.isRdma() || nic.port() != null)
                    .map(Nic::name)
                    .toList();
            found.add(HostCause.NO_SUCH_INTERFACE.broken(
                    "the interface that was named for " + type + " is missing, down or without an address",
                    logged + "; the log does not name it; " + (usable.isEmpty() ? "none" : EvidenceText.list(usable))
                            + " can carry " + type,
                    usable.isEmpty()
                            ? "set the interface up and give it an address, then repeat 'lnetctl net add'"
                            : "set it up with an address, or name one that has both: "
                                    + netAdd(type.toString(), usable.get(0))));
        }
    }

    private void judge(Net type) {
        List<Wanted> all = wanted.values().stream()
                .filter(each -> each.net().type() == type.type())
                .toList();
        Set<String> said = new HashSet<>();
        for (Wanted each : all) {
            for (Finding finding : checks.of(type, List.of(each.name()))) {
                if (finding.severity() == Severity.ERROR && said.add(finding.descr())) {
                    found.add(HostChecks.reworded(
                                    finding,
                                    joined(each.why(), finding.diagnosis().evidence()),
                                    joined(finding.diagnosis().fix(), each.then()))
                            .atMost(each.worst()));
                }
            }
        }
        if (!all.isEmpty()) {
            // Some warnings compare the interfaces with each other.
            checks.of(type, all.stream().map(Wanted::name).toList()).stream()
                    .filter(finding -> finding.severity() != Severity.ERROR)
                    .forEach(found::add);
        }
    }

    private static String joined(String first, String second) {
        return first.isEmpty() || second.isEmpty() ? first + second : first + "; " + second;
    }

    static String netAdd(String net, String name) {
        return "lnetctl net add --net " + net + " --if " + Shell.quote(name);
    }
}
