package io.jlnet.cli.internal.command;

import io.jlnet.cli.internal.output.Printer;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Parses a command line, runs the command and prints the result. */
public final class Dispatcher {
    private Dispatcher() {}

    public static int run(String[] args, PrintWriter out, PrintWriter err) {
        List<String> words = LctlSpellings.replace(withHelpAsOption(args));
        Printer printer = new Printer(out, err, words.contains("--json"));
        Command command = null;
        String setting = null;
        Reply reply = Reply.DONE;
        try {
            ParsedCommand parsed = parse(words);
            if (parsed instanceof ParsedCommand.Run run) {
                command = run.command();
                printer = new Printer(out, err, run.arguments().containsKey(Option.JSON.name()));
                setting = command == Command.SET ? run.arguments().get("name") : null;
                reply = Actions.run(command, run.arguments(), printer);
                printer.printResult(
                        reply, command.printsLines() || !reply.lines().isEmpty());
            } else if (parsed instanceof ParsedCommand.UsageError error) {
                command = error.command();
                reply = Reply.failed(Problem.of(Reason.BAD_ARGUMENT, error.message()));
            } else if (parsed instanceof ParsedCommand.Text text) {
                out.print(text.text());
            }
        } catch (IOException | RuntimeException | Error e) {
            reply = Reply.failed(Problem.of(e));
        }
        return Program.exitStatus(
                command == null
                        ? printer.printProblems(reply, Program.NAME, "usage")
                        : printer.printProblems(reply, command.action, setting == null ? command.subject : setting));
    }

    private static ParsedCommand parse(List<String> words) {
        ParsedCommand plain = PlainParser.parse(words);
        ParsedCommand parsed = plain != null ? plain : FullParser.parse(words);
        String dash = PastedDashes.find(words);
        if (dash != null && parsed instanceof ParsedCommand.Run run) {
            return new ParsedCommand.UsageError(run.command(), dash);
        }
        if (dash != null && parsed instanceof ParsedCommand.UsageError error) {
            return new ParsedCommand.UsageError(error.command(), dash);
        }
        return parsed;
    }

    /** lnetctl also takes {@code help net} and {@code net help}. */
    private static List<String> withHelpAsOption(String[] args) {
        List<String> words = new ArrayList<>(List.of(args));
        int at = words.indexOf("help");
        if (at == 0
                || (at == 1 && Stream.of(Command.values()).anyMatch(each -> each.words.startsWith(args[0] + " ")))) {
            words.remove(at);
            words.add("--help");
        }
        return words;
    }
}
