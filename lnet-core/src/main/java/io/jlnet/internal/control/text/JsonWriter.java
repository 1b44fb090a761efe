package io.jlnet.internal.control.text;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Writes a tree of maps, lists, strings, numbers and booleans as one line of JSON, in printable ASCII. */
public final class JsonWriter {
    private JsonWriter() {}

    public static String write(Object tree) {
        return append(new StringBuilder(), tree).toString();
    }

    private static StringBuilder append(StringBuilder out, Object value) {
        String separator = "";
        if (value instanceof Map<?, ?> map) {
            out.append('{');
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                quote(out.append(separator), entry.getKey().toString()).append(':');
                append(out, entry.getValue());
                separator = ",";
            }
            return out.append('}');
        }
        if (value instanceof List<?> list) {
            out.append('[');
            for (Object item : list) {
                append(out.append(separator), item);
                separator = ",";
            }
            return out.append(']');
        }
        return value instanceof Number || value instanceof Boolean ? out.append(value) : quote(out, value.toString());
    }

    private static StringBuilder quote(StringBuilder out, String text) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') {
                out.append('\\').append(c);
            } else if (c == '\n') {
                out.append("\\n");
            } else if (c < ' ' || c > '~') {
                out.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                out.append(c);
            }
        }
        return out.append('"');
    }
}
