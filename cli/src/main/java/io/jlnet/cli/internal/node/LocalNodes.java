package io.jlnet.cli.internal.node;

import io.jlnet.internal.ops.control.ControlClient;
import io.jlnet.internal.ops.control.NodeFolder;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** This user's nodes on the host: {@code node list} and {@code --node}. */
public final class LocalNodes {
    private static final Request IDENTIFY = new Request("node identify", Map.of());
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final int AT_ONCE = 16;

    /** The port is -1 if it has none. */
    private record Found(long pid, long port, List<String> nids, Path socket) {
        Map<String, Object> toTree() {
            Map<String, Object> tree = Tree.of("pid", pid);
            if (port >= 0) {
                tree.put("port", port);
            }
            tree.put("nids", nids);
            tree.put("socket", socket.toString());
            return tree;
        }
    }

    private final List<String> warnings = Collections.synchronizedList(new ArrayList<>());

    private LocalNodes() {}

    public static Reply list() throws IOException {
        LocalNodes nodes = new LocalNodes();
        List<Map<String, Object>> trees =
                nodes.find().stream().map(Found::toTree).toList();
        return Reply.of(Tree.of("node", trees)).withWarnings(nodes.warnings);
    }

    /** Returns the socket of the one node that has a pid, a port or a NID. */
    public static Path socketOf(String name) throws IOException {
        Predicate<Found> named = matcher(name);
        LocalNodes nodes = new LocalNodes();
        List<Found> found = nodes.find().stream().filter(named).toList();
        if (found.isEmpty()) {
            nodes.warnings.add("'jlnetctl node list' shows the nodes");
            throw new LnetException(
                    Reason.BAD_ARGUMENT,
                    "no node of this user has the pid, port or NID " + name + "; " + String.join("; ", nodes.warnings));
        }
        if (found.size() > 1) {
            throw new LnetException(
                    Reason.BAD_ARGUMENT,
                    name + " fits " + found.size() + " nodes; name a NID or a --socket from 'jlnetctl node list'");
        }
        return found.get(0).socket;
    }

    private static Predicate<Found> matcher(String name) {
        if (name.matches("[0-9]{1,9}")) {
            long number = Long.parseLong(name);
            return node -> node.pid == number || node.port == number;
        }
        Nid nid = Nid.resolve(name);
        return node -> node.nids.stream().map(Nid::parse).anyMatch(nid::equals);
    }

    /** Returns the port of the node at a socket: -1 if it has none, and null if there is no node. */
    static @Nullable Long portAt(Path socket) throws IOException {
        Reply holder = ControlClient.call(socket, IDENTIFY, RunningNode.TIMEOUT);
        if (holder == null) {
            return null;
        }
        return holder.result().get("port") instanceof Long port ? port : -1L;
    }

    /** Returns the socket of a node with a port that cannot have the default one. */
    static Path beside(Path usual, int port) {
        String name =
                port > 0 ? "port-" + port : "by-" + ProcessHandle.current().pid() + "-" + System.nanoTime() % 1_000_000;
        return Path.of(usual.toString().replaceFirst("\\.sock$", "") + "-" + name + ".sock");
    }

    /** In parallel, so that stopped processes do not add up their time-outs. */
    private List<Found> find() throws IOException {
        ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
        try {
            List<CompletableFuture<@Nullable Found>> answers = new ArrayList<>();
            for (NodeFolder.Entry entry : NodeFolder.entries()) {
                answers.add(CompletableFuture.<@Nullable Found>supplyAsync(() -> ask(entry), threads));
            }
            List<Found> found = new ArrayList<>();
            for (CompletableFuture<@Nullable Found> answer : answers) {
                Found node = answer.join();
                if (node != null && !found.contains(node)) {
                    found.add(node);
                }
            }
            found.sort(Comparator.comparingLong(Found::pid).thenComparing(node -> node.nids.toString()));
            return found;
        } finally {
            threads.shutdown();
        }
    }

    private @Nullable Found ask(NodeFolder.Entry entry) {
        try {
            Path socket = entry.socket();
            Reply reply = ControlClient.call(socket, IDENTIFY, TIMEOUT);
            if (reply == null) {
                entry.removeIfStale();
            } else if (reply.result().get("pid") instanceof Long pid
                    && reply.result().get("port") instanceof Long port
                    && reply.result().get("nids") instanceof List<?> nids) {
                return new Found(pid, port, nids.stream().map(String::valueOf).toList(), socket);
            } else {
                reply.errors().forEach(error -> warnings.add("process " + entry.pid() + ": " + error.descr()));
            }
        } catch (NoSuchFileException justClosed) {
            return null;
        } catch (IOException e) {
            warnings.add("process " + entry.pid() + ": " + e.getMessage());
        }
        return null;
    }
}
