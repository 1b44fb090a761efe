package io.jlnet.cli.internal.node;

import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** {@code ping} with no node running. */
public final class OneCallPing {
    private OneCallPing() {}

    public static Reply run(Request request) throws LnetException {
        List<Nid> peers = request.nids("nids");
        Nid source = request.has("source") ? Nid.resolve(request.text("source")) : Nid.ANY;
        try (OneCallNode node = new OneCallNode(request, peers, source.equals(Nid.ANY) ? null : source)) {
            return pingAll(node, peers, request);
        }
    }

    private static Reply pingAll(OneCallNode node, List<Nid> peers, Request request) {
        Map<Nid, StringJoiner> bySource = new LinkedHashMap<>();
        List<Problem> errors = new ArrayList<>();
        for (Nid peer : peers) {
            try {
                Nid source = node.sourceFor(peer);
                if (source == null) {
                    errors.add(Problem.noNode(
                            "failed to ping " + peer + ": it is this host's own, and no node is running at"
                                    + " the control socket; name that node's --socket"));
                } else {
                    bySource.computeIfAbsent(source, nid -> new StringJoiner(" "))
                            .add(peer.toString());
                }
            } catch (LnetException e) {
                errors.add(Problem.of(e).during("failed to ping " + peer));
            }
        }
        List<CompletableFuture<Reply>> replies = new ArrayList<>();
        bySource.forEach((source, nids) -> {
            Map<String, String> arguments = new HashMap<>(Map.of("nids", nids.toString(), "source", source.toString()));
            Stream.of("timeout", "count").filter(request::has).forEach(name -> arguments.put(name, request.text(name)));
            replies.add(CompletableFuture.supplyAsync(
                    () -> node.execute(new Request("ping", arguments)),
                    task -> new Thread(task, "jlnet-ping").start()));
        });
        List<Object> found = new ArrayList<>();
        for (CompletableFuture<Reply> reply : replies) {
            errors.addAll(reply.join().errors());
            if (reply.join().result().get("ping") instanceof List<?> answers) {
                found.addAll(answers);
            }
        }
        return new Reply(found.isEmpty() ? Map.of() : Tree.of("ping", found), List.of(), List.of(), errors);
    }
}
