package io.jlnet.internal.host;

import io.jlnet.internal.runtime.text.AddressText;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.NidList;
import io.jlnet.lnet.Reason;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Chooses interfaces by the subnets of their addresses. */
public final class Subnets {
    private static final Pattern SUBNET = Pattern.compile("(?:[^\\s,\\[]++|\\[[^]]*+)++");

    private Subnets() {}

    /** Reads one subnet, or several with commas or spaces between them. */
    public static NidList parse(Net net, String subnets) {
        if (subnets.isBlank() || subnets.contains("@")) {
            throw new IllegalArgumentException("bad subnet '" + subnets + "': expected something like 10.1.0.0/16");
        }
        return NidList.parse(SUBNET.matcher(subnets)
                .results()
                .map(subnet -> subnet.group() + "@" + net)
                .collect(Collectors.joining(" ")));
    }

    public static List<NetConfig> interfacesIn(Host host, Net net, NidList subnet) throws LnetException {
        List<HostInterface> all = host.addresses(net);
        List<NetConfig> chosen = all.stream()
                .filter(each -> subnet.contains(each.nid()))
                .map(each -> NetConfig.of(each.nid()).withInterface(each.name()))
                .toList();
        if (chosen.isEmpty()) {
            String present = all.stream()
                    .map(each -> AddressText.of(each.nid().inetAddress()) + " on " + each.name())
                    .collect(Collectors.joining(", "));
            throw new LnetException(
                    Reason.NO_ADDRESS,
                    "no interface that is up is in " + subnet + "; this host has "
                            + (all.isEmpty() ? "none" : present));
        }
        return chosen;
    }
}
