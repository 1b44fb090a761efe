package io.jlnet.internal.ops.control.text;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads JSON, except {@code null}, into maps, lists, strings, booleans, longs and decimals. */
public final class JsonReader {
    private static final int MAX_DEPTH = 16;
    private static final int MAX_NUMBER_LENGTH = 32;

    private static final int PART = 64 << 10;

    private final Reader input;
    private final long maxValues;
    private final long maxCharacters;
    private final char[] buffer = new char[8192];
    private int position;
    private int limit;
    private long at;
    private long values;
    private long characters;

    private JsonReader(Reader input, long maxValues, long maxCharacters) {
        this.input = input;
        this.maxValues = maxValues;
        this.maxCharacters = maxCharacters;
    }

    /**
     * Reads a text that is one object.
     *
     * @throws IllegalArgumentException if it is anything else, or nested too deeply
     */
    public static Map<String, Object> read(String text) {
        return new JsonReader(new StringReader(text), Long.MAX_VALUE, Long.MAX_VALUE).whole();
    }

    /** As {@link #read(String)}, but refuses more than so many values, or characters in all strings. */
    public static Map<String, Object> read(Reader input, long maxValues, long maxCharacters) throws IOException {
        try {
            return new JsonReader(input, maxValues, maxCharacters).whole();
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    private Map<String, Object> whole() {
        expect('{');
        Map<String, Object> object = object(1);
        skipSpace();
        if (peek() >= 0) {
            throw bad("text after the object");
        }
        return object;
    }

    private Object value(int depth) {
        if (depth > MAX_DEPTH) {
            throw bad("nested too deeply");
        }
        if (++values > maxValues) {
            throw bad("more than " + maxValues + " values");
        }
        if (take('{')) {
            return object(depth + 1);
        }
        if (take('[')) {
            return list(depth + 1);
        }
        return take('"') ? string() : word();
    }

    private Map<String, Object> object(int depth) {
        Map<String, Object> object = new LinkedHashMap<>();
        if (!take('}')) {
            do {
                expect('"');
                String key = string();
                expect(':');
                object.put(key, value(depth));
            } while (take(','));
            expect('}');
        }
        return object;
    }

    private List<Object> list(int depth) {
        List<Object> list = new ArrayList<>();
        if (!take(']')) {
            do {
                list.add(value(depth));
            } while (take(','));
            expect(']');
        }
        return list;
    }

    /** In parts, since a builder that doubles would need three times a long string's size. */
    private String string() {
        List<String> parts = new ArrayList<>(0);
        StringBuilder part = new StringBuilder();
        for (char c = next(); c != '"'; c = next()) {
            part.append(c == '\\' ? escaped() : c);
            if (++characters > maxCharacters) {
                throw bad("more than " + maxCharacters + " characters in its strings");
            }
            if (part.length() == PART) {
                parts.add(part.toString());
                part = new StringBuilder();
            }
        }
        if (parts.isEmpty()) {
            return part.toString();
        }
        parts.add(part.toString());
        return String.join("", parts);
    }

    private char escaped() {
        char c = next();
        if (c == 'u') {
            return (char) (hexDigit() << 12 | hexDigit() << 8 | hexDigit() << 4 | hexDigit());
        }
        int known = "\"\\/bfnrt".indexOf(c);
        if (known < 0) {
            throw bad("unknown escape");
        }
        return "\"\\/\b\f\n\r\t".charAt(known);
    }

    private int hexDigit() {
        char c = next();
        if (!HexFormat.isHexDigit(c)) {
            throw bad("expected a hexadecimal digit");
        }
        return HexFormat.fromHexDigit(c);
    }

    private Object word() {
        StringBuilder read = new StringBuilder();
        while (peek() >= 0 && read.length() < MAX_NUMBER_LENGTH && ",]} \t\r\n".indexOf(peek()) < 0) {
            read.append(next());
        }
        String word = read.toString();
        if (word.equals("true") || word.equals("false")) {
            return Boolean.valueOf(word);
        }
        try {
            if (word.indexOf('.') >= 0) {
                return new BigDecimal(word);
            }
            return Long.valueOf(word);
        } catch (NumberFormatException e) {
            throw bad("expected a value");
        }
    }

    /** Returns the next character without taking it, or -1 at the end. */
    private int peek() {
        if (position == limit) {
            try {
                position = 0;
                limit = Math.max(0, input.read(buffer));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return position < limit ? buffer[position] : -1;
    }

    private char next() {
        if (peek() < 0) {
            throw bad("cut short");
        }
        at++;
        return buffer[position++];
    }

    private void skipSpace() {
        while (peek() >= 0 && peek() <= ' ') {
            next();
        }
    }

    private boolean take(char wanted) {
        skipSpace();
        boolean found = peek() == wanted;
        if (found) {
            next();
        }
        return found;
    }

    private void expect(char wanted) {
        if (!take(wanted)) {
            throw bad("expected " + wanted);
        }
    }

    private IllegalArgumentException bad(String what) {
        return new IllegalArgumentException("bad JSON at offset " + at + ": " + what);
    }
}
