package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.internal.ops.config.read.ConfigReader;
import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.lnet.Net;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the kernel's LNet is configured for. There are two sources, and a site may use either: lnet.service imports
 * lnet.conf, and a mount or {@code lnetctl lnet configure --all} takes the module's options.
 */
final class KernelConfig {
    private static final String LNET_CONF = "/" + ConfigSurvey.LNET_CONF;
    private static final String LOADED = "/sys/module/lnet/parameters";
    private static final List<String> NET_OPTIONS = List.of("networks", "ip2nets", "routes");

    private static final Pattern NEVER_VALID = Pattern.compile("bad YAML: |networks or ip2nets, not both");

    private static final Pattern SYNTAX_ERROR = Pattern.compile("Error parsing '(networks|ip2nets|routes)=");

    /** @param start the command that starts its nets */
    record Plan(String name, Config config, String start) {}

    /** The last value of each option in modprobe.d, by module. */
    final Map<String, Map<String, Value>> options = new TreeMap<>();

    /** The sources that name nets. */
    final List<Plan> plans = new ArrayList<>();

    /** Why a file could not be understood, although LNet may understand it. */
    final List<String> unparsed = new ArrayList<>();

    /** Why LNet does not understand a file either. */
    final List<String> refused = new ArrayList<>();

    private final KernelLnet kernel;

    private KernelConfig(KernelLnet kernel) {
        this.kernel = kernel;
        files(kernel).forEach(this::readOptions);
        if (!kernel.host().has("lnet/cut/files" + LNET_CONF)) {
            addPlan(
                    LNET_CONF,
                    "lnetctl import " + LNET_CONF,
                    List.of(new Source(LNET_CONF, kernel.text("files" + LNET_CONF))));
        }
        List<Source> lines = new ArrayList<>();
        for (String name : NET_OPTIONS) {
            Value filed = option("lnet", name);
            // The files are what the next load takes; options that were given to insmod are in no file.
            boolean anyFiled = NET_OPTIONS.stream().anyMatch(each -> option("lnet", each) != null);
            if (filed != null) {
                lines.add(line(filed.location().file(), filed.location().line(), "lnet", name, filed.text()));
            } else if (!anyFiled && !kernel.parameter("lnet", name).isEmpty()) {
                lines.add(line(LOADED + "/" + name, 1, "lnet", name, kernel.parameter("lnet", name)));
            }
        }
        if (!lines.isEmpty()) {
            addPlan(lines.get(0).name(), "lnetctl lnet configure --all", lines);
        }
    }

    static KernelConfig of(KernelLnet kernel) {
        return kernel.host().cached("lnet config", () -> new KernelConfig(kernel));
    }

    /** Returns the files of modprobe.d in modprobe's order, and then the kernel's command line. */
    static List<Source> files(KernelLnet kernel) {
        return kernel.host().facts().entrySet().stream()
                .filter(fact -> fact.getKey().startsWith("lnet/files/"))
                .map(fact -> new Source(fact.getKey().substring("lnet/files".length()), fact.getValue()))
                .filter(file -> !file.name().equals(LNET_CONF))
                .sorted(Comparator.comparing((Source file) -> file.name().equals("/proc/cmdline"))
                        .thenComparing(file -> file.name().substring(file.name().lastIndexOf('/'))))
                .toList();
    }

    @Nullable
    Value option(String module, String name) {
        return options.getOrDefault(module, Map.of()).get(name);
    }

    /** Returns an option as the module has it, or else as it would be loaded. */
    String effective(String module, String name, String otherwise) {
        Value filed = option(module, name);
        String loaded = kernel.parameter(module, name);
        return !loaded.isEmpty() ? loaded : filed != null ? filed.text() : otherwise;
    }

    private void readOptions(Source file) {
        try {
            ConfigReader.moduleOptions(
                    file,
                    (module, option) -> options.computeIfAbsent(module, key -> new TreeMap<>())
                            .put(option.key(), option));
        } catch (IllegalArgumentException e) {
            unparsed.add(String.valueOf(e.getMessage()));
        }
    }

    /** Only the options about nets are read as a plan, since the kernel accepts tunings that jlnet does not. */
    private static Source line(String file, int line, String module, String name, String value) {
        return new Source(
                file,
                "\n".repeat(Math.max(0, line - 1)) + "options " + module + " " + name + "=\"" + value.replace('\n', ';')
                        + "\"");
    }

    private void addPlan(String name, String start, List<Source> sources) {
        try {
            Config config = ConfigReader.readWithoutLookUps(
                    sources.stream().filter(each -> !each.text().isBlank()).toList(),
                    new SnapshotHost(kernel.host()),
                    new Warnings());
            if (!config.describesNothing()) {
                plans.add(new Plan(name, config, start));
            }
        } catch (IllegalArgumentException e) {
            String why = String.valueOf(e.getMessage());
            boolean logged = !name.equals(LNET_CONF)
                    && kernel.log().stream()
                            .anyMatch(line ->
                                    SYNTAX_ERROR.matcher(line.text()).find() && FailedStarts.isCurrent(kernel, line));
            (logged || NEVER_VALID.matcher(why).find() ? refused : unparsed).add(why);
        }
    }

    /** Returns the interface that an entry means, or an empty text if the kernel chooses. */
    String interfaceOf(Config.Interface entry) {
        if (entry.name() != null) {
            return entry.name();
        }
        if (entry.nid() != null) {
            return RunningNets.holderOf(kernel.host(), entry.nid().toString().split("@", 2)[0]);
        }
        return entry.net().type() == Net.O2IB.type() ? effective("ko2iblnd", "ipif_name", "ib0") : "";
    }

    /** Goes by the interface where there is one, since a kernel before 2.16 ignores the NID in lnet.conf. */
    boolean fits(Config.Interface entry, RunningNets.Ni running) {
        String name = interfaceOf(entry);
        return entry.net().equals(running.net())
                && (name.isEmpty() || running.name().isEmpty() || name.equals(running.name()));
    }

    boolean isRunning(Config.Interface entry) {
        return RunningNets.of(kernel).stream().anyMatch(running -> fits(entry, running));
    }

    /** Returns whether another source, and not this one, is what LNet runs. */
    boolean isUnused(Plan plan) {
        return !isInForce(plan) && plans.stream().anyMatch(this::isInForce);
    }

    private boolean isInForce(Plan plan) {
        return !plan.config().interfaces.isEmpty()
                && plan.config().interfaces.stream().allMatch(this::isRunning);
    }

    boolean namesNets() {
        return plans.stream()
                .anyMatch(plan ->
                        plan.config().unmatched != null || !interfaces(plan).isEmpty());
    }

    static List<Config.Interface> interfaces(Plan plan) {
        return Stream.concat(plan.config().interfaces.stream(), plan.config().absentInterfaces.stream())
                .limit(200)
                .toList();
    }
}
