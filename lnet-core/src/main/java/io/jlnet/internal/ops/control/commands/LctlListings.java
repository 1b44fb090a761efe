package io.jlnet.internal.ops.control.commands;

import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.node.admin.Admin;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.JsonWriter;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.protocol.status.InterfaceStatus;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The commands that come from lctl, and print lines. */
public final class LctlListings {
    private LctlListings() {}

    public static Reply nids(ManagedNode node, Request request) {
        request.allowOnly("all");
        List<String> nids = Stream.concat(
                        request.isSet("all") ? Stream.of(Nid.LO) : Stream.empty(), node.nids().stream())
                .map(Nid::toString)
                .toList();
        return reply(request, nids, nids);
    }

    public static Reply whichNid(ManagedNode node, Request request) throws LnetException {
        request.allowOnly("nids");
        List<Nid> nids = request.nids("nids");
        String best = node.inspect(admin -> admin.bestOf(nids))
                .orElseThrow(() -> new LnetException(
                        Reason.NO_ROUTE,
                        "no interface that is up, and no live route, leads to " + request.text("nids")))
                .toString();
        return reply(request, best, List.of(best));
    }

    public static Reply routes(ManagedNode node, Request request) {
        request.allowOnly();
        List<Map<String, Object>> trees = node.inspect(Admin::routes).stream()
                .map(status -> RouteCommands.describe(status, true))
                .toList();
        List<String> lines = trees.stream()
                .map(route -> "net %18s hops %s gw %32s %s pri %s"
                        .formatted(Stream.of("net", "hop", "gateway", "state", "priority")
                                .map(route::get)
                                .toArray()))
                .toList();
        return reply(request, trees, lines);
    }

    public static Reply rows(ManagedNode node, Request request, Function<Nid, List<Listing>> rowsOf, String whenEmpty)
            throws LnetException {
        request.allowOnly("net", "verbose");
        boolean verbose = request.verbosity() > 0;
        List<Object> trees = new ArrayList<>();
        List<String> lines = new ArrayList<>();
        for (InterfaceStatus status : NetReport.selected(node, request)) {
            Nid local = status.settings().nid();
            for (Listing row : rowsOf.apply(local)) {
                Map<String, Object> tree = Tree.of("from", local.toString());
                tree.putAll(row.fields());
                StringBuilder line = new StringBuilder(row.line());
                if (verbose) {
                    tree.putAll(row.details());
                    row.details()
                            .forEach((key, value) ->
                                    line.append(' ').append(key).append('=').append(word(value)));
                }
                trees.add(tree);
                lines.add(line.toString());
            }
        }
        return reply(request, trees, lines.isEmpty() ? List.of(whenEmpty) : lines);
    }

    private static Reply reply(Request request, Object data, List<String> lines) {
        return Reply.of(Tree.of(request.command(), data)).withLines(lines);
    }

    private static String word(Object value) {
        return value.toString().matches("[\\w.@/:-]+") ? value.toString() : JsonWriter.write(value);
    }
}
