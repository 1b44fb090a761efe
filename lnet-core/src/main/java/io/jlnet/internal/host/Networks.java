package io.jlnet.internal.host;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Chooses interfaces by LNet's {@code networks} string, such as {@code o2ib(ib0,ib1),tcp1(eth0)}. */
public final class Networks {
    private static final String PARTITIONS = "(\\[[0-9,/\\s-]*+])?";
    private static final Pattern INTERFACE =
            Pattern.compile("\\G[\\s,]*+([^\\s,\\[]++)\\s*+" + PARTITIONS + "[\\s,]*+");

    private static final Pattern ITEM =
            Pattern.compile("\\G[\\s,]*(\\w+)\\s*(?:\\(([^()]*)\\)\\s*)?" + PARTITIONS + "(?=[\\s,]|$)[\\s,]*");

    /**
     * One interface on one net. Without a name, it is the net type's default.
     *
     * @param partitions a CPT list such as {@code [0,1]}, which only kernel LNet uses
     */
    public record Item(
            Net net,
            @Nullable String interfaceName,
            @Nullable String partitions) {
        public Item(Net net, @Nullable String interfaceName) {
            this(net, interfaceName, null);
        }

        public NetConfig resolve(Host host) throws LnetException {
            if (interfaceName != null || net.isRdma()) {
                return NetConfig.of(net, Objects.requireNonNullElse(interfaceName, "ib0"));
            }
            List<HostInterface> candidates = candidates(host, net);
            return candidates.stream()
                    .filter(host::isReady)
                    .findFirst()
                    .or(() -> candidates.stream().findFirst())
                    .map(each -> NetConfig.of(net, each.name()))
                    .orElseThrow(() -> new LnetException(
                            Reason.NO_SUCH_INTERFACE,
                            "net " + net + " names no interface, and none but the loopback is up"));
        }
    }

    private Networks() {}

    /** Reads one interface's name, which may have a CPT list, as in {@code ib0[0,1]}. */
    public static Item item(Net net, String word) {
        Matcher named = INTERFACE.matcher(word);
        return named.matches() ? new Item(net, named.group(1), named.group(2)) : new Item(net, word);
    }

    private static List<HostInterface> candidates(Host host, Net net) throws LnetException {
        return host.addresses(net).stream()
                .filter(each -> !each.nid().inetAddress().isLoopbackAddress())
                .toList();
    }

    /** Says which interface tcp takes when no net is named, and how to choose another. Empty if there is none. */
    public static Optional<String> describeDefault(Host host) {
        try {
            HostInterface chosen = host.resolve(new Item(Net.TCP, null).resolve(host));
            List<String> others = candidates(host, Net.TCP).stream()
                    .map(HostInterface::name)
                    .filter(name -> !name.equals(chosen.name()))
                    .distinct()
                    .toList();
            String choice = "no net is named, so the node takes " + chosen.nid() + " on " + chosen.name();
            return Optional.of(
                    others.isEmpty()
                            ? choice
                            : choice + ", the first interface, and not " + String.join(" or ", others)
                                    + "; to choose, write: options lnet networks=\"tcp(NAME)\"");
        } catch (LnetException e) {
            // Adding the net reports it.
            return Optional.empty();
        }
    }

    /** Throws {@link IllegalArgumentException}, saying what is wrong. */
    public static List<Item> parse(String networks) {
        String value = networks.strip().replaceFirst("^(options\\s+lnet\\s+)?networks\\s*=\\s*", "");
        String text = value.replaceFirst("^([\"'])(.*)\\1$", "$2");
        List<Item> items = new ArrayList<>();
        Matcher item = ITEM.matcher(text);
        int end = 0;
        for (; item.find(); end = item.end()) {
            Net net = Net.parse(item.group(1));
            if (item.group(2) == null) {
                items.add(new Item(net, null, item.group(3)));
            } else if (item.group(2).replace(',', ' ').isBlank()) {
                throw new IllegalArgumentException(
                        "bad networks '" + networks + "': " + net + " has no interface in its brackets");
            } else {
                Matcher named = INTERFACE.matcher(item.group(2));
                int read = 0;
                for (; named.find(); read = named.end()) {
                    items.add(new Item(net, named.group(1), named.group(2) != null ? named.group(2) : item.group(3)));
                }
                if (read < item.group(2).length()) {
                    break;
                }
            }
        }
        if (items.isEmpty() || end < text.length()) {
            throw new IllegalArgumentException("bad networks '" + networks
                    + "': expected something like o2ib(ib0),tcp(eth0) at '" + text.substring(end) + "'");
        }
        return items.stream().filter(each -> !each.net.equals(Net.LO)).toList();
    }
}
