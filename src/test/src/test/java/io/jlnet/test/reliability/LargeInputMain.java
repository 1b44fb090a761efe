package io.jlnet.test.reliability;

import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.lnet.Node;
import io.jlnet.test.contract.LoopbackNodes;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.Writer;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.function.IntFunction;

/** Sends a node the costliest requests that its limits allow, and prints the answers. */
@SuppressWarnings("SystemOut")
public final class LargeInputMain {
    private static final int FILE_CHARACTERS = (32 << 20) - 4096;
    private static final String IMPORT =
            "{\"version\":1,\"command\":\"import\",\"arguments\":{\"name.0\":\"f\",\"text.0\":\"";

    /** One such character doubles the memory for a whole file. */
    private static final String WIDE = "# \u20ac\n";

    private final Path socket;

    private LargeInputMain(Path socket) {
        this.socket = socket;
    }

    public static void main(String[] args) throws IOException {
        LargeInputMain client = new LargeInputMain(Path.of(args[0]));
        try (Node node =
                new LoopbackNodes().builder().controlSocket(client.socket).start()) {
            client.importFile("short values", "net: [\n", 4_000_000, i -> i % 64 == 0 ? "a,\n" : "a,", "a]");
            client.importFile("distinct keys", WIDE, i -> "K%07d:%24s\n".formatted(i, "V" + i));
            client.importFile("empty entries", WIDE + "global:\n", 990_000, i -> "- {}\n", "");
            client.importFile("anchors", WIDE, i -> "- &a" + i + " a\n");
            client.importFile("one value", WIDE + "net: '", i -> i % 2 == 0 ? "#\u20ac\n" : "#".repeat(999) + "\n");
            client.importFile("one line", WIDE + "options lnet ", i -> "a=b ");
            client.importFile(
                    "rules", "udsp:\n", 150, i -> "- {priority: 1, dst: " + "1@gni ".repeat(9000) + "}\n", "");
            client.send("many values", "{\"a\":[", 16_000_000, i -> "[],", "1]}");
            client.importFile("a site's export", "peer:\n", 20_000, LargeInputMain::exportedPeer, "");
            System.out.println("peers: " + node.export().split("primary nid", -1).length / 1000 * 1000);
            client.importFile(
                    "most peers", "peer:\n", 65_536, i -> "- primary nid: " + nid(i) + "\n  Multi-Rail: True\n", "");
        }
    }

    private static String nid(int i) {
        return "127.255." + i / 256 + "." + i % 256 + "@tcp";
    }

    /** As lnetctl prints one, with all its counters. */
    private static String exportedPeer(int i) {
        StringBuilder text = new StringBuilder("    - primary nid: " + nid(i) + "\n      Multi-Rail: True\n");
        text.append("      peer ni:\n        - nid: " + nid(i) + "\n          state: NA\n");
        for (String key : new String[] {
            "max_ni_tx_credits",
            "available_tx_credits",
            "min_tx_credits",
            "tx_q_num_of_buf",
            "available_rtr_credits",
            "min_rtr_credits",
            "refcount"
        }) {
            text.append("          " + key + ": 8\n");
        }
        for (String block :
                new String[] {"statistics", "sent_stats", "received_stats", "dropped_stats", "health stats"}) {
            text.append("          " + block + ":\n");
            for (String key : new String[] {"put", "get", "reply", "ack", "hello"}) {
                text.append("              " + key + ": " + (7 * i + text.length()) + "\n");
            }
        }
        return text.toString();
    }

    /** As many parts as a file may hold. */
    private void importFile(String name, String head, IntFunction<String> part) throws IOException {
        int count = 0;
        for (long length = head.length(); (length += part.apply(count).length()) < FILE_CHARACTERS; ) {
            count++;
        }
        importFile(name, head, count, part, "");
    }

    private void importFile(String name, String head, int count, IntFunction<String> part, String tail)
            throws IOException {
        send(name, IMPORT + head.replace("\n", "\\n"), count, i -> part.apply(i).replace("\n", "\\n"), tail + "\"}}");
    }

    private void send(String name, String head, int count, IntFunction<String> part, String tail) throws IOException {
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            Writer out = new BufferedWriter(Channels.newWriter(channel, StandardCharsets.UTF_8));
            out.write(head);
            for (int i = 0; i < count; i++) {
                out.write(part.apply(i));
            }
            out.append(tail).append('\n').flush();
            Reply reply =
                    Reply.fromJson(new String(Channels.newInputStream(channel).readAllBytes(), StandardCharsets.UTF_8));
            System.out.println(name + ": "
                    + (reply.errors().isEmpty() ? "done" : reply.errors().get(0).descr()));
        } catch (IOException | IllegalArgumentException e) {
            System.out.println(name + ": no answer, " + e);
        }
    }
}
