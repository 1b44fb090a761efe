package io.jlnet.internal.ops.control.text;

import io.jlnet.internal.runtime.log.Escaping;
import java.util.List;
import java.util.Map;

/** Writes a tree of maps, lists, strings, numbers and booleans as one line of JSON, in printable ASCII. */
public final class JsonWriter {
    private static final int PART = 16 << 10;

    /** Takes the text in parts. */
    @FunctionalInterface
    public interface Sink<E extends Exception> {
        void accept(String part) throws E;
    }

    private JsonWriter() {}

    public static String write(Object tree) {
        StringBuilder all = new StringBuilder();
        write(tree, all::append);
        return all.toString();
    }

    public static <E extends Exception> void write(Object tree, Sink<E> sink) throws E {
        StringBuilder out = new StringBuilder();
        append(out, tree, sink);
        sink.accept(out.toString());
    }

    private static <E extends Exception> void append(StringBuilder out, Object value, Sink<E> sink) throws E {
        String separator = "";
        if (value instanceof Map<?, ?> map) {
            out.append('{');
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                quote(out.append(separator), entry.getKey().toString(), sink);
                append(out.append(':'), entry.getValue(), sink);
                separator = ",";
            }
            out.append('}');
        } else if (value instanceof List<?> list) {
            out.append('[');
            for (Object item : list) {
                append(out.append(separator), item, sink);
                separator = ",";
            }
            out.append(']');
        } else if (value instanceof Number || value instanceof Boolean) {
            out.append(value);
        } else {
            quote(out, value.toString(), sink);
        }
    }

    private static <E extends Exception> void quote(StringBuilder out, String text, Sink<E> sink) throws E {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') {
                out.append('\\').append(c);
            } else if (c == '\n') {
                out.append("\\n");
            } else {
                Escaping.appendAscii(out, c);
            }
            if (out.length() >= PART) {
                sink.accept(out.toString());
                out.setLength(0);
            }
        }
        out.append('"');
    }
}
