package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.Value;
import java.util.List;

/** A node of a YAML file with its line. Unlike a map, it keeps repeated keys. */
sealed interface Item {
    FileLocation location();

    record Text(FileLocation location, String text) implements Item {}

    record Sequence(FileLocation location, List<Item> items) implements Item {}

    record Mapping(FileLocation location, List<Pair> pairs) implements Item {}

    /** The key is in lower case. */
    record Pair(FileLocation location, String key, Item item) {
        boolean isEmpty() {
            return item instanceof Text text && text.text.isEmpty();
        }

        Value value() {
            if (item instanceof Text text) {
                return new Value(location, key, text.text);
            }
            throw location.error("'" + key + "' takes one value; is the line after it indented too far?");
        }

        /** Returns a list's items. Anything else is a list of one, or of none. */
        List<Item> items() {
            return item instanceof Sequence list ? list.items : isEmpty() ? List.of() : List.of(item);
        }
    }
}
