package io.jlnet.internal.ops.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.TestNetwork;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** A node on a test network, and its commands as they are typed. */
final class Terminal implements AutoCloseable {
    final ManagedNode node;
    private final Commands commands;

    Terminal(TestNetwork network, String first, String... others) throws LnetException {
        node = (ManagedNode) network.node(first).start();
        for (String nid : others) {
            node.addNet(NetConfig.of(Nid.parse(nid)));
        }
        commands = new Commands(node, NodeOwner.APPLICATION);
    }

    /** Takes a line such as {@code peer add --nid X --non_mr}, with every argument named. */
    Reply call(String line) {
        String[] parts = line.split(" --", -1);
        Map<String, String> arguments = new LinkedHashMap<>();
        for (int i = 1; i < parts.length; i++) {
            String[] pair = parts[i].split(" ", 2);
            arguments.put(pair[0], pair.length == 1 ? "true" : pair[1]);
        }
        return Reply.fromJson(commands.execute(new Request(parts[0], arguments)).toJson());
    }

    Reply run(String line) {
        Reply reply = call(line);
        assertThat(reply.errors()).as(line).isEmpty();
        return reply;
    }

    /** Runs a command, and follows keys and indexes into its result. */
    Object get(String line, Object... path) {
        return at(run(line).result(), path);
    }

    @SuppressWarnings("unchecked")
    Map<String, Object> map(String line, Object... path) {
        return (Map<String, Object>) get(line, path);
    }

    /** Returns what each item of a list in the result has under a key. */
    List<Object> column(String line, String key, Object... path) {
        return ((List<?>) get(line, path)).stream().map(item -> at(item, key)).toList();
    }

    static Object at(Object tree, Object... path) {
        Object here = tree;
        for (Object step : path) {
            here = step instanceof Integer index ? ((List<?>) here).get(index) : ((Map<?, ?>) here).get(step);
        }
        return here;
    }

    void refuses(String line, String cause, String... values) {
        assertThat(call(line).errors()).as(line).singleElement().satisfies(problem -> {
            assertThat(problem.cause()).isEqualTo(cause);
            assertThat(problem.descr()).contains(values);
        });
    }

    static void eventually(Runnable assertion) {
        for (int tries = 0; tries < 2000; tries++) {
            try {
                assertion.run();
                return;
            } catch (AssertionError notYet) {
                LockSupport.parkNanos(5_000_000);
            }
        }
        assertion.run();
    }

    @Override
    public void close() {
        commands.close();
        node.close();
    }
}
