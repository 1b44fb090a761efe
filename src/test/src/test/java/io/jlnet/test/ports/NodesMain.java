package io.jlnet.test.ports;

import static java.util.Objects.requireNonNull;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.NidList;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Holds nodes, and answers each line of its input with one line. It ends with its input. */
public final class NodesMain {
    static final String ANSWER = "answer: ";
    private static final int CALLERS = 4;

    private final Map<String, CheckedNode> nodes = new HashMap<>();
    private final List<CompletableFuture<Void>> callers = new ArrayList<>();
    private volatile boolean loading;

    private NodesMain() {}

    public static void main(String[] args) throws IOException {
        NodesMain main = new NodesMain();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = input.readLine()) != null; ) {
            String answer;
            try {
                answer = main.run(List.of(line.split(" ")));
            } catch (IOException | CompletionException e) {
                Throwable why = e instanceof CompletionException ? e.getCause() : e;
                answer = "failed " + (why instanceof LnetException lnet ? lnet.diagnosis() + " " : "") + why;
            }
            System.out.println(ANSWER + answer.replace('\n', ' '));
        }
        Runtime.getRuntime().halt(0);
    }

    private String run(List<String> words) throws IOException {
        switch (words.get(0)) {
            case "start" -> {
                return start(words.get(1), words.get(2), words.subList(3, words.size()));
            }
            case "call" -> {
                return node(words.get(1)).exchange(Nid.parse(words.get(2)));
            }
            case "ping" -> {
                return node(words.get(1))
                        .node
                        .ping(Nid.parse(words.get(2)), Duration.ofSeconds(30))
                        .join()
                        .nids()
                        .toString();
            }
            case "losses" -> {
                return node(words.get(1)).losses.toString();
            }
            case "peers" -> {
                return KnownPeers.of(node(words.get(1)).node);
            }
            case "load" -> load(words.stream().skip(1).map(Nid::parse).toList());
            case "finish" -> {
                loading = false;
                callers.forEach(CompletableFuture::join);
                callers.clear();
            }
            case "proxy" ->
                PortProxy.start(Integer.parseInt(words.get(1)), words.get(2), Integer.parseInt(words.get(3)));
            case "close" -> {
                nodes.values().forEach(CheckedNode::close);
                nodes.clear();
            }
            default -> throw new IllegalArgumentException("unknown command: " + words);
        }
        return "done";
    }

    private String start(String name, String nid, List<String> options) throws LnetException {
        NodeBuilder builder = new NodeBuilder().unlisted();
        if (!nid.equals("any")) {
            builder.net(NetConfig.of(Nid.parse(nid)));
        }
        for (String option : options) {
            switch (option) {
                case "client" -> builder.dialOnly();
                case "accept=all" -> builder.acceptHighPorts();
                default -> builder.allow(NidList.parse(option.substring("allow=".length())));
            }
        }
        nodes.put(name, new CheckedNode(name, builder));
        return node(name).node.nids().stream().findFirst().map(Nid::toString).orElse("none");
    }

    /** Has every node call every target, once before it returns, and once more after {@code finish}. */
    private void load(List<Nid> targets) {
        List<CheckedNode> all = List.copyOf(nodes.values());
        all.forEach(node -> targets.forEach(node::exchange));
        loading = true;
        for (int caller = 0; caller < CALLERS; caller++) {
            List<CheckedNode> share = all.subList(caller * all.size() / CALLERS, (caller + 1) * all.size() / CALLERS);
            Runnable rounds = () -> {
                for (boolean last = false; !last; ) {
                    last = !loading;
                    share.forEach(node -> targets.forEach(node::exchange));
                }
            };
            callers.add(CompletableFuture.runAsync(rounds, task -> new Thread(task).start()));
        }
    }

    private CheckedNode node(String name) {
        return requireNonNull(nodes.get(name), name);
    }
}
