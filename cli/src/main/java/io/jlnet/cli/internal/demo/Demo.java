package io.jlnet.cli.internal.demo;

import io.jlnet.cli.internal.output.Printer;
import io.jlnet.internal.driver.Listing;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.PeerInfo;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** {@code jlnetctl demo}: two nodes in this process ping, move checked data and show their connections. */
public final class Demo {
    private static final Duration PING_TIMEOUT = Duration.ofSeconds(30);

    private Demo() {}

    public static Reply run(Printer printer) throws LnetException {
        DemoTransport chosen = DemoTransport.open();
        printer.progress("Using " + chosen.transport() + ", because " + chosen.reason() + ".");
        Map<String, Object> result = Tree.of("transport", chosen.transport(), "reason", chosen.reason());
        try (DemoNodes nodes = chosen.nodes()) {
            result.put("client", nodes.clientNid().toString());
            result.put("server", nodes.serverNid().toString());
            printer.progress("Started two nodes, " + nodes.clientNid() + " and " + nodes.serverNid() + ".");

            PeerInfo answer = Futures.await(nodes.client().ping(nodes.serverNid(), PING_TIMEOUT));
            printer.progress("Pinged " + nodes.serverNid() + ", which has the NIDs " + answer.nids() + ".");

            Bulk.Outcome moved = Bulk.move(nodes);
            printer.progress(describe("PUT", moved.mebibytes(), moved.putNanos()));
            printer.progress(describe("GET", moved.mebibytes(), moved.getNanos()));
            result.put("checked_bytes", 2L * moved.mebibytes() * Node.MTU);

            List<Listing> connections = ((ManagedNode) nodes.client()).connections(nodes.clientNid());
            printer.progress("Connections of " + nodes.clientNid() + ":");
            connections.forEach(connection -> printer.progress("    " + connection.line()));
            result.put("conn_list", connections.stream().map(Listing::fields).toList());
        }
        return Reply.of(Tree.of("demo", result)).withLines(List.of("Closed everything. The demo passed."));
    }

    private static String describe(String name, int mebibytes, long nanos) {
        return String.format(
                Locale.ROOT,
                "%s %d MiB, 1 MiB at a time, at %.1f MiB/s; every byte is right.",
                name,
                mebibytes,
                mebibytes * 1e9 / nanos);
    }
}
