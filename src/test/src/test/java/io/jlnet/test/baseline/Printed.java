package io.jlnet.test.baseline;

import io.jlnet.cli.Main;
import io.jlnet.internal.ops.control.text.JsonReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** What a command line has printed with {@code --json}. */
record Printed(int status, String out, String err) {
    static Printed by(Path socket, String line) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        List<String> words = new ArrayList<>(List.of(line.split(" ", -1)));
        words.addAll(List.of("--json", "--socket", socket.toString()));
        int status = Main.run(words.toArray(String[]::new), new PrintWriter(out), new PrintWriter(err));
        return new Printed(status, out.toString(), err.toString());
    }

    /** Returns the path and the type of each value of a JSON text, as in {@code .net[]."net type" string}. */
    static Set<String> keysOf(String json) {
        Set<String> keys = new TreeSet<>();
        walk(
                json,
                (path, value) -> keys.add(path.replaceAll("(?<!cpt)\\[[0-9]+]", "[]")
                                .replaceAll("nid-[0-9]+", "nid-N") + " " + typeOf(value)));
        return keys;
    }

    /** Visits all that is neither an object nor an array. */
    static void walk(String json, BiConsumer<String, Object> visitor) {
        if (!json.isEmpty()) {
            walk("", JsonReader.read("{\"all\":" + json + "}").get("all"), visitor);
        }
    }

    private static void walk(String path, Object value, BiConsumer<String, Object> visitor) {
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, inner) ->
                    walk(path + "." + (key.toString().matches("\\w+") ? key : "\"" + key + "\""), inner, visitor));
        } else if (value instanceof List<?> list) {
            for (int i = 0; i < list.size(); i++) {
                walk(path + "[" + i + "]", list.get(i), visitor);
            }
        } else {
            visitor.accept(path, value);
        }
    }

    private static String typeOf(Object value) {
        return value instanceof Number ? "number" : value instanceof Boolean ? "boolean" : "string";
    }
}
