package io.jlnet.cli.internal.manual;

import io.jlnet.internal.protocol.policy.Setting;
import java.io.File;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** The completion scripts, which picocli writes. They do not need the bash-completion package. */
final class Completion {
    /** picocli takes only fixed candidates, so this one is replaced with a command afterwards. */
    private static final String INTERFACES = "@INTERFACES@";

    private static final String ZSH = """
            #compdef jlnetctl
            # The script runs in bash, because under bashcompinit it would change this shell's options and aliases.

            _jlnetctl_candidates() {
              bash -s -- "$@" <<'END_OF_BASH'
            %s
            compopt() { [[ $2 != filenames ]] || exit 1; } # zsh completes file names itself.
            COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$*
            _complete_jlnetctl
            echo "${COMPREPLY[@]}"
            END_OF_BASH
            }

            local candidates
            if candidates=$(_jlnetctl_candidates "${(@)words[1,CURRENT-1]}" "$PREFIX" 2>/dev/null); then
              compadd -- ${=candidates}
            else
              _files
            fi
            """;

    private Completion() {}

    static String forBash(CommandSpec program) {
        return AutoComplete.bash(program.name(), new CommandLine(withCandidates(program)))
                .replace('"' + INTERFACES + '"', "$(basename -a /sys/class/net/*/)");
    }

    static String forZsh(CommandSpec program) {
        return ZSH.formatted(forBash(program));
    }

    /** Copies the grammar with the types and candidates that picocli completes by. The parser takes values as text. */
    private static CommandSpec withCandidates(CommandSpec command) {
        CommandSpec copy = CommandSpec.create().name(command.name());
        for (OptionSpec option : command.options()) {
            copy.addOption(OptionSpec.builder(option.names())
                    .paramLabel(option.paramLabel())
                    .type(typeOf(option))
                    .completionCandidates(candidatesOf(option))
                    .build());
        }
        for (PositionalParamSpec operand : command.positionalParameters()) {
            copy.addPositional(PositionalParamSpec.builder()
                    .index(operand.index())
                    .paramLabel(operand.paramLabel())
                    .type(typeOf(operand))
                    .completionCandidates(candidatesOf(operand))
                    .build());
        }
        Specs.children(command).forEach(child -> copy.addSubcommand(child.name(), withCandidates(child)));
        return copy;
    }

    private static Class<?> typeOf(ArgSpec argument) {
        return switch (argument.paramLabel()) {
            case "FILE", "PATH" -> File.class;
            default -> argument.isOption() && argument.arity().min() == 0 ? boolean.class : String.class;
        };
    }

    private static @Nullable List<String> candidatesOf(ArgSpec argument) {
        return switch (argument.paramLabel()) {
            case "NAMES" -> List.of(INTERFACES);
            case "NAME" -> Stream.of(Setting.values()).map(Setting::key).toList();
            default -> null;
        };
    }
}
