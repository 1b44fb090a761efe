package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.ops.config.StartOption;
import io.jlnet.internal.ops.config.Value;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Reads the keys of lnet.conf for ports and access. */
final class AccessKeys {
    private AccessKeys() {}

    /** Returns whether there were any. */
    static boolean read(Fields entry, ConfigBuilder builder) {
        for (StartOption option : StartOption.values()) {
            // An empty value usually means a template's unset variable, not a request for the default.
            entry.refuseEmpty(option.key());
            if (option != StartOption.ALLOW) {
                entry.ifGiven(option.key(), value -> builder.set(option, value));
            }
        }
        List<Item.Pair> lists = entry.all(StartOption.ALLOW.key());
        if (!lists.isEmpty()) {
            Item.Pair last = lists.get(lists.size() - 1);
            StringJoiner nids = new StringJoiner(" ");
            for (Item item : last.items()) {
                nids.add(
                        new Item.Pair(item.location(), last.key(), item).value().text());
            }
            Bounds.require(last.location(), nids.length(), Bounds.RULE_TEXT, "characters in the allow-list");
            if (lists.size() > 1 || builder.config.startOptions.containsKey(StartOption.ALLOW)) {
                builder.warnings.add(last.location(), "'allow' replaces an earlier list");
            }
            builder.set(StartOption.ALLOW, new Value(last.location(), last.key(), nids.toString()));
        }
        return Stream.of(StartOption.values())
                .anyMatch(option -> !entry.all(option.key()).isEmpty());
    }
}
