package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.host.Networks;
import io.jlnet.internal.ops.config.ListenKeys;
import io.jlnet.internal.ops.config.Spelling;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.ops.config.Warnings;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the options of the lnet, ko2iblnd and ksocklnd modules. As for modprobe, lines add up and the last counts. */
final class Modprobe {
    private static final Set<String> DIRECTIVES =
            Set.of("options", "alias", "install", "remove", "blacklist", "softdep", "weakdep");
    private static final Set<String> MODULES = Set.of("lnet", "ko2iblnd", "ksocklnd");

    /** Lustre's packages load ko2iblnd under this alias if they find Omni-Path hardware. */
    private static final String OMNI_PATH = "ko2iblnd_opa";

    /** Options that only lnet has. They tell a misspelt lnet from the host's other modules. */
    private static final Pattern LNET_ONLY_OPTION =
            Pattern.compile("(?i)\\s['\"]?(networks|ip2nets|routes|forwarding|accept_port)=");

    private static final Pattern OPTION = Pattern.compile("(?<![\\w-])([\\w-]++)=");

    private final ConfigBuilder builder;
    private final Map<String, Value> networks = new LinkedHashMap<>();
    private final Map<String, Map<String, Consumer<Value>>> modules;

    Modprobe(ConfigBuilder builder) {
        this.builder = builder;
        this.modules = new ModuleOptions(builder, this::keep).byModule();
    }

    private void keep(Value value) {
        Value earlier = networks.put(value.key(), value);
        if (earlier != null && !earlier.text().equals(value.text())) {
            builder.warnings.add(value.location(), value.key() + " replaces the value at " + earlier.location());
        }
    }

    void read(Source source) {
        ModprobeLine.forEach(source, line -> {
            if (!DIRECTIVES.contains(line.directive())) {
                if (Stream.of(line.directive(), line.module())
                        .anyMatch(word -> word.contains("=") || MODULES.stream().anyMatch(word::contains))) {
                    requireNoListening(line, "directive '" + line.directive() + "'");
                }
                builder.warnings.unknown(line.location(), "directive", line.directive(), new TreeSet<>(DIRECTIVES));
            } else if (line.directive().equals("options")) {
                options(line);
            } else if (Set.of("install", "remove").contains(line.directive()) && MODULES.contains(line.module())) {
                builder.warnings.add(line.location(), "the " + line.directive() + " command is not run");
            }
        });
    }

    /** Returns the names of the options, without the checks that a line of a known module gets. */
    private static Stream<String> namesIn(ModprobeLine line) {
        return OPTION.matcher(line.directive() + " " + line.module() + " " + line.rest())
                .results()
                .map(name -> name.group(1).toLowerCase(Locale.ROOT).replace('-', '_'));
    }

    private void requireNoListening(ModprobeLine line, String unknown) {
        if (namesIn(line)
                .filter(builder.warnings::matters)
                .anyMatch(name -> ListenKeys.has(name) || name.equals("service"))) {
            throw Warnings.listenError(line.location(), "unknown " + unknown);
        }
    }

    private boolean isMisspelt(ModprobeLine line) {
        return LNET_ONLY_OPTION.matcher(" " + line.module() + line.rest()).find()
                || modules.entrySet().stream()
                        .anyMatch(module -> Spelling.isTypoOf(line.module(), module.getKey())
                                && namesIn(line).anyMatch(module.getValue()::containsKey));
    }

    private void options(ModprobeLine line) {
        if (line.module().equals(OMNI_PATH) && !builder.host.hasOmniPath()) {
            builder.warnings.add(
                    line.location(), "the options of ko2iblnd-opa have no effect: this host has no Omni-Path device");
            return;
        }
        if (line.module().equals("libcfs")) {
            line.options().stream()
                    .filter(option -> option.key().matches("cpu_(npartitions|pattern)"))
                    .forEach(builder.warnings::noEffect);
        }
        Map<String, Consumer<Value>> known = modules.get(line.module().equals(OMNI_PATH) ? "ko2iblnd" : line.module());
        if (known == null) {
            if (isMisspelt(line)) {
                requireNoListening(line, "module '" + line.module() + "'");
                builder.warnings.unknown(line.location(), "module", line.module(), new TreeSet<>(MODULES));
            }
            return;
        }
        for (Value option : line.options()) {
            Consumer<Value> handler = known.get(option.key());
            if (handler == null) {
                builder.warnings.unknown(option.location(), line.module() + " option", option.key(), known.keySet());
                if (line.module().equals("lnet")) {
                    builder.mayHaveNamedNets(option.location(), option.key());
                }
            } else {
                handler.accept(option);
            }
        }
    }

    void finish() {
        if (networks.containsKey("routes")) {
            builder.config.sections.putIfAbsent("route", 0);
        }
        networks.values().removeIf(value -> value.text().isEmpty());
        Value named = networks.get("networks");
        Value rules = networks.get("ip2nets");
        Value routes = networks.get("routes");
        if (named != null && rules != null) {
            throw rules.location().error("give networks or ip2nets, not both; networks is at " + named.location());
        }
        Value rdmaDefault = networks.get("ipif_name");
        builder.rdmaDefault = rdmaDefault == null ? null : rdmaDefault.text();
        if (named != null || rules != null) {
            builder.config.sections.putIfAbsent("net", 0);
        }
        if (named != null) {
            named.parse(Networks::parse).forEach(item -> builder.addInterface(named.location(), item));
        }
        if (rules != null) {
            new Ip2Nets(builder).chooseHosts(rules);
        }
        if (routes != null) {
            RoutesOption.read(routes, builder);
        }
    }
}
