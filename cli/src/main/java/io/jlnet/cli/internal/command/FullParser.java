package io.jlnet.cli.internal.command;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Reads any command line, with picocli. */
final class FullParser {
    private FullParser() {}

    static ParsedCommand parse(List<String> words) {
        try {
            CommandLine parser = Grammar.parser();
            return interpret(
                    parser.parseArgs(Abbreviations.expand(parser, words).toArray(new String[0])));
        } catch (ParameterException e) {
            String name = e.getCommandLine().getCommandSpec().qualifiedName();
            return new ParsedCommand.UsageError(
                    Grammar.commandOf(e.getCommandLine()), e.getMessage() + "; see '" + name + " --help'");
        }
    }

    private static ParsedCommand interpret(ParseResult parsed) {
        List<CommandLine> levels = parsed.asCommandLineList();
        CommandLine last = levels.get(levels.size() - 1);
        for (CommandLine level : levels) {
            if (level.isUsageHelpRequested()) {
                return new ParsedCommand.Text(last.getUsageMessage(CommandLine.Help.Ansi.OFF));
            }
            if (level.isVersionHelpRequested()) {
                return new ParsedCommand.Text("jlnetctl " + version() + "\n");
            }
        }
        Command command = Grammar.commandOf(last);
        if (command == null) {
            throw new ParameterException(
                    last,
                    "a command is missing: "
                            + String.join(", ", last.getSubcommands().keySet()));
        }
        Map<String, String> arguments = arguments(parsed, last);
        if (arguments.containsKey(Option.NET.name())
                && command.options.stream().noneMatch(option -> option.name().equals(Option.NET.name()))) {
            throw new ParameterException(last, "'" + command.words + "' takes no --net");
        }
        return new ParsedCommand.Run(command, arguments);
    }

    private static Map<String, String> arguments(ParseResult parsed, CommandLine last) {
        Map<String, String> arguments = new LinkedHashMap<>();
        for (ParseResult level = parsed; level != null; level = level.subcommand()) {
            for (OptionSpec option : level.matchedOptions()) {
                String name = option.names()[0].substring(2);
                Object given = option.getValue();
                String value = given instanceof String[] several ? String.join(",", several) : String.valueOf(given);
                String before = arguments.put(name, value);
                if (before != null && !before.equals(value)) {
                    throw new ParameterException(last, "--" + name + " is given twice");
                }
            }
            for (PositionalParamSpec operand : level.matchedPositionals()) {
                if (operand.getValue() instanceof String[] nids) {
                    arguments.put("nids", String.join(" ", nids));
                } else {
                    arguments.put(operand.paramLabel().toLowerCase(Locale.ROOT), operand.getValue());
                }
            }
        }
        return arguments;
    }

    private static String version() {
        try (InputStream version = requireNonNull(FullParser.class.getResourceAsStream("version.txt"))) {
            return new String(version.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
