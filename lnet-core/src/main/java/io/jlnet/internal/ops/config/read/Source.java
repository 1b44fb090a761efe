package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.ops.config.FileLocation;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** The text of a file, and its name for messages. */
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

    /** Reads UTF-8, or the encoding that a byte order mark names. */
    public static Source of(String name, byte[] bytes) throws IOException {
        YamlUnicodeReader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes));
        StringWriter text = new StringWriter(bytes.length);
        try {
            reader.transferTo(text);
            return new Source(name, text.toString());
        } catch (CharacterCodingException e) {
            // The reader is strict, but a stray byte, such as Latin-1 in a comment, must not fail the file.
            return new Source(name, new String(bytes, reader.getEncoding()));
        }
    }

    FileLocation location(int line) {
        return new FileLocation(name, line);
    }

    /**
     * Returns the lines without trailing space, and without byte order marks, which concatenated files may have on any
     * line.
     */
    Stream<String> lines() {
        return text.lines().map(line -> line.replace("\ufeff", "").stripTrailing());
    }

    /** Allocates nothing, so it can check the limit before {@link #lines} copies a line. */
    int longestLine() {
        int longest = 0;
        for (int i = 0, length = 0; i < text.length(); i++) {
            length = text.charAt(i) == '\n' || text.charAt(i) == '\r' ? 0 : length + 1;
            longest = Math.max(longest, length);
        }
        return longest;
    }

    /** Detects the kind of file from its first line that is not a comment. */
    Kind kind() {
        String first = lines().map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#") && !line.equals("---"))
                .findFirst()
                .orElse("");
        // Look at every line, or a typo in the first would make a folder's reader skip the whole file.
        Stream<String> candidates = first.contains(":") ? Stream.of(first) : lines();
        if (DIRECTIVE.matcher(first).lookingAt()
                || candidates.anyMatch(line -> OPTIONS.matcher(line).lookingAt())) {
            return Kind.MODPROBE;
        }
        return ROUTE.matcher(first).lookingAt() ? Kind.ROUTES : Kind.YAML;
    }
}
