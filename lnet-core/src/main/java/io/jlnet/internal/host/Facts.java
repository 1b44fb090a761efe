package io.jlnet.internal.host;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects the facts of a snapshot, leaving out what could not be read. */
final class Facts {
    final Map<String, String> all = new HashMap<>();

    void put(String key, @Nullable Object value) {
        if (value != null && !value.toString().isEmpty()) {
            all.put(key, value.toString());
        }
    }
}
