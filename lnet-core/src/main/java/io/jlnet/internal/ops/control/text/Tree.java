package io.jlnet.internal.ops.control.text;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Builds the ordered maps that results are made of. */
public final class Tree {
    private Tree() {}

    /** Returns a mutable map of keys and values given in turn. */
    public static Map<String, Object> of(Object... keysAndValues) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            map.put((String) keysAndValues[i], keysAndValues[i + 1]);
        }
        return map;
    }

    /** Returns a constant as results and arguments spell it, such as {@code warming-up}. */
    public static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
