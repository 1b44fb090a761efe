package io.jlnet.cli.internal.manual;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** Reads picocli's model of the grammar. */
final class Specs {
    private Specs() {}

    static List<CommandSpec> children(CommandSpec command) {
        return command.subcommands().values().stream()
                .map(CommandLine::getCommandSpec)
                .toList();
    }

    /** Returns a command and all below it, each before its children. */
    static List<CommandSpec> withDescendants(CommandSpec command) {
        List<CommandSpec> withDescendants = new ArrayList<>(List.of(command));
        children(command).forEach(child -> withDescendants.addAll(withDescendants(child)));
        return withDescendants;
    }

    static String help(CommandSpec command) {
        return String.join(" ", command.usageMessage().description());
    }

    static String help(ArgSpec argument) {
        return String.join(" ", argument.description());
    }

    /** A group has only the options that every command has; {@code selftest} is both a group and a command. */
    static boolean isOnlyAGroup(CommandSpec command) {
        return !command.subcommands().isEmpty()
                && children(command).stream()
                        .allMatch(child -> child.optionsMap()
                                .keySet()
                                .containsAll(command.optionsMap().keySet()));
    }
}
