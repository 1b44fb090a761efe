package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.host.HostInterface;
import io.jlnet.internal.host.Networks;
import io.jlnet.internal.host.Subnets;
import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.FileLocation;
import io.jlnet.internal.ops.config.HostAddresses;
import io.jlnet.internal.ops.config.Tunable;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.runtime.text.AddressText;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Matches one set of ip2nets rules against this host. */
final class Ip2Nets {
    private static final Pattern RULE =
            Pattern.compile("(?s)((?:,?\\w++(?:\\s*+\\([^()]*+\\))?+(?:\\[[0-9,/-]*+])?+(?=,))*+,?"
                    + "\\w+(?:\\s*\\([^()]*\\))?(?:\\[[0-9,/-]*])?)\\s*(.*)");
    private static final Pattern LIKE_A_RULE =
            Pattern.compile("(?i)\\b(tcp|o2ib)[0-9]*(\\(\\S{1,99}\\))?\\s+[0-9*\\[]");

    private final ConfigBuilder builder;
    private final Map<Net, FileLocation> matched = new HashMap<>();
    private final Map<Net, FileLocation.BadFileException> contradictions = new LinkedHashMap<>();

    Ip2Nets(ConfigBuilder builder) {
        this.builder = builder;
    }

    /**
     * Reads the lnet module's form, such as {@code tcp(eth0) 10.0.*.*; o2ib 10.1.0.[1-9]}: a pattern picks the host,
     * and every rule that matches counts.
     */
    void chooseHosts(Value rules) {
        for (String clause : Clauses.of(rules, LIKE_A_RULE, builder.warnings)) {
            Matcher rule = RULE.matcher(clause);
            if (!rule.matches() || rule.group(2).isEmpty()) {
                throw rules.location()
                        .error("bad ip2nets rule '" + clause + "': expected something like tcp(eth0) 10.0.0.*");
            }
            List<Networks.Item> items = rules.with(rule.group(1)).parse(Networks::parse);
            List<Value> ranges =
                    Stream.of(rule.group(2).split("\\s+")).map(rules::with).toList();
            if (!matching(ranges).isEmpty()) {
                items.forEach(item -> add(rules.location(), item));
            }
        }
        finish(rules.location());
    }

    private void add(FileLocation location, Networks.Item item) {
        matched.putIfAbsent(item.net(), location);
        Map<Tunable, Value> tuning = ConfigBuilder.withPartitions(Map.of(), location, item);
        if (item.interfaceName() == null && item.net().type() == Net.TCP.type()) {
            List<HostInterface> first = builder.addresses(location).first(item.net());
            first.forEach(each -> builder.addInterface(location, item.net(), each.name(), null, tuning));
            if (!first.isEmpty()) {
                return;
            }
        }
        builder.addInterface(location, item);
    }

    /** Reads a rule of lnet.conf, where a pattern picks the interface. */
    void chooseInterfaces(Value spec, List<Value> listed, List<Value> ranges, Map<Tunable, Value> tuning) {
        List<Networks.Item> items = spec.parse(Networks::parse);
        if (items.stream().map(Networks.Item::net).distinct().count() != 1) {
            throw spec.location().error("net-spec names one net, and not lo");
        }
        Net net = items.get(0).net();
        Map<String, Networks.Item> byName = new LinkedHashMap<>();
        Stream.concat(items.stream(), listed.stream().map(word -> Networks.item(net, word.text())))
                .forEach(item -> Stream.ofNullable(item.interfaceName())
                        .forEach(name -> byName.put(builder.interfaceName(spec.location(), name), item)));
        List<String> names = List.copyOf(byName.keySet());
        if (names.isEmpty() && ranges.isEmpty()) {
            throw spec.location().error("the rule for " + net + " needs 'interfaces' or 'ip-range'");
        }
        HostAddresses addresses = builder.addresses(spec.location());
        List<HostInterface> chosen = names.isEmpty()
                ? ranges.stream()
                        .flatMap(range -> addresses.first(net, matching(List.of(range))).stream())
                        .toList()
                : named(spec.location(), net, names, ranges);
        FileLocation earlier = chosen.isEmpty() ? null : matched.putIfAbsent(net, spec.location());
        if (earlier != null) {
            builder.warnings.add(
                    spec.location(),
                    "this rule matches too, but as in lnetctl 2.17 only the first for " + net + " counts, on line "
                            + earlier.line() + "; name all the net's interfaces there");
            return;
        }
        for (HostInterface each : chosen) {
            // Only an interface's second address needs an explicit NID.
            boolean implied =
                    each.equals(addressesOf(spec.location(), each.name()).get(0)) && !addresses.isDown(each);
            Networks.Item item = byName.getOrDefault(each.name(), items.get(0));
            builder.addInterface(
                    spec.location(),
                    net,
                    each.name(),
                    implied ? null : Nid.of(each.nid().address(), net),
                    ConfigBuilder.withPartitions(tuning, spec.location(), item));
        }
    }

    private List<HostInterface> named(FileLocation location, Net net, List<String> names, List<Value> ranges) {
        List<HostInterface> matching = matching(ranges);
        List<HostInterface> chosen = new ArrayList<>();
        for (String name : names) {
            List<HostInterface> own = addressesOf(location, name);
            Optional<HostInterface> fitting = own.stream()
                    .filter(each -> ranges.isEmpty() || matching.contains(each))
                    .findFirst();
            if (own.isEmpty()) {
                builder.warnings.add(location, "this host has no interface '" + name + "' that is up, for " + net);
                builder.config.absentInterfaces.add(new Config.Interface(location, net, name, null, Map.of()));
                Bounds.require(location, builder.config.absentInterfaces.size(), Bounds.ENTRIES, "interfaces in rules");
            } else if (fitting.isEmpty()) {
                contradictions.putIfAbsent(
                        net,
                        location.error("the rule for " + net + " names " + name + ", whose address "
                                + AddressText.of(own.get(0).nid().inetAddress()) + " is not in its ip-range "
                                + ranges.stream().map(Value::text).toList()));
                return List.of();
            }
            fitting.ifPresent(chosen::add);
        }
        return chosen;
    }

    private List<HostInterface> addressesOf(FileLocation location, String name) {
        return builder.addresses(location).all().stream()
                .filter(each -> each.name().equals(name))
                .toList();
    }

    /** As in the kernel, a wildcard does not match the loopback. A pattern that begins with 127 does. */
    private List<HostInterface> matching(List<Value> ranges) {
        List<HostInterface> found = new ArrayList<>();
        for (Value range : ranges) {
            NidList pattern = range.parse(text -> Subnets.parse(Net.TCP, asRange(text)));
            builder.addresses(range.location()).all().stream()
                    .filter(each -> pattern.contains(each.nid()))
                    .filter(each -> !each.nid().inetAddress().isLoopbackAddress()
                            || range.text().startsWith("127."))
                    .forEach(found::add);
        }
        return found;
    }

    /** To the kernel a single address is a range too, in which a leading 0 means octal. */
    private static String asRange(String pattern) {
        return pattern.replaceFirst("^((?:[0-9]{1,9}\\.){3})([0-9]{1,9})$", "$1[$2]");
    }

    /**
     * A rule that contradicts this host is no error if another rule for its net matches: it is then for other hosts.
     */
    void finish(FileLocation location) {
        contradictions.keySet().removeAll(matched.keySet());
        if (!contradictions.isEmpty()) {
            throw contradictions.values().iterator().next();
        }
        if (matched.isEmpty()) {
            builder.config.unmatched = location;
            builder.warnings.add(location, "no ip2nets rule matches an address of this host");
        }
    }
}
