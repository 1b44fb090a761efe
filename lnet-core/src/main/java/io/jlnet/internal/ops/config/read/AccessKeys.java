package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.ops.config.StartOption;
import io.jlnet.internal.ops.config.Value;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Reads the keys of lnet.conf that decide who gets in. */
final class AccessKeys {
    private AccessKeys() {}

    /** Returns whether there were any. */
    static boolean read(Fields entry, ConfigBuilder draft) {
        for (StartOption option : StartOption.values()) {
            // Far more often a template's unset variable than a wish for the default.
            entry.refuseEmpty(option.key());
            if (option != StartOption.ALLOW) {
                entry.ifGiven(option.key(), value -> draft.set(option, value));
            }
        }
        List<Item.Pair> lists = entry.all(StartOption.ALLOW.key());
        if (!lists.isEmpty()) {
            Item.Pair last = lists.get(lists.size() - 1);
            StringJoiner nids = new StringJoiner(" ");
            for (Item item : last.items()) {
                nids.add(new Item.Pair(item.place(), last.key(), item).value().text());
            }
            Bounds.require(last.place(), nids.length(), Bounds.RULE_TEXT, "characters in the allow-list");
            if (lists.size() > 1 || draft.config.startOptions.containsKey(StartOption.ALLOW)) {
                draft.warnings.add(last.place(), "'allow' replaces an earlier list");
            }
            draft.set(StartOption.ALLOW, new Value(last.place(), last.key(), nids.toString()));
        }
        return Stream.of(StartOption.values())
                .anyMatch(option -> !entry.all(option.key()).isEmpty());
    }
}
