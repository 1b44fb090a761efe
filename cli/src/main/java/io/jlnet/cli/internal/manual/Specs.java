package io.jlnet.cli.internal.manual;

import io.jlnet.internal.protocol.policy.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** Reads picocli's model of the grammar. */
final class Specs {
    private Specs() {}

    /** What a shell can offer for a value. */
    enum Offer {
        FILES,
        INTERFACES,
        SETTINGS,
        NOTHING
    }

    static List<CommandSpec> children(CommandSpec command) {
        return command.subcommands().values().stream()
                .map(CommandLine::getCommandSpec)
                .toList();
    }

    /** Returns a command and all below it, each before its children. */
    static List<CommandSpec> family(CommandSpec command) {
        List<CommandSpec> family = new ArrayList<>(List.of(command));
        children(command).forEach(child -> family.addAll(family(child)));
        return family;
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

    static Offer offer(ArgSpec argument) {
        return switch (argument.paramLabel()) {
            case "FILE", "PATH" -> Offer.FILES;
            case "NAMES" -> Offer.INTERFACES;
            case "NAME" -> Offer.SETTINGS;
            default -> Offer.NOTHING;
        };
    }

    static String settings() {
        return Stream.of(Setting.values()).map(Setting::key).collect(Collectors.joining(" "));
    }
}
