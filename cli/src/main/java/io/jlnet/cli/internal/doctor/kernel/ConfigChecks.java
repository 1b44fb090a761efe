package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.cause.Finding;
import io.jlnet.internal.cause.Finding.Severity;
import io.jlnet.internal.cause.HostCause;
import io.jlnet.internal.cause.KernelSetupCause;
import io.jlnet.internal.host.checks.EvidenceText;
import io.jlnet.internal.host.checks.InterfaceChecks;
import io.jlnet.internal.host.checks.Nic;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.Tunable;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.internal.protocol.policy.Setting;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares the files that configure the kernel's LNet with what it is running. */
final class ConfigChecks {
    private static final Pattern UNKNOWN_OPTION = Pattern.compile("(\\w+): unknown parameter '([\\w-]+)' ignored");
    private static final String RELOAD = "unmount Lustre, run lustre_rmmod and start it again";

    private final KernelLnet kernel;
    private final KernelConfig config;
    private final List<RunningNets.Ni> running;
    private final List<Finding> found = new ArrayList<>();

    private ConfigChecks(KernelLnet kernel) {
        this.kernel = kernel;
        config = KernelConfig.of(kernel);
        running = RunningNets.of(kernel);
    }

    static List<Finding> findings(KernelLnet kernel) {
        ConfigChecks checks = new ConfigChecks(kernel);
        checks.refused();
        checks.options();
        checks.config.plans.forEach(checks::rules);
        if (RunningNets.areKnown(kernel) && !checks.running.isEmpty()) {
            checks.config.plans.forEach(checks::compare);
            checks.unplanned();
        }
        return checks.found;
    }

    /** Reports an LNet that has no net, for when nothing else explains that. */
    static @Nullable Finding idle(KernelLnet kernel) {
        if (!RunningNets.areKnown(kernel) || !RunningNets.of(kernel).isEmpty()) {
            return null;
        }
        KernelConfig config = KernelConfig.of(kernel);
        boolean configured = kernel.isLoaded("lnet") && !RunningNets.isUnconfigured(kernel);
        String before = kernel.isLoaded("lnet") ? "" : "modprobe lnet && ";
        KernelConfig.Plan plan = config.namesNets() ? config.plans.get(0) : null;
        if (plan == null && !config.unparsed.isEmpty()) {
            return KernelSetupCause.NET_NOT_STARTED
                    .broken(
                            "the kernel's LNet has no net",
                            "it is " + KernelSection.state(kernel) + "; " + EvidenceText.list(config.unparsed),
                            "check that line, then " + RELOAD)
                    .as(Severity.WARNING);
        }
        String start = plan == null ? "lnetctl net add --net NET --if NAME" : plan.start();
        if (start.endsWith("--all")) {
            before += configured ? "lnetctl lnet unconfigure && " : "";
        } else {
            before += configured ? "" : "lnetctl lnet configure && ";
        }
        return KernelSetupCause.NET_NOT_STARTED
                .broken(
                        "the kernel's LNet has no net",
                        "it is " + KernelSection.state(kernel) + "; "
                                + (plan == null ? "no file names a net" : plan.name() + " names its nets"),
                        before + start)
                .as(Severity.WARNING);
    }

    private void refused() {
        differs(
                running.isEmpty() && RunningNets.areKnown(kernel) ? Severity.ERROR : Severity.WARNING,
                "the kernel's LNet cannot read its configuration",
                config.refused,
                "correct that line, then " + RELOAD);
    }

    private void rules(KernelConfig.Plan plan) {
        if (plan.config().unmatched != null) {
            found.add(HostCause.NO_ADDRESS
                    .broken(
                            "no ip2nets rule matches an address of this host",
                            "the rules are at " + plan.config().unmatched + ", and the interfaces that are set up have "
                                    + EvidenceText.list(new SnapshotHost(kernel.host())
                                            .addresses(Net.TCP).stream()
                                                    .map(each -> each.nid()
                                                            .toString()
                                                            .split("@", 2)[0])
                                                    .toList()),
                            "give the interface its address before LNet starts, or add a rule for this host")
                    .as(running.isEmpty() && RunningNets.areKnown(kernel) ? Severity.ERROR : Severity.WARNING));
        }
    }

    private void options() {
        List<String> changed = new ArrayList<>();
        config.options.forEach((module, options) -> options.forEach((name, filed) -> {
            String loaded = kernel.parameter(module, name);
            // An empty parameter has no fact. Lustre's packages give Omni-Path hosts other values.
            boolean known = !loaded.isEmpty()
                    || (module.equals("lnet")
                            && name.matches("networks|ip2nets|routes|forwarding")
                            && !kernel.parameter("lnet", "accept_port").isEmpty());
            Value omniPath = module.equals("ko2iblnd") ? config.option("ko2iblnd_opa", name) : null;
            if (known && !same(filed.text(), loaded) && (omniPath == null || !same(omniPath.text(), loaded))) {
                changed.add(filed.location() + " gives " + module + " " + name + "=" + filed.text()
                        + ", and the module has " + (loaded.isEmpty() ? "none" : loaded));
            }
        }));
        differs(
                Severity.WARNING,
                "the loaded modules have other options than modprobe.d gives",
                changed,
                "a module reads its options only as it loads: " + RELOAD + ", or correct the file");
        List<String> unknown = new ArrayList<>();
        for (KernelLnet.LogLine line : kernel.log()) {
            Matcher ignored = UNKNOWN_OPTION.matcher(line.text());
            Value filed = ignored.matches()
                    ? config.option(ignored.group(1), ignored.group(2).replace('-', '_'))
                    : null;
            if (filed != null && kernel.parameter(ignored.group(1), filed.key()).isEmpty()) {
                unknown.add(filed.location() + " gives " + ignored.group(1) + " " + filed.key());
            }
        }
        differs(
                Severity.WARNING,
                "the kernel has ignored options that its modules do not have",
                unknown,
                "correct or remove them ('modinfo -p MODULE' lists the options), then " + RELOAD);
    }

    private static boolean same(String filed, String loaded) {
        return plain(filed).equals(plain(loaded));
    }

    private static String plain(String value) {
        String word = value.replaceAll("[\\s\"']", "");
        if (word.matches("0x\\p{XDigit}{1,8}|0[0-7]{1,10}")) {
            return Long.decode(word).toString();
        }
        return word.matches("(?i)y|yes|on|true") ? "1" : word.matches("(?i)n|no|off|false") ? "0" : word;
    }

    private void compare(KernelConfig.Plan plan) {
        List<String> seen = new ArrayList<>();
        Set<String> commands = new LinkedHashSet<>();
        boolean restart = false;
        for (Config.Interface entry : plan.config().interfaces) {
            String name = config.interfaceOf(entry);
            // An interface that cannot work has a finding of its own.
            if (!config.isRunning(entry)
                    && (name.isEmpty()
                            || InterfaceChecks.obstacle(new Nic(kernel.host(), name), entry.net()) == null)) {
                seen.add(entry.net() + (name.isEmpty() ? "" : " on " + name) + " is not running");
                commands.add(WantedInterfaces.netAdd(entry.net().toString(), name.isEmpty() ? "NAME" : name));
            }
            Value credits = entry.tuning().get(Tunable.PEER_CREDITS);
            for (RunningNets.Ni ni : running) {
                if (credits != null
                        // ko2iblnd can raise a lower value to 8.
                        && credits.number()
                                >= (ni.net().isRdma() && ni.peerCredits().equals("8") ? 8 : 1)
                        && config.fits(entry, ni)
                        && !ni.peerCredits().isEmpty()
                        && !same(credits.text(), ni.peerCredits())) {
                    seen.add(ni.nid() + " has peer_credits " + ni.peerCredits() + ", not " + credits.text());
                    // Deleting only this net would lose it: an import stops at the first net that is running.
                    restart = true;
                }
            }
        }
        routes(plan, seen, commands);
        settings(plan, seen, commands);
        differs(
                config.isUnused(plan) ? Severity.NOTE : Severity.WARNING,
                "the kernel's LNet does not run what " + plan.name() + " says",
                seen,
                restart
                        ? "correct the file, or unmount Lustre and run: lustre_rmmod && modprobe lnet && "
                                + (plan.start().endsWith("--all") ? "" : "lnetctl lnet configure && ") + plan.start()
                        : "correct the file, or run: "
                                + commands.stream().limit(8).collect(Collectors.joining("; ")));
        unusableRoutes(plan);
    }

    /** One file often serves all of a site's nets, so a route for others is wrong only if none is for this host. */
    private void unusableRoutes(KernelConfig.Plan plan) {
        Set<Net> local = running.stream().map(RunningNets.Ni::net).collect(Collectors.toSet());
        KernelConfig.interfaces(plan).forEach(entry -> local.add(entry.net()));
        List<String> unusable = new ArrayList<>();
        for (Config.RouteEntry entry : plan.config().routes) {
            Route route = entry.route();
            if (route != null && local.contains(route.gateway().net())) {
                return;
            }
            if (route != null && !local.contains(entry.net())) {
                unusable.add(entry.location() + " routes " + entry.net() + " through " + route.gateway());
            }
        }
        differs(
                config.isUnused(plan) ? Severity.NOTE : Severity.WARNING,
                "no gateway in " + plan.name() + " is on a net of this host, so LNet has left its routes out",
                unusable,
                "name each gateway by its NID on "
                        + local.stream().map(Net::toString).sorted().collect(Collectors.joining(" or "))
                        + ", there and in: lnetctl route add --net NET --gateway NID");
    }

    private void routes(KernelConfig.Plan plan, List<String> seen, Set<String> commands) {
        if (kernel.table("routes").isEmpty() || kernel.host().has("lnet/cut/debugfs/routes")) {
            return;
        }
        Set<Net> local = running.stream().map(RunningNets.Ni::net).collect(Collectors.toSet());
        Map<String, Set<String>> gateways = new HashMap<>();
        kernel.table("routes").stream()
                .filter(row -> row.size() > 4)
                .forEach(row -> gateways.computeIfAbsent(row.get(0), net -> new HashSet<>())
                        .add(row.get(4)));
        Map<Net, List<Nid>> planned = new LinkedHashMap<>();
        for (Config.RouteEntry entry : plan.config().routes) {
            Route route = entry.route();
            if (route != null
                    && !local.contains(entry.net())
                    && local.contains(route.gateway().net())) {
                planned.computeIfAbsent(entry.net(), net -> new ArrayList<>()).add(route.gateway());
            }
        }
        planned.forEach((net, wanted) -> {
            // The table may show a Multi-Rail gateway by another of its NIDs, so only a lower count tells.
            Set<String> has = gateways.getOrDefault(net.toString(), Set.of());
            for (Nid gateway : has.size() < wanted.size() ? wanted : List.<Nid>of()) {
                if (!has.contains(gateway.toString())) {
                    seen.add("there is no route to " + net + " through " + gateway);
                    commands.add("lnetctl route add --net " + net + " --gateway " + gateway);
                }
            }
        });
    }

    private void settings(KernelConfig.Plan plan, List<String> seen, Set<String> commands) {
        plan.config().settings.forEach((setting, value) -> {
            Matcher shown =
                    Pattern.compile("(?m)^\\s+" + setting.key() + ": (\\d+)$").matcher(kernel.text("lnetctl/global"));
            String routing = kernel.text("debugfs/routes");
            String has = shown.find() ? shown.group(1) : "";
            if (setting == Setting.ROUTING && routing.startsWith("Routing ")) {
                has = new RunningState(kernel).isRouter() ? "1" : "0";
            }
            if (!has.isEmpty() && !has.equals(value.toString())) {
                seen.add(setting.key() + " is " + has + ", not " + value);
                commands.add("lnetctl set " + setting.key() + " " + value);
            }
        });
    }

    /** A site that names no net in a file configures LNet by a script. */
    private void unplanned() {
        List<String> extra = running.stream()
                .filter(ni -> config.plans.stream()
                        .flatMap(plan -> plan.config().interfaces.stream())
                        .noneMatch(entry -> config.fits(entry, ni)))
                .map(ni -> ni.nid() + (ni.name().isEmpty() ? "" : " on " + ni.name()))
                .toList();
        if (config.namesNets()
                && config.unparsed.isEmpty()
                && config.refused.isEmpty()
                && !kernel.host().has("lnet/cut/files/" + ConfigSurvey.LNET_CONF)) {
            differs(
                    Severity.WARNING,
                    "the kernel's LNet runs interfaces that no file names, and a restart would lose",
                    extra,
                    "add them to " + config.plans.get(0).name()
                            + " ('lnetctl export --backup' prints them in lnet.conf's form), or remove them with"
                            + " 'lnetctl net del'");
        }
    }

    private void differs(Severity severity, String descr, List<String> seen, String fix) {
        if (!seen.isEmpty()) {
            found.add(KernelSetupCause.CONFIG_DIFFERS
                    .broken(descr, EvidenceText.list(seen.stream().distinct().toList()), fix)
                    .as(severity));
        }
    }
}
