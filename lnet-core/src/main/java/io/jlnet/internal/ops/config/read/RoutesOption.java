package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.ops.config.Config;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.protocol.policy.Route;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NidList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the lnet module's {@code routes}: clauses such as {@code o2ib[1-2] 2 10.0.0.[1-4]@tcp:5}, with hops and priority. */
final class RoutesOption {
    private static final Pattern LIKE_A_ROUTE = Pattern.compile("[0-9\\]]@\\w");
    private static final Pattern NETS = Pattern.compile("(\\w*)\\[([^\\[\\]]*)]");
    private static final Pattern PRIORITY = Pattern.compile("([^@]*@[^:]*|[^:@]*):([^:@]*)");

    /** A number from 8 up with a leading zero. The kernel reads it as decimal here, but as octal in other ranges. */
    private static final Pattern PADDED = Pattern.compile("(?<=^|[.,/\\[-])0++([89]|[1-9][0-9]++)(?=$|[.,/\\]@-])");

    private RoutesOption() {}

    static void read(Value routes, ConfigBuilder builder) {
        for (String clause : Clauses.of(routes, LIKE_A_ROUTE, builder.warnings)) {
            List<String> words = List.of(clause.split("\\s+"));
            for (String word : words) {
                if (word.contains("[") && PADDED.matcher(word).find()) {
                    throw routes.location()
                            .error("'" + word + "' could be octal or decimal; leave out the leading zeros");
                }
            }
            boolean hasHops = words.size() > 1 && words.get(1).matches("[0-9]+");
            int hops =
                    hasHops ? new Value(routes.location(), "a hop count", words.get(1)).number() : Route.UNKNOWN_HOPS;
            List<String> gateways = words.subList(hasHops ? 2 : 1, words.size());
            if (gateways.isEmpty()) {
                throw routes.location().error("bad route '" + clause + "': expected something like o2ib1 10.0.0.1@tcp");
            }
            for (Net net : routes.with(words.get(0)).parse(RoutesOption::nets)) {
                for (String gateway : gateways) {
                    Matcher ranked = PRIORITY.matcher(gateway);
                    boolean isRanked = ranked.matches();
                    int priority = isRanked ? new Value(routes.location(), "a priority", ranked.group(2)).number() : 0;
                    for (Route route :
                            builder.routes(net, routes.with(isRanked ? ranked.group(1) : gateway), hops, priority)) {
                        builder.addRoute(new Config.RouteEntry(routes.location(), net, route, null, true));
                    }
                }
            }
        }
    }

    /** Reads {@code tcp1}, {@code [tcp1,o2ib]} or {@code tcp[1-3]}. */
    private static List<Net> nets(String text) {
        Matcher list = NETS.matcher(text);
        if (!list.matches()) {
            return List.of(Net.parse(text));
        }
        if (list.group(1).isEmpty()) {
            return Stream.of(list.group(2).split(",", -1)).map(Net::parse).toList();
        }
        // The addresses of a gni net are plain numbers, so its lists are lists of numbers.
        return NidList.parse("[" + list.group(2) + "]@gni").expand(Bounds.RANGE).stream()
                .map(number -> Net.parse(list.group(1) + Integer.toUnsignedString((int) number.toLong())))
                .toList();
    }
}
