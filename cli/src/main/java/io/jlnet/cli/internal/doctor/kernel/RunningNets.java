package io.jlnet.cli.internal.doctor.kernel;

import io.jlnet.internal.host.checks.Nic;
import io.jlnet.internal.host.checks.Snapshot;
import io.jlnet.lnet.Net;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The local interfaces that the kernel's LNet is running, from debugfs and {@code lnetctl net show}. */
final class RunningNets {
    private static final int MAX_INTERFACES = 200;
    private static final Pattern SHOWN = Pattern.compile("[-\\s]*+(nid|status|0): (\\S++)\\s*");

    /**
     * @param name empty if neither lnetctl nor the NID's address tells
     * @param peerCredits empty if unknown
     */
    record Ni(String nid, Net net, String name, String status, String peerCredits) {
        String address() {
            return nid.split("@", 2)[0];
        }
    }

    private RunningNets() {}

    /** Leaves out the loopback. */
    static List<Ni> of(KernelLnet kernel) {
        return kernel.host().cached("lnet running", () -> read(kernel));
    }

    /** Returns whether an empty list means that there is none, and not that it could not be read. */
    static boolean areKnown(KernelLnet kernel) {
        return !kernel.isLoaded("lnet")
                || kernel.host().has("lnet/debugfs/nis")
                || kernel.host().has("lnet/lnetctl/net")
                || isUnconfigured(kernel);
    }

    /** LNet makes its tables in debugfs when it is configured. */
    static boolean isUnconfigured(KernelLnet kernel) {
        return kernel.text("unread/debugfs/nis").equals(KernelFacts.ABSENT)
                || kernel.text("unread/lnetctl/net").contains("errno: -100");
    }

    private static List<Ni> read(KernelLnet kernel) {
        Map<String, Map<String, String>> byNid = new LinkedHashMap<>();
        Map<String, String> current = new HashMap<>();
        for (String line : kernel.text("lnetctl/net").lines().toList()) {
            Matcher shown = SHOWN.matcher(line);
            if (shown.matches()) {
                current = shown.group(1).equals("nid")
                        ? byNid.computeIfAbsent(shown.group(2), nid -> new HashMap<>())
                        : current;
                current.putIfAbsent(shown.group(1), shown.group(2));
            }
        }
        for (RunningState.Ni ni : new RunningState(kernel).nis()) {
            Map<String, String> fields = byNid.computeIfAbsent(ni.nid(), nid -> new HashMap<>());
            fields.putIfAbsent("status", ni.down() ? "down" : "up");
            fields.put("peer", Long.toString(ni.peerCredits()));
        }
        if (!areKnown(kernel)) {
            // Without root, and in a snapshot without the kernel's facts, this is all there is.
            kernel.host().names("holders/nid").stream()
                    .filter(nid -> kernel.host().text("holders/nid/" + nid).startsWith("kernel LNet holds"))
                    .forEach(nid -> byNid.put(nid, Map.of()));
        }
        return byNid.entrySet().stream()
                .flatMap(each -> Stream.ofNullable(ni(kernel.host(), each.getKey(), each.getValue())))
                .limit(MAX_INTERFACES)
                .toList();
    }

    private static @Nullable Ni ni(Snapshot host, String nid, Map<String, String> fields) {
        String[] parts = nid.split("@", 2);
        if (parts.length < 2 || parts[1].equals("lo")) {
            return null;
        }
        try {
            return new Ni(
                    nid,
                    Net.parse(parts[1]),
                    fields.getOrDefault("0", holderOf(host, parts[0])),
                    fields.getOrDefault("status", "unknown"),
                    fields.getOrDefault("peer", ""));
        } catch (IllegalArgumentException unknownType) {
            return null;
        }
    }

    /** Returns the name of the interface that has an address, or an empty text. */
    static String holderOf(Snapshot host, String address) {
        return host.cached("interface by address", () -> {
                    Map<String, String> names = new HashMap<>();
                    for (Nic nic : Nic.all(host)) {
                        nic.addresses().forEach(each -> names.putIfAbsent(each.split("/", 2)[0], nic.name()));
                    }
                    return names;
                })
                .getOrDefault(address, "");
    }
}
