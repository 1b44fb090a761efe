package io.jlnet.cli.internal.command;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Replaces lctl's other names for a command with the name that the grammar has. */
final class LctlSpellings {
    static final String HELP =
            "It also takes lctl's show_route, 'net up|down', and net_drop and net_delay with add, del,"
                    + " reset or list, after a space or a '_'.";

    private static final Map<String, Command> COMMANDS = commands();

    private LctlSpellings() {}

    private static Map<String, Command> commands() {
        Map<String, Command> commands = new HashMap<>(Map.of(
                "show_route", Command.ROUTE_LIST,
                "net up", Command.NETWORK_UP,
                "net configure", Command.NETWORK_UP,
                "network configure", Command.NETWORK_UP,
                "net down", Command.NETWORK_DOWN,
                "net unconfigure", Command.NETWORK_DOWN,
                "network unconfigure", Command.NETWORK_DOWN));
        Map<String, Command> faults = Map.of(
                "net_drop add", Command.DROP_ADD,
                "net_drop del", Command.DROP_DEL,
                "net_drop reset", Command.DROP_RESET,
                "net_drop list", Command.DROP_LIST,
                "net_delay add", Command.DELAY_ADD,
                "net_delay del", Command.DELAY_DEL,
                "net_delay reset", Command.DELAY_RESET,
                "net_delay list", Command.DELAY_LIST);
        for (Map.Entry<String, Command> fault : faults.entrySet()) {
            commands.put(fault.getKey(), fault.getValue());
            commands.put(fault.getKey().replace(' ', '_'), fault.getValue());
        }
        return commands;
    }

    static List<String> replace(List<String> words) {
        int at = 0;
        while (at < words.size() && words.get(at).startsWith("-")) {
            // Before the command, only these two have a value in a word of its own.
            at += "--socket".startsWith(words.get(at))
                            || "--node".startsWith(words.get(at))
                            || "--net".startsWith(words.get(at))
                    ? 2
                    : 1;
        }
        for (int end = at + 1; end <= Math.min(at + 2, words.size()); end++) {
            Command command = COMMANDS.get(String.join(" ", words.subList(at, end)));
            if (command != null) {
                List<String> replaced = new ArrayList<>(words.subList(0, at));
                replaced.addAll(List.of(command.words.split(" ", -1)));
                replaced.addAll(words.subList(end, words.size()));
                return replaced;
            }
        }
        return words;
    }
}
