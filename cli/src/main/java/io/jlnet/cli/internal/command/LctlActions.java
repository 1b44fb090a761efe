package io.jlnet.cli.internal.command;

import io.jlnet.cli.internal.node.RunningNode;
import io.jlnet.cli.internal.output.Printer;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** lctl's commands that map to one of lnetctl's, with other arguments or output. */
final class LctlActions {
    private LctlActions() {}

    /** As in the kernel, a node that is up already is left as it is. */
    static Reply networkUp(Path socket, Request request, Printer printer) throws IOException {
        Request configure = new Request(Command.LNET_CONFIGURE.words, Map.of("all", "true"));
        Reply reply = new RunningNode(socket).isRunning()
                ? Reply.DONE
                : FileActions.run(Command.LNET_CONFIGURE, socket, configure, printer);
        return withLineOnSuccess(
                reply, "LNET configured: " + (request.has("override") ? "Overridden existing one" : "New Created"));
    }

    static Reply networkDown(Path socket) throws IOException {
        return withLineOnSuccess(send(Command.LNET_UNCONFIGURE, socket, Map.of()), "LNET ready to unload");
    }

    static Reply listNids(Path socket, Request request) throws IOException {
        if (request.has("all") && !request.text("all").equals("all")) {
            throw new IllegalArgumentException("list_nids takes only 'all', not '" + request.text("all") + "'");
        }
        return send(Command.LIST_NIDS, socket, request.has("all") ? Map.of("all", "true") : Map.of());
    }

    static Reply addRoute(Path socket, Request request) throws IOException {
        return send(Command.ROUTE_ADD, socket, request.arguments());
    }

    static Reply listFaults(Path socket, boolean drops) throws IOException {
        Reply reply = send(drops ? Command.DROP_SHOW : Command.DELAY_SHOW, socket, Map.of());
        if (!(reply.result().get("fault") instanceof List<?> rules)) {
            return reply;
        }
        List<String> lines = new ArrayList<>(List.of("LNet " + (drops ? "drop" : "delay") + " rules:"));
        for (Object rule : rules) {
            lines.add(faultLine((Map<?, ?>) rule, drops));
        }
        lines.add("found total " + rules.size());
        return reply.withLines(lines);
    }

    private static String faultLine(Map<?, ?> rule, boolean drops) {
        String rate = drops
                ? rule.get("da_rate") + " | " + rule.get("da_interval")
                : rule.get("la_rate") + " | " + rule.get("la_interval") + ", latency " + rule.get("la_latency");
        long portals = mask(rule, "fa_ptl_mask");
        return "%s->%s (1/%s) ptl %s, msg %x, %s/%s, PUT %s, ACK %s, GET %s, REP %s"
                .formatted(
                        rule.get("fa_src"),
                        rule.get("fa_dst"),
                        rate,
                        portals == 0 ? "0" : "0x" + Long.toHexString(portals),
                        mask(rule, "fa_msg_mask"),
                        rule.get(drops ? "ds_dropped" : "ls_delayed"),
                        rule.get("fs_count"),
                        rule.get("fs_put"),
                        rule.get("fs_ack"),
                        rule.get("fs_get"),
                        rule.get("fs_reply"));
    }

    private static long mask(Map<?, ?> rule, String key) {
        return rule.get(key) instanceof Number mask ? mask.longValue() : 0;
    }

    private static Reply send(Command command, Path socket, Map<String, String> arguments) throws IOException {
        return Actions.send(command, socket, new Request(command.words, arguments));
    }

    private static Reply withLineOnSuccess(Reply reply, String line) {
        return reply.errors().isEmpty() ? reply.withLines(List.of(line)) : reply;
    }
}
