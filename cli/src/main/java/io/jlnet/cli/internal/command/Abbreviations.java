package io.jlnet.cli.internal.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Expands abbreviated long options as getopt does. picocli abbreviates by a different rule. */
final class Abbreviations {
    private Abbreviations() {}

    static List<String> expand(CommandLine parser, List<String> words) {
        List<String> full = new ArrayList<>(words);
        CommandLine level = parser;
        for (int i = 0; i < full.size() && !full.get(i).equals("--"); i++) {
            String[] parts = full.get(i).split("=", 2);
            if (parts[0].matches("--.+")) {
                parts[0] = nameOf(level, parts[0]);
                full.set(i, String.join("=", parts));
            }
            OptionSpec option = level.getCommandSpec().optionsMap().get(full.get(i));
            level = Objects.requireNonNullElse(level.getSubcommands().get(full.get(i)), level);
            if (option != null) {
                i += option.arity().min();
            }
        }
        return full;
    }

    private static String nameOf(CommandLine level, String given) {
        if (level.getCommandSpec().optionsMap().containsKey(given)) {
            return given;
        }
        List<String> fitting = level.getCommandSpec().options().stream()
                // Scripts for lnetctl mean --net, --nid or --non_mr by a shorter prefix.
                .filter(option -> given.length() > "--no".length()
                        || !option.longestName().equals("--node"))
                .flatMap(option -> Stream.of(option.names())
                        .filter(name -> name.startsWith(given))
                        .limit(1))
                .toList();
        if (fitting.size() > 1) {
            throw new ParameterException(level, given + " could be " + String.join(" or ", fitting));
        }
        return fitting.isEmpty() ? given : fitting.get(0);
    }
}
