package io.jlnet.cli.internal.command;

import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * A {@code ping} as lnetctl or lctl takes it. lctl's form is {@code ping [PID-]NID [TIMEOUT [PID]]}. Like Lustre 2.17,
 * this ignores the PID.
 *
 * @param request what to ask the node
 * @param printsLines whether the answer is printed as lctl's
 */
record PingForms(Request request, boolean printsLines) {
    private static final String PID = "[uU]?(0[xX]\\p{XDigit}+|[0-9]+)";

    /** A host name may begin with digits and a hyphen too, so before a name only LNet's own PID counts as one. */
    private static final String PID_PREFIX =
            "^(" + Node.PID + "-|" + PID + "-(?=([0-9.]+(:[^@]*)?|\\[?[\\p{XDigit}.]*:[^@:]*:[^@]*)(@|$)))";

    static PingForms of(Request typed) {
        Map<String, String> arguments = new LinkedHashMap<>(typed.arguments());
        List<String> words = List.of(typed.text("nids").split(" ", -1));
        boolean timed = (words.size() == 2 || (words.size() == 3 && words.get(2).matches(PID)))
                && words.get(1).matches("[0-9]+|[0-9]*\\.[0-9]+");
        if (timed) {
            if (typed.has("timeout")) {
                throw new IllegalArgumentException("the time-out is given twice: after the NID, and as --timeout");
            }
            // To lctl, 0 means the default.
            if (!words.get(1).matches("0+")) {
                arguments.put("timeout", words.get(1));
            }
        }
        StringJoiner nids = new StringJoiner(" ");
        for (String word : timed ? words.subList(0, 1) : words) {
            nids.add(word.replaceFirst(PID_PREFIX, ""));
        }
        arguments.put("nids", nids.toString());
        return new PingForms(
                new Request(typed.command(), arguments), (timed || Program.IS_LCTL) && !typed.has("count"));
    }

    /** Adds lctl's lines to the node's reply, if they are wanted. */
    Reply present(Reply reply) {
        if (!printsLines) {
            return reply;
        }
        List<String> lines = new ArrayList<>();
        for (Object peer : listAt(reply.result(), "ping")) {
            lines.add(Node.PID + "-" + Nid.LO);
            for (Object entry : listAt(peer, "peer ni")) {
                lines.add(String.valueOf(((Map<?, ?>) entry).get("nid")));
            }
        }
        for (Problem error : reply.errors()) {
            if (!isAboutSourceOption(error)) {
                lines.add(error.descr());
            }
        }
        return reply.withLines(lines);
    }

    /** A bad {@code --source} fails the whole command, and lctl's lines are only for the peers. */
    private boolean isAboutSourceOption(Problem error) {
        return request.has("source")
                && (error.cause().equals(Reason.BAD_ARGUMENT.code())
                        || error.cause().equals(Reason.NO_SUCH_NET.code()));
    }

    private static List<?> listAt(Object tree, String key) {
        return tree instanceof Map<?, ?> map && map.get(key) instanceof List<?> list ? list : List.of();
    }
}
