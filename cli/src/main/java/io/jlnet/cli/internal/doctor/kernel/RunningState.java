package io.jlnet.cli.internal.doctor.kernel;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of debugfs and the listings of lnetctl, parsed. A row that is malformed is left out. */
record RunningState(KernelLnet kernel) {
    static final int FULL_HEALTH = 1000;

    /** A NID as the kernel prints it. It holds nothing that a shell would interpret. */
    static final String NID = "[0-9a-f][0-9a-f.:]{0,45}+@[a-z][a-z0-9]{0,15}+";

    private static final Pattern IS_NID = Pattern.compile(NID);
    private static final Pattern IS_NET = Pattern.compile("[a-z][a-z0-9]{0,15}");
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}");
    private static final Pattern PAIR = Pattern.compile("[ -]*+([\\w -]++): *+(.*)");
    private static final int MAX_NAMED = 5;

    /** One CPU partition of a local interface. A router counts the seconds for which its net has been silent. */
    record Ni(String nid, boolean down, long silent, long peerCredits, long maxCredits, long credits) {}

    /** Negative credits count the messages that wait for one. */
    record Peer(String nid, boolean down, long maxCredits, long routerCredits, long credits, long minCredits) {}

    record Route(String net, boolean down, String gateway) {}

    /** One CPU partition's router buffers of one size. */
    record Pool(long pages, long count, long credits) {}

    List<Ni> nis() {
        return nis("nis");
    }

    List<Ni> nis(String table) {
        return rows(table, 9)
                .filter(row -> isNid(row.get(0)) && !row.get(0).endsWith("@lo"))
                .map(row -> new Ni(
                        row.get(0),
                        isDown(row.get(1)),
                        number(row.get(2)),
                        number(row.get(4)),
                        number(row.get(6)),
                        number(row.get(7))))
                .toList();
    }

    List<Peer> peers(String table) {
        return kernel.host()
                .cached(
                        "lnet rows " + table,
                        () -> rows(table, 10)
                                .filter(row -> isNid(row.get(0)) && !row.get(0).endsWith("@lo"))
                                .map(row -> new Peer(
                                        row.get(0),
                                        isDown(row.get(2)),
                                        number(row.get(4)),
                                        number(row.get(5)),
                                        number(row.get(7)),
                                        number(row.get(8))))
                                .toList());
    }

    List<Route> routes() {
        return rows("routes", 5)
                .filter(row -> IS_NET.matcher(row.get(0)).matches() && isNid(row.get(4)))
                .map(row -> new Route(row.get(0), isDown(row.get(3)), row.get(4)))
                .toList();
    }

    /** The table has four columns, or nine up to 2.12. */
    Set<String> gatewaysDown() {
        return Stream.concat(
                        rows("routers", 4).filter(row -> isDown(row.get(2))),
                        rows("routers", 9).filter(row -> isDown(row.get(3))))
                .map(row -> row.get(row.size() - 1))
                .filter(RunningState::isNid)
                .collect(Collectors.toSet());
    }

    List<Pool> pools(String table) {
        return rows(table, 4)
                .filter(row -> NUMBER.matcher(row.get(0)).matches())
                .map(row -> new Pool(number(row.get(0)), number(row.get(1)), number(row.get(2))))
                .toList();
    }

    boolean isRouter() {
        return kernel.text("debugfs/routes").startsWith("Routing enabled");
    }

    /** A client's mount names a server's NID, and a target's names a device. */
    boolean isServer() {
        return kernel.text("mounts").lines().anyMatch(line -> !line.contains(":/"));
    }

    /** Returns the keys under each {@code nid} of a listing, flattened. Those of its health begin with "health/". */
    Map<String, Map<String, String>> shown(String listing) {
        return kernel.host().cached("lnet shown " + listing, () -> {
            Map<String, Map<String, String>> all = new LinkedHashMap<>();
            Map<String, String> keys = new HashMap<>();
            String section = "";
            for (String line : kernel.text("lnetctl/" + listing).lines().toList()) {
                Matcher pair = PAIR.matcher(line);
                if (!pair.matches()) {
                    continue;
                }
                String value = pair.group(2).strip();
                if (pair.group(1).equals("nid")) {
                    keys = new HashMap<>();
                    section = "";
                    if (isNid(value) && !value.endsWith("@lo")) {
                        all.put(value, keys);
                    }
                } else if (value.isEmpty()) {
                    section = pair.group(1).equals("health stats") ? "health/" : "";
                } else {
                    keys.putIfAbsent(section + pair.group(1), value);
                }
            }
            return all;
        });
    }

    /** Returns the NIDs below full health, each with its value. Without lnetctl, the log may name them. */
    Map<String, String> recovering(boolean local) {
        Map<String, String> found = new LinkedHashMap<>();
        Map<String, Map<String, String>> shown = shown(local ? "net" : "peer");
        shown.forEach((nid, keys) -> {
            String health = keys.getOrDefault("health/health value", "");
            if (NUMBER.matcher(health).matches() && number(health) < FULL_HEALTH) {
                found.put(nid, nid + " has health " + health + " of " + FULL_HEALTH);
            }
        });
        Set<String> unshown = (local
                        ? nis().stream().map(Ni::nid)
                        : peers("peers").stream().map(Peer::nid))
                .filter(nid -> !shown.containsKey(nid))
                .collect(Collectors.toSet());
        String side = local ? "local" : "peer";
        String queue = "recovery-" + side;
        if (kernel.host().has("lnet/lnetctl/" + queue)) {
            nidsIn(kernel.text("lnetctl/" + queue))
                    .filter(unshown::contains)
                    .forEach(nid -> found.putIfAbsent(nid, nid + " is on the recovery queue"));
            return found;
        }
        KernelLog log = new KernelLog(kernel);
        for (KernelLog.Entry line :
                log.recent(Pattern.compile(side + " NI(s in recovery| \\(\\S+\\) recovery failed)"))) {
            nidsIn(line.text())
                    .filter(nid -> unshown.contains(nid) && !log.netChangedSince(line, netOf(nid)))
                    .forEach(nid -> found.putIfAbsent(nid, line.quoted()));
        }
        return found;
    }

    /** Returns the recent lines about a peer on a net that is still running. The pattern's first group is its NID. */
    List<KernelLog.Entry> complaints(Pattern pattern) {
        KernelLog log = new KernelLog(kernel);
        Set<String> nets = nis().stream().map(ni -> netOf(ni.nid())).collect(Collectors.toSet());
        boolean netsUnknown =
                kernel.isLoaded("lnet") && kernel.text("unread/debugfs/nis").equals(KernelFacts.DENIED);
        return log.recent(pattern).stream()
                .filter(line -> netsUnknown || nets.contains(netOf(line.group(1))))
                .filter(line -> !log.netChangedSince(line, netOf(line.group(1))))
                .toList();
    }

    /** Returns whether a driver has a connection to a NID; empty if that is not known. */
    Optional<Boolean> isConnected(String nid) {
        String key = "connections/" + netOf(nid);
        if (!kernel.host().has("lnet/" + key)) {
            return Optional.empty();
        }
        boolean listed = kernel.host()
                .cached("lnet " + key, () -> nidsIn(kernel.text(key)).collect(Collectors.toSet()))
                .contains(nid);
        return listed || kernel.text("cut/" + key).isEmpty() ? Optional.of(listed) : Optional.empty();
    }

    private Stream<List<String>> rows(String table, int columns) {
        return kernel.table(table).stream().filter(row -> row.size() == columns);
    }

    static Stream<String> nidsIn(String text) {
        return IS_NID.matcher(text).results().map(found -> found.group());
    }

    private static boolean isNid(String word) {
        return IS_NID.matcher(word).matches();
    }

    private static boolean isDown(String word) {
        return word.equals("down");
    }

    /** Returns 0 for what is no number. */
    static long number(@Nullable String word) {
        return word != null && NUMBER.matcher(word).matches() ? Long.parseLong(word) : 0;
    }

    static String netOf(String nid) {
        return nid.substring(nid.indexOf('@') + 1);
    }

    static String addressOf(String nid) {
        return nid.substring(0, nid.indexOf('@'));
    }

    /** Lists the first few, since a server has thousands of peers. */
    static String some(Collection<String> all) {
        List<String> distinct = all.stream().distinct().toList();
        return String.join(", ", distinct.subList(0, Math.min(distinct.size(), MAX_NAMED)))
                + (distinct.size() > MAX_NAMED ? " and " + (distinct.size() - MAX_NAMED) + " more" : "");
    }
}
