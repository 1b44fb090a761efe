package io.jlnet.internal.control.text;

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

    private final String text;
    private int at;

    private JsonReader(String text) {
        this.text = text;
    }

    /**
     * Reads a text that is one object.
     *
     * @throws IllegalArgumentException if it is anything else, or nested too deeply
     */
    public static Map<String, Object> read(String text) {
        JsonReader reader = new JsonReader(text);
        reader.expect('{');
        Map<String, Object> object = reader.object(1);
        reader.skipSpace();
        if (reader.at < text.length()) {
            throw reader.bad("text after the object");
        }
        return object;
    }

    private Object value(int depth) {
        if (depth > MAX_DEPTH) {
            throw bad("nested too deeply");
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

    private String string() {
        StringBuilder string = new StringBuilder();
        for (char c = next(); c != '"'; c = next()) {
            string.append(c == '\\' ? escaped() : c);
        }
        return string.toString();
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
        int start = at;
        while (at < text.length() && at - start < MAX_NUMBER_LENGTH && ",]} \t\r\n".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String word = text.substring(start, at);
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

    private char next() {
        if (at == text.length()) {
            throw bad("cut short");
        }
        return text.charAt(at++);
    }

    private void skipSpace() {
        while (at < text.length() && text.charAt(at) <= ' ') {
            at++;
        }
    }

    private boolean take(char wanted) {
        skipSpace();
        boolean found = at < text.length() && text.charAt(at) == wanted;
        at += found ? 1 : 0;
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
