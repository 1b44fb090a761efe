package io.jlnet.internal.ops.selftest.node;

import io.jlnet.internal.ops.selftest.traffic.TestClient;
import java.util.LinkedHashMap;
import java.util.Map;

/** Tests that a console runs and stops together. */
final class TestBatch {
    private record ClientTest(TestClient client, int loops, boolean stopOnError) {}

    /** By the number that a query gives, from 1. A server's test takes a number and needs nothing else. */
    private final Map<Integer, ClientTest> clients = new LinkedHashMap<>();

    private int tests;

    void addServer() {
        tests++;
    }

    void addClient(TestClient client, int loops, boolean stopOnError) {
        clients.put(++tests, new ClientTest(client, loops, stopOnError));
    }

    void run() {
        if (activeTests() == 0) {
            clients.values().forEach(test -> test.client.run(test.loops, test.stopOnError));
        }
    }

    void stop(boolean force) {
        // Stop all tests before aborting any, or one would start RPCs with the sinks that another returns.
        clients.values().forEach(test -> test.client.stop());
        if (force) {
            clients.values().forEach(test -> test.client.abort());
        }
    }

    int activeTests() {
        return (int) clients.values().stream()
                .filter(test -> test.client.activeUnits() > 0)
                .count();
    }

    boolean hasTest(int number) {
        return number <= tests;
    }

    int activeUnits(int number) {
        ClientTest test = clients.get(number);
        return test == null ? 0 : test.client.activeUnits();
    }
}
