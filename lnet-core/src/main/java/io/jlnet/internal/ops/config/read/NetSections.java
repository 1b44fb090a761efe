package io.jlnet.internal.ops.config.read;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.host.Networks;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.StartOption;
import io.jlnet.internal.ops.config.Tunable;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.util.List;
import java.util.Map;
import java.util.Set;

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

    private final ConfigBuilder builder;

    NetSections(ConfigBuilder builder) {
        this.builder = builder;
    }

    void net(Fields entry) {
        Value modern = entry.only("net type");
        Value type = modern != null ? modern : entry.only("net");
        if (type == null) {
            throw entry.missing("net type");
        }
        Net net = type.parse(Net::parse);
        if (net.equals(Net.LO)) {
            builder.config.sections.put("lo", 0);
            return;
        }
        List<Fields> locals = entry.nested("local NI(s)");
        if (modern == null && !locals.isEmpty()) {
            builder.warnings.add(
                    type.location(), "'net' is read as 'net type', which lnetctl wants beside 'local NI(s)'");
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
        String ambiguity = entry.finish(SHOWN_ONLY) ? null : "this entry has an unknown key";
        Nid nid = null;
        try {
            // It is never looked up, since lnetctl does not read it at all.
            nid = written == null ? null : nid(net, written);
        } catch (IllegalArgumentException e) {
            if (e instanceof FileLocation.BadFileException || names.isEmpty()) {
                throw e instanceof FileLocation.BadFileException
                        ? e
                        : requireNonNull(written).location().error(String.valueOf(e.getMessage()));
            }
            ambiguity = e.getMessage();
            builder.warnings.add(
                    requireNonNull(written).location(), ambiguity + "; the interface's own address is used");
        }
        if (entry.isBlank("nid")) {
            ambiguity = "'nid' is empty";
        }
        if (names.isEmpty()) {
            if (nid == null && (ambiguity != null || entry.isBlank("local NI(s)"))) {
                // It would be taken for the net's default interface, and in a deletion for the whole net.
                throw entry.missing(entry.isBlank("local NI(s)") ? "local NI(s)" : "interfaces");
            }
            // 'convert' writes the default interface this way, but so does a template with an unset variable.
            String blank = nid == null && entry.isBlank("interfaces") ? "'interfaces' is empty" : null;
            builder.addInterface(new Config.Interface(entry.location(), net, null, nid, tuning, blank));
        }
        for (int i = 0; i < names.size(); i++) {
            FileLocation location = names.get(i).location();
            Networks.Item item = Networks.item(net, names.get(i).text());
            builder.addInterface(new Config.Interface(
                    location,
                    net,
                    item.interfaceName(),
                    i == 0 ? nid : null,
                    ConfigBuilder.withPartitions(tuning, location, item),
                    i == 0 && nid == null ? ambiguity : null));
        }
    }

    /** Returns the plain NID. Its port is the node's, and a client id lasts for one run only. */
    private Nid nid(Net net, Value written) {
        Nid nid = Nid.parse(builder.checkNames(written).text());
        if (!nid.net().equals(net)) {
            String cause = nid + " is not on the net " + net;
            // If the NID names its net too, either net may be the typo.
            throw written.text().contains("@") ? written.location().error(cause) : new IllegalArgumentException(cause);
        }
        if (nid.port() >= 0) {
            builder.set(StartOption.PORT, new Value(written.location(), "port", Integer.toString(nid.port())));
        }
        return nid.withoutPort();
    }

    private List<Value> interfaces(Fields entry, Map<Tunable, Value> tuning) {
        // 2.10 prints the driver's tunables among the interfaces.
        return entry.words("interfaces", other -> {
            Fields block = new Fields(new Item.Mapping(other.location(), List.of(other)), builder.warnings);
            tuning.putAll(Tuning.read(block, Map.of()));
            if (!block.finish(Set.of()) && other.item() instanceof Item.Text) {
                throw other.location().error("the keys under 'interfaces' are numbers, not '" + other.key() + "'");
            }
        });
    }

    void ip2nets(List<Fields> entries) {
        Ip2Nets matcher = new Ip2Nets(builder);
        for (Fields entry : entries) {
            Value spec = entry.required("net-spec");
            Map<Tunable, Value> tuning = Tuning.read(entry, Map.of());
            List<Value> names = interfaces(entry, tuning);
            List<Value> ranges = entry.words("ip-range", other -> {
                throw other.location().error("the keys under 'ip-range' are numbers, not '" + other.key() + "'");
            });
            // A rule that lacks either key matches more, so a misspelt or empty one is refused.
            boolean clean = entry.finish(Set.of());
            if (ranges.isEmpty() && (!clean || entry.isBlank("ip-range"))) {
                throw entry.missing("ip-range");
            }
            if (names.isEmpty() && !spec.text().contains("(") && (!clean || entry.isBlank("interfaces"))) {
                throw entry.missing("interfaces");
            }
            matcher.chooseInterfaces(spec, names, ranges, tuning);
        }
        if (!entries.isEmpty()) {
            matcher.finish(entries.get(0).location());
        }
    }

    void defaults(Fields drivers) {
        for (Net driver : List.of(Net.TCP, Net.O2IB)) {
            for (Fields entry : drivers.nested(driver.toString())) {
                builder.defaultsOf(driver).putAll(Tuning.read(entry, Map.of()));
                entry.finish(Set.of());
            }
        }
        drivers.finish(Set.of());
    }
}
