package io.jlnet.test.baseline;

import io.jlnet.cli.internal.command.Grammar;
import io.jlnet.internal.protocol.policy.InertSetting;
import io.jlnet.internal.protocol.policy.Setting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The commands of jlnetctl, their options and operands, and the names of the settings. */
class GrammarTest {
    private static final String REQUIRED = ", required";

    @Test
    void isAsRecorded() throws IOException {
        List<String> lines = new ArrayList<>();
        levels().forEach(level -> describe(level, lines));
        Stream.of(Setting.values()).forEach(setting -> lines.add("jlnetctl set: " + setting.key()));
        Stream.of(InertSetting.values()).forEach(setting -> lines.add("jlnetctl set: " + setting.key()));
        Baseline.STORED.check(
                "commands.txt",
                lines,
                (added, recorded) -> added.endsWith(REQUIRED) && recorded.contains(added.split(": ", 2)[0]));
    }

    /** Returns the words of each command, without the groups. */
    static List<String> commands() {
        return levels().filter(
                        level -> level.subcommands().isEmpty() || level.name().equals("selftest"))
                .map(level -> level.qualifiedName().substring("jlnetctl ".length()))
                .toList();
    }

    private static Stream<CommandSpec> levels() {
        return levels(Grammar.parser());
    }

    private static Stream<CommandSpec> levels(CommandLine parent) {
        return Stream.concat(
                Stream.of(parent.getCommandSpec()),
                parent.getSubcommands().values().stream().flatMap(GrammarTest::levels));
    }

    private static void describe(CommandSpec level, List<String> lines) {
        String command = level.qualifiedName();
        lines.add(command);
        for (OptionSpec option : level.options()) {
            String name = Stream.of(option.names())
                    .filter(each -> each.startsWith("--"))
                    .findFirst()
                    .orElseThrow();
            lines.add(command + ": " + name + " takes " + values(option));
            Stream.of(option.names())
                    .filter(other -> !other.equals(name))
                    .forEach(other -> lines.add(command + ": " + other + " is " + name));
        }
        level.positionalParameters()
                .forEach(operand -> lines.add(command + ": operand " + operand.index() + " takes " + values(operand)));
    }

    private static String values(ArgSpec argument) {
        String count =
                argument.arity().max() == 0 ? "no value" : argument.arity().min() == 0 ? "a value or none" : "a value";
        return count + (argument.isMultiValue() ? ", many times" : "") + (argument.required() ? REQUIRED : "");
    }
}
