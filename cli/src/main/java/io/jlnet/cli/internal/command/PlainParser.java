package io.jlnet.cli.internal.command;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the usual kind of line, a command and then its options, without picocli, whose loading takes longer than all the
 * rest of a command. It must agree with {@link FullParser} on every line that it takes.
 */
final class PlainParser {
    private PlainParser() {}

    /** Returns null for any other line, right or wrong. */
    static @Nullable ParsedCommand parse(List<String> words) {
        // The longer name first, since one command's may begin with another's.
        for (int length = Math.min(3, words.size()); length > 0; length--) {
            for (Command command : Command.values()) {
                if (words.subList(0, length).equals(List.of(command.words.split(" ", -1)))) {
                    return parse(command, new ArrayDeque<>(words.subList(length, words.size())));
                }
            }
        }
        return null;
    }

    private static @Nullable ParsedCommand parse(Command command, Deque<String> rest) {
        Map<String, String> arguments = new LinkedHashMap<>();
        List<String> operands = new ArrayList<>();
        while (!rest.isEmpty()) {
            String word = rest.remove();
            if (!word.startsWith("-")) {
                operands.add(word);
                continue;
            }
            Option option = find(command, word);
            if (option == null || arguments.containsKey(option.name())) {
                return null;
            }
            if (option.label().isEmpty()) {
                arguments.put(option.name(), "true");
            } else if (!rest.isEmpty() && !rest.element().startsWith("-")) {
                arguments.put(option.name(), rest.remove());
            } else if (option.isVerbose() && rest.isEmpty()) {
                arguments.put(option.name(), "1");
            } else {
                return null;
            }
        }
        if (!command.operands().isEmpty() && command.operands().get(0).required()) {
            return null;
        }
        if (command.takesNids() && !operands.isEmpty()) {
            arguments.put("nids", String.join(" ", operands));
        } else if (command == Command.SET && operands.size() == 2) {
            arguments.put("name", operands.get(0));
            arguments.put("value", operands.get(1));
        } else if (command.takesFile() && operands.size() == 1) {
            arguments.put("file", operands.get(0));
        } else if (command.takesNids() || command == Command.SET || command == Command.APPLY || !operands.isEmpty()) {
            return null;
        }
        return new ParsedCommand.Run(command, arguments);
    }

    private static @Nullable Option find(Command command, String word) {
        List<Option> options = new ArrayList<>(command.options);
        options.addAll(List.of(Option.JSON, Option.SOCKET, Option.NODE));
        for (Option option : options) {
            if (word.equals("--" + option.name()) || option.aliases().contains(word)) {
                return option;
            }
        }
        return null;
    }
}
