package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.Value;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One directive of a modprobe file, with the lines that continue it.
 *
 * @param directive in lower case
 * @param module in lower case, and with underscores, since modprobe takes hyphens for the same
 * @param rest has a newline wherever a line was continued
 */
record ModprobeLine(FileLocation location, String directive, String module, String rest) {
    private static final Pattern HEAD = Pattern.compile("\\s*+([^\\s#]\\S*+)\\s*+(\\S*+)");

    static void forEach(Source source, Consumer<ModprobeLine> action) {
        int number = 0;
        for (Iterator<String> lines = source.lines().iterator(); lines.hasNext(); ) {
            FileLocation location = source.location(++number);
            StringBuilder text = new StringBuilder(lines.next().strip());
            while (!text.isEmpty() && text.charAt(text.length() - 1) == '\\') {
                text.setCharAt(text.length() - 1, '\n');
                text.append(lines.hasNext() ? lines.next() : "");
                number++;
                Bounds.require(location, text.length(), Bounds.LINE, "characters in a line");
            }
            Matcher head = HEAD.matcher(text);
            if (head.lookingAt()) {
                int line = location.line()
                        + (int) head.group().chars().filter(c -> c == '\n').count();
                action.accept(new ModprobeLine(
                        source.location(line),
                        head.group(1).toLowerCase(Locale.ROOT),
                        name(head.group(2)),
                        text.substring(head.end())));
            }
        }
    }

    private static String name(String written) {
        return written.toLowerCase(Locale.ROOT).replace('-', '_');
    }

    /** Reads words such as {@code key=value} and {@code key="two words"}. */
    List<Value> options() {
        Bounds.require(location, rest.length(), Bounds.CHARACTERS, "characters in a line");
        List<Value> options = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        int line = location.line();
        FileLocation start = location;
        char quote = 0;
        for (int i = 0; i <= rest.length(); i++) {
            char c = i < rest.length() ? rest.charAt(i) : ' ';
            if (word.isEmpty() && quote == 0) {
                start = new FileLocation(location.file(), line);
                if (c == '#') {
                    break;
                }
            }
            if (c == '\n') {
                line++;
            } else if (c == '"' || c == '\'') {
                // Quotes within quotes, as in 'ip2nets="..."', are dropped too.
                quote = quote == 0 ? c : quote == c ? 0 : quote;
            } else if (quote != 0 || !Character.isWhitespace(c)) {
                word.append(c);
            } else if (!word.isEmpty()) {
                options.add(option(start, word.toString()));
                word.setLength(0);
            }
        }
        if (quote != 0) {
            throw start.error("the quote " + quote + " is not closed; a line that goes on must end with a backslash");
        }
        return options;
    }

    private static Value option(FileLocation location, String word) {
        int equals = word.indexOf('=');
        if (equals <= 0) {
            throw location.error("expected name=value, not '" + word + "'; a value with spaces needs quotes");
        }
        return new Value(
                location,
                name(word.substring(0, equals)),
                word.substring(equals + 1).strip());
    }
}
