package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.ops.config.FileLocation;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The text of a file, and what messages call it. */
public record Source(String name, String text) {
    enum Kind {
        YAML,
        MODPROBE,
        ROUTES
    }

    private static final Pattern DIRECTIVE = Pattern.compile(
            "(options|alias|install|remove|blacklist|softdep|weakdep)\\s+[^\\s:]", Pattern.CASE_INSENSITIVE);
    /** A line of options, however its directive is spelt. */
    private static final Pattern OPTIONS = Pattern.compile("\\s*+(?:[\\w-]++\\s++){1,2}['\"]?[\\w-]++=");

    private static final Pattern ROUTE =
            Pattern.compile("(tcp|o2ib|gni|gip|ptlf|kfi|efa|bxi3f)[0-9]*\\s*:", Pattern.CASE_INSENSITIVE);

    /** Reads UTF-8, or UTF-16 after its byte order mark. A stray byte, as of Latin-1 in a comment, is no fault. */
    public static Source of(String name, byte[] bytes) {
        int mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
        boolean wide = mark == 0xfeff || mark == 0xfffe;
        return new Source(name, new String(bytes, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8));
    }

    FileLocation place(int line) {
        return new FileLocation(name, line);
    }

    /** Returns the lines without trailing space, and without the marks that joined files may have on any line. */
    Stream<String> lines() {
        return text.lines().map(line -> line.replace("\ufeff", "").stripTrailing());
    }

    /** Copies no line, so it is safe before the others are. */
    int longestLine() {
        int longest = 0;
        for (int i = 0, length = 0; i < text.length(); i++) {
            length = text.charAt(i) == '\n' || text.charAt(i) == '\r' ? 0 : length + 1;
            longest = Math.max(longest, length);
        }
        return longest;
    }

    /** The first line that is not a comment tells. */
    Kind kind() {
        String first = lines().map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#") && !line.equals("---"))
                .findFirst()
                .orElse("");
        // Else a slip in the first line would hide a whole file of a folder.
        Stream<String> telling = first.contains(":") ? Stream.of(first) : lines();
        if (DIRECTIVE.matcher(first).lookingAt()
                || telling.anyMatch(line -> OPTIONS.matcher(line).lookingAt())) {
            return Kind.MODPROBE;
        }
        return ROUTE.matcher(first).lookingAt() ? Kind.ROUTES : Kind.YAML;
    }
}
