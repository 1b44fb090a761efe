package io.jlnet.internal.ops.selftest.node;

import io.jlnet.internal.ops.selftest.traffic.TestClient;
import java.util.LinkedHashMap;
import java.util.Map;

/** Tests that a console runs and stops together. */
final class TestBatch {
    private record ClientTest(TestClient traffic, int loops, boolean stopOnError) {}

    /** By the number that a query gives, from 1. A server's test takes a number and needs nothing else. */
    private final Map<Integer, ClientTest> clients = new LinkedHashMap<>();

    private int tests;

    void addServer() {
        tests++;
    }

    void addClient(TestClient traffic, int loops, boolean stopOnError) {
        clients.put(++tests, new ClientTest(traffic, loops, stopOnError));
    }

    void run() {
        if (activeTests() == 0) {
            clients.values().forEach(test -> test.traffic.run(test.loops, test.stopOnError));
        }
    }

    void stop(boolean force) {
        // All first, or one would start RPCs with the sinks that another gives back.
        clients.values().forEach(test -> test.traffic.stop());
        if (force) {
            clients.values().forEach(test -> test.traffic.abort());
        }
    }

    int activeTests() {
        return (int) clients.values().stream()
                .filter(test -> test.traffic.activeUnits() > 0)
                .count();
    }

    boolean hasTest(int number) {
        return number <= tests;
    }

    int activeUnits(int number) {
        ClientTest test = clients.get(number);
        return test == null ? 0 : test.traffic.activeUnits();
    }
}
