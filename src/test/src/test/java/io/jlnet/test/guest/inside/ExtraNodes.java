package io.jlnet.test.guest.inside;

import static org.junit.jupiter.api.Assertions.assertAll;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.Counters;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;

/** The clients and servers with ports in an agent, beside its hosted node. Each is named by its first NID. */
final class ExtraNodes implements AutoCloseable {
    private record Extra(Node node, CheckedCalls calls) {}

    private final Map<String, Extra> extras = new HashMap<>();

    /** Starts a server of checked calls if the NIDs have a port, and otherwise a client. Returns its name. */
    String start(List<Nid> nids) throws LnetException {
        var builder = new NodeBuilder();
        nids.forEach(nid -> builder.net(NetConfig.of(nid)));
        boolean isClient = nids.get(0).isPlain();
        Node node = (isClient ? builder.dialOnly() : builder).start();
        var calls = new CheckedCalls(node);
        if (!isClient) {
            calls.serve();
        }
        String name = node.nids().get(0).toString();
        extras.put(name, new Extra(node, calls));
        return name;
    }

    /** Runs a command on one of them, and returns what it prints. */
    String run(String name, String command, List<String> operands) throws Exception {
        Extra extra = extras.get(name);
        switch (command) {
            case "ping" -> {
                return ping(extra.node, Nid.parse(operands.get(0)), Duration.parse(operands.get(1)));
            }
            case "calls-report" -> {
                return extra.calls.report();
            }
            case "calls" -> extra.calls.call(Nid.parse(operands.get(0)));
            case "calls-stop" -> extra.calls.stop();
            case "close" -> close(extras.remove(name));
            default -> throw new IllegalArgumentException("no command " + command);
        }
        return "";
    }

    private static String ping(Node node, Nid peer, Duration timeout) throws InterruptedException {
        try {
            return "answered by " + node.ping(peer, timeout).get().nids();
        } catch (ExecutionException e) {
            var failure = (LnetException) e.getCause();
            return failure.diagnosis().cause() + ": " + failure.getMessage();
        }
    }

    private static void close(Extra extra) {
        Counters counters = extra.node.counters();
        extra.calls.close();
        extra.node.close();
        HostedNode.requireNoFault(counters);
    }

    @Override
    public void close() {
        List<Extra> all = List.copyOf(extras.values());
        extras.clear();
        assertAll(all.stream().map(extra -> () -> close(extra)));
    }
}
