package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.host.Networks;
import io.jlnet.internal.ops.config.ListeningWords;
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

    /** Options by which a misspelt lnet is told from the host's other modules. */
    private static final Pattern LNETS_OWN =
            Pattern.compile("(?i)\\s['\"]?(networks|ip2nets|routes|forwarding|accept_port)=");

    private static final Pattern OPTION = Pattern.compile("(?<![\\w-])([\\w-]++)=");

    private final ConfigBuilder draft;
    private final Map<String, Value> networks = new LinkedHashMap<>();
    private final Map<String, Map<String, Consumer<Value>>> modules;

    Modprobe(ConfigBuilder draft) {
        this.draft = draft;
        this.modules = new ModuleOptions(draft, this::keep).byModule();
    }

    private void keep(Value value) {
        Value earlier = networks.put(value.key(), value);
        if (earlier != null && !earlier.text().equals(value.text())) {
            draft.warnings.add(value.place(), value.key() + " replaces the value at " + earlier.place());
        }
    }

    void read(Source source) {
        ModprobeLine.forEach(source, line -> {
            if (!DIRECTIVES.contains(line.directive())) {
                if (Stream.of(line.directive(), line.module())
                        .anyMatch(word -> word.contains("=") || MODULES.stream().anyMatch(word::contains))) {
                    requireNoListening(line, "directive '" + line.directive() + "'");
                }
                draft.warnings.unknown(line.place(), "directive", line.directive(), new TreeSet<>(DIRECTIVES));
            } else if (line.directive().equals("options")) {
                options(line);
            } else if (Set.of("install", "remove").contains(line.directive()) && MODULES.contains(line.module())) {
                draft.warnings.add(line.place(), "the " + line.directive() + " command is not run");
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
                .filter(draft.warnings::matters)
                .anyMatch(name -> ListeningWords.has(name) || name.equals("service"))) {
            throw Warnings.listensElsewhere(line.place(), "unknown " + unknown);
        }
    }

    private boolean isMisspelt(ModprobeLine line) {
        return LNETS_OWN.matcher(" " + line.module() + line.rest()).find()
                || modules.entrySet().stream()
                        .anyMatch(module -> Spelling.isSlipOf(line.module(), module.getKey())
                                && namesIn(line).anyMatch(module.getValue()::containsKey));
    }

    private void options(ModprobeLine line) {
        if (line.module().equals(OMNI_PATH) && !draft.host.hasOmniPath()) {
            draft.warnings.add(
                    line.place(), "the options of ko2iblnd-opa have no effect: this host has no Omni-Path device");
            return;
        }
        if (line.module().equals("libcfs")) {
            line.options().stream()
                    .filter(option -> option.key().matches("cpu_(npartitions|pattern)"))
                    .forEach(draft.warnings::noEffect);
        }
        Map<String, Consumer<Value>> known = modules.get(line.module().equals(OMNI_PATH) ? "ko2iblnd" : line.module());
        if (known == null) {
            if (isMisspelt(line)) {
                requireNoListening(line, "module '" + line.module() + "'");
                draft.warnings.unknown(line.place(), "module", line.module(), new TreeSet<>(MODULES));
            }
            return;
        }
        for (Value option : line.options()) {
            Consumer<Value> meaning = known.get(option.key());
            if (meaning == null) {
                draft.warnings.unknown(option.place(), line.module() + " option", option.key(), known.keySet());
                if (line.module().equals("lnet")) {
                    draft.mayHaveNamedNets(option.place(), option.key());
                }
            } else {
                meaning.accept(option);
            }
        }
    }

    void finish() {
        if (networks.containsKey("routes")) {
            draft.config.sections.putIfAbsent("route", 0);
        }
        networks.values().removeIf(value -> value.text().isEmpty());
        Value named = networks.get("networks");
        Value rules = networks.get("ip2nets");
        Value routes = networks.get("routes");
        if (named != null && rules != null) {
            throw rules.place().flaw("give networks or ip2nets, not both; networks is at " + named.place());
        }
        Value rdmaDefault = networks.get("ipif_name");
        draft.rdmaDefault = rdmaDefault == null ? null : rdmaDefault.text();
        if (named != null || rules != null) {
            draft.config.sections.putIfAbsent("net", 0);
        }
        if (named != null) {
            named.parse(Networks::parse).forEach(item -> draft.addInterface(named.place(), item));
        }
        if (rules != null) {
            new Ip2Nets(draft).chooseHosts(rules);
        }
        if (routes != null) {
            RoutesOption.read(routes, draft);
        }
    }
}
