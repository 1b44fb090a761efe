package io.jlnet.cli.internal.manual;

import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Completion for bash. It needs nothing of the bash-completion package. */
final class BashCompletion {
    private static final String SCRIPT = """
            # Completion of jlnetctl for bash.

            _jlnetctl_level() {
              case $1 in
            %s  esac
            }

            _jlnetctl() {
              local current=${COMP_WORDS[COMP_CWORD]} level=jlnetctl commands options values operand word offer
              _jlnetctl_level "$level"
              offer=$operand
              for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
                if [[ $word == = ]]; then
                  continue
                elif [[ " $values" =~ " $word="([A-Z]+) ]]; then
                  offer=${BASH_REMATCH[1]}
                elif [[ " $commands " == *" $word "* ]]; then
                  level+=" $word"
                  _jlnetctl_level "$level"
                  offer=$operand
                else
                  offer=${operand/SETTINGS/NOTHING}
                fi
              done
              [[ $current != = ]] || current=
              [[ $current != -* ]] || offer=OPTIONS
              mapfile -t COMPREPLY < <(
                case $offer in
                COMMANDS) compgen -W "${commands:-$options}" -- "$current" ;;
                OPTIONS) compgen -W "$options" -- "$current" ;;
                INTERFACES) for word in /sys/class/net/"$current"*; do [[ ! -d $word ]] || echo "${word##*/}"; done ;;
                SETTINGS) compgen -W '%s' -- "$current" ;;
                esac
              )
              [[ $offer != FILES ]] || compopt -o default
            }

            complete -F _jlnetctl jlnetctl
            """;

    private BashCompletion() {}

    static String of(CommandSpec program) {
        return SCRIPT.formatted(
                Specs.family(program).stream().map(BashCompletion::level).collect(Collectors.joining()),
                Specs.settings());
    }

    private static String level(CommandSpec command) {
        StringJoiner options = new StringJoiner(" ");
        StringJoiner values = new StringJoiner(" ");
        for (OptionSpec option : command.options()) {
            options.add(option.names()[0]);
            if (option.arity().min() > 0) {
                Stream.of(option.names()).forEach(name -> values.add(name + "=" + Specs.offer(option)));
            }
        }
        return "  '%s') commands='%s' options='%s' values='%s' operand=%s ;;\n"
                .formatted(
                        command.qualifiedName(),
                        String.join(" ", command.subcommands().keySet()),
                        options,
                        values,
                        command.positionalParameters().isEmpty()
                                ? "COMMANDS"
                                : Specs.offer(command.positionalParameters().get(0)));
    }
}
