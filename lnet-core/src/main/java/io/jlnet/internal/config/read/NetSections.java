package io.jlnet.internal.config.read;

import io.jlnet.internal.config.Tunable;
import io.jlnet.internal.config.Value;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code net}, {@code ip2nets} and {@code defaults} sections of lnet.conf. */
final class NetSections {
    private static final Set<String> SHOWN_ONLY = Set.of(
            "status",
            "statistics",
            "sent_stats",
            "received_stats",
            "dropped_stats",
            "health stats",
            "udsp info",
            "dev cpt",
            "tcp bonding",
            "refcount",
            "dial_only",
            "rdma_unavailable",
            "down_reason");

    private static final Pattern BETWEEN_WORDS = Pattern.compile("[\\s,]+(?![0-9,/ -]{0,200}])");

    private final Draft draft;

    NetSections(Draft draft) {
        this.draft = draft;
    }

    void net(Fields entry) {
        Value modern = entry.only("net type");
        Value type = modern != null ? modern : entry.only("net");
        if (type == null) {
            throw entry.missing("net type");
        }
        Net net = type.parse(Net::parse);
        if (net.equals(Net.LO)) {
            draft.config.sections.put("lo", 0);
            return;
        }
        List<Fields> locals = entry.nested("local NI(s)");
        if (modern == null && !locals.isEmpty()) {
            draft.warnings.add(type.place(), "'net' is read as 'net type', which lnetctl wants beside 'local NI(s)'");
        }
        // Before Multi-Rail, the net's own entry described its interface.
        if (locals.isEmpty()) {
            local(net, entry, Map.of());
            return;
        }
        Map<Tunable, Value> shared = Tuning.read(entry, Map.of());
        locals.forEach(local -> local(net, local, shared));
        entry.finish(SHOWN_ONLY);
    }

    private void local(Net net, Fields entry, Map<Tunable, Value> shared) {
        Map<Tunable, Value> tuning = Tuning.read(entry, shared);
        List<Value> names = interfaces(entry, tuning);
        Value written = entry.only("nid");
        Nid nid = written == null ? null : nid(net, written, !names.isEmpty());
        boolean clean = entry.finish(SHOWN_ONLY);
        if (names.isEmpty()) {
            if (nid == null && !clean) {
                // Were it taken for the net's default interface, a misspelt key would bring up the wrong one.
                throw entry.missing("interfaces");
            }
            draft.addInterface(entry.place(), net, null, nid, tuning);
        }
        for (int i = 0; i < names.size(); i++) {
            draft.addInterface(names.get(i).place(), net, names.get(i).text(), i == 0 ? nid : null, tuning);
        }
    }

    /** Beside an interface a NID is a mere hint, as lnetctl never reads it; and it is never looked up. */
    private @Nullable Nid nid(Net net, Value written, boolean isHint) {
        try {
            Nid nid = Nid.parse(written.text());
            if (!nid.net().equals(net)) {
                throw new IllegalArgumentException(nid + " is not on the net " + net);
            }
            return nid;
        } catch (IllegalArgumentException e) {
            if (!isHint) {
                throw written.place().flaw(String.valueOf(e.getMessage()));
            }
            draft.warnings.add(written.place(), e.getMessage() + "; the interface's own address is used");
            return null;
        }
    }

    private List<Value> interfaces(Fields entry, Map<Tunable, Value> tuning) {
        // 2.10 prints the driver's tunables among the interfaces.
        return words(entry, "interfaces", other -> {
            Fields block = new Fields(new Item.Mapping(other.place(), List.of(other)), draft.warnings);
            tuning.putAll(Tuning.read(block, Map.of()));
            block.finish(Set.of());
        });
    }

    /** Reads a numbered mapping, a list or one line. What has no number in a mapping is handed on. */
    private static List<Value> words(Fields entry, String key, Consumer<Item.Pair> unnumbered) {
        List<Item.Pair> listed = new ArrayList<>();
        for (Item item :
                entry.all(key).stream().flatMap(pair -> pair.items().stream()).toList()) {
            if (item instanceof Item.Mapping mapping) {
                mapping.pairs()
                        .forEach(pair -> (pair.key().matches("[0-9]+") ? (Consumer<Item.Pair>) listed::add : unnumbered)
                                .accept(pair));
            } else {
                listed.add(new Item.Pair(item.place(), key, item));
            }
        }
        List<Value> words = new ArrayList<>();
        for (Item.Pair pair : listed) {
            if (pair.isEmpty()) {
                throw pair.place().flaw("an item of '" + key + "' is empty");
            }
            BETWEEN_WORDS
                    .splitAsStream(pair.value().text())
                    .forEach(word -> words.add(pair.value().with(word)));
            Bounds.require(pair.place(), words.size(), Bounds.INTERFACES, "items of '" + key + "'");
        }
        return words;
    }

    void ip2nets(List<Fields> entries) {
        Ip2Nets matcher = new Ip2Nets(draft);
        for (Fields entry : entries) {
            Value spec = entry.required("net-spec");
            Map<Tunable, Value> tuning = Tuning.read(entry, Map.of());
            List<Value> names = interfaces(entry, tuning);
            List<Value> ranges = words(entry, "ip-range", other -> {
                throw other.place().flaw("the keys under 'ip-range' are numbers, not '" + other.key() + "'");
            });
            if (!entry.finish(Set.of()) && ranges.isEmpty()) {
                throw entry.missing("ip-range");
            }
            matcher.chooseInterfaces(spec, names, ranges, tuning);
        }
        if (!entries.isEmpty()) {
            matcher.finish(entries.get(0).place());
        }
    }

    void defaults(Fields drivers) {
        for (Net driver : List.of(Net.TCP, Net.O2IB)) {
            for (Fields entry : drivers.nested(driver.toString())) {
                draft.defaultsOf(driver).putAll(Tuning.read(entry, Map.of()));
                entry.finish(Set.of());
            }
        }
        drivers.finish(Set.of());
    }
}
