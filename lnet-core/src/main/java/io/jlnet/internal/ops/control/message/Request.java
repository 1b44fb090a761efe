package io.jlnet.internal.ops.control.message;

import io.jlnet.internal.ops.config.read.Bounds;
import io.jlnet.internal.ops.control.text.JsonReader;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import java.io.IOException;
import java.io.Reader;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A command for a node, with its arguments as the user typed them, by the names of jlnetctl's options. A method that
 * reads an argument throws {@link IllegalArgumentException} for a bad one.
 */
public record Request(String command, Map<String, String> arguments) {
    /** Changes only when a release can no longer understand an older one. */
    public static final long VERSION = 1;

    /** Room for the largest configuration, with its line ends and quotes escaped. */
    public static final int MAX_BYTES = 64 << 20;

    /** The prefix of the arguments that hold a file's text. */
    public static final String FILE_TEXT = "text.";

    private static final int MAX_VALUES = 4 * Bounds.FILES;

    /** The limit for everything except the files' text. */
    private static final int MAX_CHARACTERS = 1 << 20;

    private static final int DEFAULT_TIMEOUT_SECONDS = 10;
    private static final int MAX_TIMEOUT_SECONDS = 3600;

    public Map<String, Object> toTree() {
        return Tree.of("version", VERSION, "command", command, "arguments", arguments);
    }

    /** Reads a request from outside, which must not be able to fill the heap. */
    public static Request fromJson(Reader json) throws IOException {
        Map<String, Object> fields = JsonReader.read(json, MAX_VALUES, Bounds.BYTES + MAX_CHARACTERS);
        if (lengthWithoutFiles(fields) > MAX_CHARACTERS) {
            throw new IllegalArgumentException(
                    "a request has at most " + MAX_CHARACTERS + " characters, apart from its files");
        }
        return fromTree(fields);
    }

    private static long lengthWithoutFiles(Object tree) {
        if (tree instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .mapToLong(entry -> lengthWithoutFiles(entry.getKey())
                            + (entry.getKey().toString().startsWith(FILE_TEXT) && entry.getValue() instanceof String
                                    ? 0
                                    : lengthWithoutFiles(entry.getValue())))
                    .sum();
        }
        return tree instanceof List<?> list
                ? list.stream().mapToLong(Request::lengthWithoutFiles).sum()
                : tree.toString().length();
    }

    private static Request fromTree(Map<String, Object> fields) {
        requireVersion(fields);
        if (!(fields.get("command") instanceof String command
                && fields.getOrDefault("arguments", Map.of()) instanceof Map<?, ?> given)) {
            throw new IllegalArgumentException("a request has a command, and an object of arguments");
        }
        Map<String, String> arguments = new LinkedHashMap<>();
        for (Map.Entry<?, ?> argument : given.entrySet()) {
            if (!(argument.getValue() instanceof String value)) {
                throw new IllegalArgumentException("the argument '" + argument.getKey() + "' is not a string");
            }
            arguments.put(argument.getKey().toString(), value);
        }
        return new Request(command, arguments);
    }

    static void requireVersion(Map<String, Object> message) {
        if (!(message.get("version") instanceof Long version && version == VERSION)) {
            throw new IllegalArgumentException(
                    "control protocol version " + message.get("version") + " is not supported, only " + VERSION);
        }
    }

    /** Refuses any other argument, so that an older node never ignores what a newer client asks. */
    public void allowOnly(String... names) {
        for (String name : arguments.keySet()) {
            if (!List.of(names).contains(name)) {
                throw new IllegalArgumentException("the running node takes no --" + name + " for '" + command + "'");
            }
        }
    }

    public boolean has(String name) {
        return arguments.containsKey(name);
    }

    public String text(String name) {
        String value = arguments.get(name);
        if (value == null) {
            throw new IllegalArgumentException("--" + name + " is missing");
        }
        return value;
    }

    public int number(String name, int otherwise) {
        return has(name) ? number(name) : otherwise;
    }

    public int number(String name) {
        try {
            return Integer.parseInt(text(name));
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("--" + name + " takes a whole number, not '" + text(name) + "'", e);
        }
    }

    public int verbosity() {
        int level = number("verbose", 0);
        if (level < 0) {
            throw new IllegalArgumentException("--verbose takes a level of 0 or more, not " + level);
        }
        return level;
    }

    /** Returns whether a switch is on. */
    public boolean isSet(String name) {
        String value = arguments.getOrDefault(name, "false");
        if (!value.equals("true") && !value.equals("false")) {
            throw new IllegalArgumentException("--" + name + " is true or false, not '" + value + "'");
        }
        return value.equals("true");
    }

    /** Returns whether {@code --all} is given, for a command that takes either that or another argument. */
    public boolean isAllInsteadOf(String name) {
        if (isSet("all") == has(name)) {
            throw new IllegalArgumentException("give either --" + name + " or --all");
        }
        return isSet("all");
    }

    /** Returns the constant that an argument names, in any letter case. */
    public <T extends Enum<T>> T choice(String name, T otherwise) {
        if (!has(name)) {
            return otherwise;
        }
        List<String> words = new ArrayList<>();
        for (T value : otherwise.getDeclaringClass().getEnumConstants()) {
            if (Tree.word(value).equalsIgnoreCase(text(name))) {
                return value;
            }
            words.add(Tree.word(value));
        }
        throw new IllegalArgumentException("--" + name + " is one of " + words + ", not '" + text(name) + "'");
    }

    public Duration timeout() {
        return seconds("timeout", Duration.ofSeconds(DEFAULT_TIMEOUT_SECONDS), false, MAX_TIMEOUT_SECONDS);
    }

    /** Returns how long {@code net add} waits for its interfaces. */
    public Duration waitTime() {
        return seconds("wait", Duration.ZERO, true, MAX_TIMEOUT_SECONDS);
    }

    public Duration seconds(String name, Duration otherwise, boolean mayBeZero, int most) {
        if (!has(name)) {
            return otherwise;
        }
        String seconds = text(name);
        long millis = seconds.matches("[0-9]{1,9}|[0-9]{0,9}\\.[0-9]{1,9}")
                ? new BigDecimal(seconds).movePointRight(3).longValue()
                : -1;
        if (millis < (mayBeZero ? 0 : 1) || millis > most * 1000L) {
            throw new IllegalArgumentException("--" + name + " takes " + (mayBeZero ? "0" : "0.001") + " to " + most
                    + " seconds, not '" + seconds + "'");
        }
        return Duration.ofMillis(millis);
    }

    /** Returns the NIDs that a list of NIDs, ranges and host names stands for; none if it is not given. */
    public List<Nid> nids(String name) {
        return has(name) ? NidList.resolve(text(name)).expand(1024) : List.of();
    }

    public Nid nid(String name) {
        return Nid.resolve(text(name));
    }

    /** Returns the items of a list with commas between them; none if it is not given. */
    public List<String> words(String name) {
        return has(name)
                ? Stream.of(text(name).split(",", -1)).map(String::strip).toList()
                : List.of();
    }
}
