package io.jlnet.cli.internal.command;

import static java.util.Objects.requireNonNull;

import io.jlnet.cli.internal.output.Printer;
import io.jlnet.internal.control.Problem;
import io.jlnet.internal.control.Reply;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Reads a command line, has it carried out, and prints what comes of it. */
public final class Dispatcher {
    private Dispatcher() {}

    public static int run(String[] args, PrintWriter out, PrintWriter err) {
        List<String> words = List.of(args);
        Printer printer = new Printer(out, err, words.contains("--json"));
        Command command = null;
        Reply reply;
        try {
            ParseResult parsed = Grammar.parserFor(words).parseArgs(args);
            List<CommandLine> levels = parsed.asCommandLineList();
            CommandLine last = levels.get(levels.size() - 1);
            if (printHelp(levels, last, out)) {
                return 0;
            }
            command = Grammar.commandOf(last);
            if (command == null) {
                throw new ParameterException(
                        last,
                        "a command is missing: "
                                + String.join(", ", last.getSubcommands().keySet()));
            }
            reply = Actions.run(command, arguments(parsed, command, last), printer);
            printer.printResult(reply, command.printsLines());
        } catch (ParameterException e) {
            command = Grammar.commandOf(e.getCommandLine());
            String name = e.getCommandLine().getCommandSpec().qualifiedName();
            reply = Reply.failed(Problem.of(Reason.BAD_ARGUMENT, e.getMessage() + "; see '" + name + " --help'"));
        } catch (IOException | RuntimeException | LinkageError e) {
            reply = Reply.failed(Problem.of(e));
        }
        return command == null
                ? printer.printRemarks(reply, "jlnetctl", "usage")
                : printer.printRemarks(reply, command.action, command.subject);
    }

    private static boolean printHelp(List<CommandLine> levels, CommandLine last, PrintWriter out) throws IOException {
        for (CommandLine level : levels) {
            if (level.isUsageHelpRequested()) {
                last.usage(out, CommandLine.Help.Ansi.OFF);
                return true;
            }
            if (level.isVersionHelpRequested()) {
                try (InputStream version = requireNonNull(Dispatcher.class.getResourceAsStream("version.txt"))) {
                    out.println("jlnetctl " + new String(version.readAllBytes(), StandardCharsets.UTF_8).strip());
                }
                return true;
            }
        }
        return false;
    }

    private static Map<String, String> arguments(ParseResult parsed, Command command, CommandLine last) {
        Map<String, String> arguments = new LinkedHashMap<>();
        for (ParseResult level = parsed; level != null; level = level.subcommand()) {
            for (OptionSpec option : level.matchedOptions()) {
                String name = option.longestName().substring(2);
                String value = String.valueOf(option.<Object>getValue());
                String before = arguments.put(name, value);
                if (before != null && !before.equals(value)) {
                    throw new ParameterException(last, "--" + name + " is given twice");
                }
            }
            if (level.hasMatchedPositional(0)) {
                arguments.put(
                        "nids", String.join(" ", level.matchedPositional(0).<String[]>getValue()));
            }
        }
        if (arguments.containsKey("net") && last.getCommandSpec().findOption("--net") == null) {
            throw new ParameterException(last, "'" + command.words + "' takes no --net");
        }
        arguments.remove(Option.JSON.name());
        return arguments;
    }
}
