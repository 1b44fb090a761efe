package io.jlnet.test.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.Rpc;
import io.jlnet.TestNetwork;
import io.jlnet.internal.cause.Cause;
import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.node.metrics.Metric;
import io.jlnet.internal.node.metrics.Metrics;
import io.jlnet.internal.ops.control.message.Problem;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.RpcClient;
import io.jlnet.rpc.RpcServer;
import io.jlnet.rpc.Service;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.Name;
import org.junit.jupiter.api.Test;

/** What monitors match on: causes, metrics and the flight recorder's events. */
class CodesTest {
    @Test
    void causes() throws IOException {
        List<Problem> problems = new ArrayList<>(List.of(Problem.noNode("")));
        Stream.of(Reason.values()).forEach(reason -> problems.add(Problem.of(reason, "")));
        Stream.of(Cause.class.getPermittedSubclasses())
                .flatMap(area -> Stream.of(area.getEnumConstants()))
                .forEach(cause -> problems.add(Problem.of(((Cause) cause).broken("", "", ""))));
        Baseline.STORED.check(
                "causes.txt",
                problems.stream()
                        .map(problem -> problem.cause() + ": errno " + problem.errno())
                        .toList());
    }

    @Test
    void metricsAndEvents() throws Exception {
        List<String> lines = new ArrayList<>(events());
        try (Node node = new TestNetwork(1).node("10.0.0.1@tcp").start()) {
            node.topology().addPeer(List.of(Nid.parse("10.0.0.2@tcp")));
            RpcServer server = Rpc.serve(node, Service.named("s").withInline(1, (body, reply) -> {}));
            try (server;
                    RpcClient client = Rpc.client(node)) {
                client.newCall(node.nids().get(0), "s").operation(1).call();
            }
            for (Metric metric : Metrics.read((ManagedNode) node)) {
                assertThat(metric.series().size() + metric.histograms().size())
                        .as(metric.name())
                        .isPositive();
                metric.histograms()
                        .keySet()
                        .forEach(labels -> lines.add(metric.name() + ": histogram " + describe(labels)));
                for (Map<String, String> labels : metric.series().keySet()) {
                    lines.add(metric.name() + (metric.isCounter() ? ": counter " : ": gauge ") + describe(labels));
                }
            }
        }
        Baseline.STORED.check("metrics.txt", lines);
    }

    /** The values of a label are a promise too, unless they come from the network. */
    private static String describe(Map<String, String> labels) {
        Set<String> ofNetwork = Set.of("nid", "peer", "transport", "service", "operation");
        return new TreeSet<>(labels.keySet())
                .stream()
                        .map(label -> ofNetwork.contains(label) ? label : label + "=" + labels.get(label))
                        .collect(Collectors.joining(",", "{", "}"));
    }

    private static List<String> events() throws ClassNotFoundException {
        List<String> lines = new ArrayList<>();
        for (Class<?> event :
                Class.forName("io.jlnet.internal.node.metrics.FlightEvents").getDeclaredClasses()) {
            Name name = event.getAnnotation(Name.class);
            for (Class<?> level = event;
                    name != null && level.getName().startsWith("io.jlnet.");
                    level = level.getSuperclass()) {
                for (Field field : level.getDeclaredFields()) {
                    if (field.isAnnotationPresent(jdk.jfr.Label.class)) {
                        lines.add(name.value() + ": event field " + field.getName() + " "
                                + field.getType().getSimpleName());
                    }
                }
            }
        }
        return lines;
    }
}
