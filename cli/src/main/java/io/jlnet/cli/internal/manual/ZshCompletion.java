package io.jlnet.cli.internal.manual;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Completion for zsh, with a function for each command. */
final class ZshCompletion {
    private ZshCompletion() {}

    static String of(CommandSpec program) {
        return Specs.family(program).stream()
                .map(ZshCompletion::function)
                .collect(Collectors.joining("\n", "#compdef jlnetctl\n\n", "\n_jlnetctl \"$@\"\n"));
    }

    private static String function(CommandSpec command) {
        String name = "_" + command.qualifiedName("-");
        List<String> arguments = new ArrayList<>();
        command.options().forEach(option -> arguments.add(option(option)));
        command.positionalParameters()
                .forEach(operand -> arguments.add((operand.isMultiValue() ? "*" : "") + value(operand)));
        if (command.subcommands().isEmpty()) {
            return "%s() {\n  _arguments%s\n}\n".formatted(name, quoted(arguments));
        }
        List<String> commands = Specs.children(command).stream()
                .map(child -> child.name() + ":" + Specs.help(child))
                .toList();
        return """
                %1$s() {
                  local curcontext=$curcontext state state_descr line commands
                  local -A opt_args
                  set --%2$s
                  commands=("$@")
                  _arguments -C%3$s \\
                    ': :->command' '*:: :->rest' && return
                  case $state in
                  command) _describe command commands ;;
                  rest) (($+functions[%1$s-$words[1]])) && %1$s-$words[1] ;;
                  esac
                }
                """.formatted(name, quoted(commands), quoted(arguments));
    }

    private static String option(OptionSpec option) {
        String help = "[" + Specs.help(option).replaceAll("[\\[\\]\\\\]", "\\\\$0") + "]";
        return (option.isMultiValue() ? "*" : "")
                + option.names()[0]
                + (option.arity().min() > 0 ? "=" + help + value(option) : help);
    }

    private static String value(ArgSpec argument) {
        return ":" + argument.paramLabel() + ":"
                + switch (Specs.offer(argument)) {
                    case FILES -> "_files";
                    case INTERFACES -> "_sequence _net_interfaces";
                    case SETTINGS -> "(" + Specs.settings() + ")";
                    case NOTHING -> " ";
                };
    }

    private static String quoted(List<String> words) {
        return words.stream()
                .map(word -> " \\\n    '" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining());
    }
}
