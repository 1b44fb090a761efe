package io.jlnet.internal.ops.control.files;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.LinuxHost;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.DriverDefaults;
import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.StartOption;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.internal.ops.config.change.Configurer;
import io.jlnet.internal.ops.config.read.ConfigReader;
import io.jlnet.internal.ops.config.read.Source;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The start options of a stand-alone node. In order of precedence they come from the command's options, its files, the
 * previous node if that was killed, and the host's module options, which the kernel also always reads.
 */
public final class NodeStart {
    private static final Pattern ABOUT_LNET = Pattern.compile("(?i)\\b(lnet|ksocklnd|ko2iblnd)");

    private final Warnings warnings = new Warnings();
    private final Config modules;
    private final Map<StartOption, Value> options;

    /** Takes the options of the killed node, if any, as {@link #nonDefaultOptions} gave them. */
    public NodeStart(Request first, Map<String, String> inherited, ModprobeFiles host) throws LnetException {
        List<Source> files = RequestFiles.attached(first);
        // The files of --all are the module options, and the command itself warns of what is in them.
        modules = first.command().equals("lnet configure") && first.isSet("all")
                ? ConfigReader.readAtModuleLoad(files, new LinuxHost(), new Warnings())
                : ConfigReader.readAtModuleLoad(aboutLnet(host), new LinuxHost(), warnings);
        Map<StartOption, Value> flags = named(first.arguments());
        Map<StartOption, Value> inFiles = optionsOf(files);
        Map<StartOption, Value> kept = named(inherited);
        options = StartOption.merge(List.of(flags, inFiles, kept, modules.startOptions));
        kept.keySet().removeAll(flags.keySet());
        inFiles.forEach((option, value) -> {
            if (!option.isImplied(value)) {
                kept.remove(option);
            }
        });
        if (!kept.isEmpty()) {
            warnings.add(
                    FileLocation.NONE,
                    kept.values().stream()
                            .map(value -> value.key() + " " + value.text())
                            .collect(Collectors.joining(
                                    ", ",
                                    "the last node was not unconfigured, so this one keeps its ",
                                    "; 'lnet unconfigure' ends that")));
        }
    }

    private List<Source> aboutLnet(ModprobeFiles host) throws LnetException {
        return host
                .read(why -> warnings.add(FileLocation.NONE, why + ", so any module options in it do not count"))
                .stream()
                .filter(source -> ABOUT_LNET.matcher(source.text()).find())
                .toList();
    }

    /** Returns the port that a command or its files ask for, or {@link DriverSettings#NO_PORT}. */
    public static int portOf(Request first) {
        Value flag = named(first.arguments()).get(StartOption.PORT);
        Value port =
                flag != null ? flag : optionsOf(RequestFiles.attached(first)).get(StartOption.PORT);
        return port == null ? DriverSettings.NO_PORT : port.number();
    }

    private static Map<StartOption, Value> optionsOf(List<Source> files) {
        try {
            return ConfigReader.read(files, new LinuxHost(), new Warnings()).startOptions;
        } catch (FileLocation.BadFileException e) {
            // The command itself will report it, with the warnings that came before, and the node then ends.
            return Map.of();
        }
    }

    private static Map<StartOption, Value> named(Map<String, String> arguments) {
        Map<StartOption, Value> named = new EnumMap<>(StartOption.class);
        for (StartOption option : StartOption.values()) {
            String text = arguments.get(option.flag());
            if (text != null) {
                named.put(option, option.value(option.read(option.value(text))));
            }
        }
        return named;
    }

    public DriverSettings settings() {
        DriverSettings settings = DriverSettings.DEFAULTS;
        for (Map.Entry<StartOption, Value> given : options.entrySet()) {
            settings = given.getKey().set(settings, given.getValue());
        }
        return settings;
    }

    /** Gives a new node the rest of the module options, and returns the warnings. */
    public List<String> load(ManagedNode node) throws LnetException {
        DriverDefaults.set(node, new DriverDefaults(modules));
        new Configurer(node, warnings).configure(modules);
        return warnings.all();
    }

    /** Returns the options that are not at their defaults, by their names in {@code lnet configure}. */
    public static Map<String, String> nonDefaultOptions(DriverSettings settings) {
        Map<String, String> stated = new LinkedHashMap<>();
        for (StartOption option : StartOption.values()) {
            if (!option.isDefaultIn(settings)) {
                stated.put(option.flag(), option.of(settings).toString());
            }
        }
        return stated;
    }

    /** Throws if a later {@code lnet configure} asks for an option that differs from the running node's. */
    public static void requireSame(Request later, DriverSettings running) throws LnetException {
        for (Map.Entry<StartOption, Value> given : named(later.arguments()).entrySet()) {
            StartOption option = given.getKey();
            if (!option.holds(given.getValue(), running)) {
                throw alreadyRunning(option.flag(), option.of(running));
            }
        }
    }

    public static LnetException alreadyRunning(String flag, Object value) {
        return new LnetException(
                Reason.NET_EXISTS,
                "a node is already running with --" + flag + " " + value
                        + "; end it first with 'jlnetctl lnet unconfigure'");
    }
}
