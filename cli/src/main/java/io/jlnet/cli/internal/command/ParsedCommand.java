package io.jlnet.cli.internal.command;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a command line asks for. */
sealed interface ParsedCommand {
    /** A command, with its options by name and its peers as {@code nids}. */
    record Run(Command command, Map<String, String> arguments) implements ParsedCommand {}

    /** The help or the version. */
    record Text(String text) implements ParsedCommand {}

    /** A usage error, in a command if the line got as far as naming one. */
    record UsageError(@Nullable Command command, String message) implements ParsedCommand {}
}
