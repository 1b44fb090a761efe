package io.jlnet.cli.internal.command;

import io.jlnet.internal.protocol.policy.InertSetting;
import io.jlnet.internal.protocol.policy.Setting;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Turns the table of commands into picocli's parser and help. */
public final class Grammar {
    private Grammar() {}

    public static CommandLine parser() {
        CommandSpec root = spec(Program.NAME, "Runs and inspects a node of jlnet, Lustre's LNet in Java.");
        root.usageMessage().footer("", "With no command, it reads commands from standard input.", LctlSpellings.HELP);
        addCommonOptions(root);
        root.addOption(OptionSpec.builder("--version")
                .versionHelp(true)
                .description("Print the version.")
                .build());
        root.addOption(option(new Option("net", "NET", "The net of the command, as lctl takes it.")));
        for (Command command : Command.values()) {
            String[] words = command.words.split(" ", -1);
            CommandSpec parent = root;
            for (int i = 0; i < words.length - 1; i++) {
                parent = group(parent, words[i]);
            }
            CommandSpec spec = spec(words[words.length - 1], command.help);
            addOptions(spec, command);
            parent.addSubcommand(spec.name(), spec);
        }
        // Arguments are literal: no @file expansion, no variables, and an option's value may equal a command's name.
        return new CommandLine(root)
                .setExpandAtFiles(false)
                .setInterpolateVariables(false)
                .setAllowSubcommandsAsOptionParameters(true);
    }

    private static CommandSpec group(CommandSpec parent, String name) {
        CommandLine known = parent.subcommands().get(name);
        if (known != null) {
            return known.getCommandSpec();
        }
        CommandSpec group = spec(name, Command.helpOfGroup(name));
        addCommonOptions(group);
        parent.addSubcommand(name, group);
        return group;
    }

    private static CommandSpec spec(String name, String help) {
        CommandSpec spec = CommandSpec.create().interpolateVariables(false).name(name);
        spec.usageMessage()
                .description(help)
                .sortOptions(false)
                .abbreviateSynopsis(true)
                .longOptionsMaxWidth(28);
        return spec;
    }

    private static void addOptions(CommandSpec spec, Command command) {
        for (Option option : command.options) {
            spec.addOption(option(option));
        }
        if (command.takesNids()) {
            spec.addPositional(PositionalParamSpec.builder()
                    .paramLabel("NID")
                    .index("0..*")
                    .arity("1..*")
                    .required(true)
                    .type(String[].class)
                    .description("A NID, a list or range of them, or a host name with @net.")
                    .build());
        }
        if (command == Command.PING) {
            spec.usageMessage()
                    .footer("", "It also takes lctl's 'ping [PID-]NID TIMEOUT', and then prints lctl's lines.");
        }
        for (Operand operand : command.operands()) {
            spec.addPositional(PositionalParamSpec.builder()
                    .paramLabel(operand.label())
                    .index(String.valueOf(spec.positionalParameters().size()))
                    .arity(operand.required() ? "1" : "0..1")
                    .required(operand.required())
                    .type(String.class)
                    .description(operand.help())
                    .build());
        }
        if (command.takesFile()) {
            spec.addPositional(PositionalParamSpec.builder()
                    .paramLabel("FILE")
                    .index("0")
                    .arity(command == Command.APPLY ? "1" : "0..1")
                    .required(command == Command.APPLY)
                    .type(String.class)
                    .description(command == Command.EXPORT ? FileOptions.WRITTEN : FileOptions.READ)
                    .build());
        }
        if (command == Command.SET) {
            addSettings(spec);
        }
        addCommonOptions(spec);
    }

    private static void addSettings(CommandSpec spec) {
        spec.addPositional(operand(0, "NAME", "One of the settings below."));
        spec.addPositional(operand(1, "VALUE", "A whole number."));
        List<String> lines = new ArrayList<>(List.of("", "Settings, with their ranges and defaults:"));
        for (Setting setting : Setting.values()) {
            lines.add("  %-30s%d to %d (%d)".formatted(setting.key(), setting.min, setting.max, setting.byDefault));
        }
        for (InertSetting setting : InertSetting.values()) {
            lines.add("  %-30saccepted, with no effect".formatted(setting.key()));
        }
        spec.usageMessage().footer(lines.toArray(new String[0]));
    }

    private static PositionalParamSpec operand(int index, String label, String help) {
        return PositionalParamSpec.builder()
                .paramLabel(label)
                .index(String.valueOf(index))
                .required(true)
                .type(String.class)
                .description(help)
                .build();
    }

    private static void addCommonOptions(CommandSpec spec) {
        spec.addOption(option(Option.JSON));
        spec.addOption(option(Option.SOCKET));
        spec.addOption(option(Option.NODE));
        spec.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Print this help.")
                .build());
    }

    private static OptionSpec option(Option option) {
        OptionSpec.Builder builder = OptionSpec.builder(
                        "--" + option.name(), option.aliases().toArray(new String[0]))
                .description(option.help());
        if (option.isVerbose()) {
            builder.arity("0..1").fallbackValue("1");
        }
        if (option.label().isEmpty()) {
            builder.arity("0");
        } else {
            builder.type(option.repeats() ? String[].class : String.class).paramLabel(option.label());
        }
        return builder.build();
    }

    /** Returns the command that a level of the parser stands for, or null for the program and its groups. */
    static @Nullable Command commandOf(CommandLine level) {
        String name = level.getCommandSpec().qualifiedName();
        for (Command command : Command.values()) {
            if (name.equals(Program.NAME + " " + command.words)) {
                return command;
            }
        }
        return null;
    }
}
