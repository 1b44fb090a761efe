package io.jlnet.cli.internal.manual;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** A man page for the program, and one for each of its commands with those below it. */
final class ManPages {
    private static final String ABOUT_THE_PROGRAM = """
            .SH EXIT STATUS
            0, or 256 plus the errno of the first error, which is negative.
            .SH ENVIRONMENT
            .TP
            .B JLNET_SOCKET
            The node's control socket.
            .TP
            .B JAVA_HOME
            The Java to run on, 17 or later; else the one on the PATH.
            .TP
            .B JLNET_JAVA_OPTS
            JVM options, with spaces between them.
            .TP
            .B JLNET_MODPROBE_PATH
            The folders of module options, with colons between them, in place of modprobe's. Empty for none.
            .SH FILES
            .TP
            .I /etc/jlnet/lnet.conf
            What the jlnet service brings up.
            .TP
            .I /usr/share/doc/jlnet/docs
            The manual.
            """;

    private final String version;
    private final String date;

    ManPages(String version, String date) {
        this.version = version;
        this.date = date;
    }

    /** Returns the pages by name. */
    Map<String, String> of(CommandSpec program) {
        Map<String, String> pages = new LinkedHashMap<>();
        StringBuilder index = new StringBuilder(".SH COMMANDS\n");
        for (CommandSpec command : Specs.children(program)) {
            String name = command.qualifiedName("-");
            pages.put(name, page(command));
            index.append(item(bold(name) + "(1)", Specs.help(command)));
        }
        pages.put(program.name(), head(program, List.of(program)) + body(program) + index + ABOUT_THE_PROGRAM);
        return pages;
    }

    private String page(CommandSpec command) {
        List<CommandSpec> members = Specs.withDescendants(command).stream()
                .filter(member -> !Specs.isOnlyAGroup(member))
                .toList();
        StringBuilder page = new StringBuilder(head(command, members));
        for (CommandSpec member : members) {
            if (!member.equals(command)) {
                page.append(".SS ").append(text(member.qualifiedName())).append('\n');
            }
            page.append(body(member));
        }
        return page + ".SH SEE ALSO\n.BR jlnetctl (1)\n";
    }

    private String head(CommandSpec command, List<CommandSpec> members) {
        String name = command.qualifiedName("-");
        return ".TH %s 1 %s \"jlnet %s\"\n.SH NAME\n%s \\- %s\n.SH SYNOPSIS\n.nf\n%s.fi\n.SH DESCRIPTION\n"
                .formatted(
                        name.toUpperCase(Locale.ROOT),
                        date,
                        version,
                        text(name),
                        text(Specs.help(command)),
                        members.stream().map(ManPages::synopsis).collect(Collectors.joining()));
    }

    private static String synopsis(CommandSpec command) {
        StringBuilder line = new StringBuilder(bold(command.qualifiedName()) + " [\\fIOPTION\\fR]...");
        for (PositionalParamSpec operand : command.positionalParameters()) {
            line.append(' ').append(label(operand)).append(operand.isMultiValue() ? "..." : "");
        }
        return line + (command.parent() == null ? " [\\fICOMMAND\\fR]\n" : "\n");
    }

    private static String body(CommandSpec command) {
        StringBuilder body = new StringBuilder(text(Specs.help(command)) + "\n");
        command.positionalParameters().forEach(operand -> body.append(item(label(operand), Specs.help(operand))));
        for (OptionSpec option : command.options()) {
            String names = Stream.of(option.names()).map(ManPages::bold).collect(Collectors.joining(", "));
            body.append(item(option.arity().max() > 0 ? names + " " + label(option) : names, Specs.help(option)));
        }
        String footer = String.join("\n", command.usageMessage().footer()).strip();
        return footer.isEmpty() ? body.toString() : body + ".PP\n.nf\n" + text(footer) + "\n.fi\n";
    }

    private static String label(ArgSpec argument) {
        String label = "\\fI" + text(argument.paramLabel()) + "\\fR";
        return argument.arity().min() == 0 ? "[" + label + "]" : label;
    }

    private static String item(String tag, String help) {
        return ".TP\n" + tag + "\n" + text(help) + "\n";
    }

    private static String bold(String words) {
        return "\\fB" + text(words) + "\\fR";
    }

    private static String text(String words) {
        return words.replace("\\", "\\e")
                .replace("-", "\\-")
                .replace("'", "\\(aq")
                .replaceAll("(?m)^\\.", "\\\\&.");
    }
}
