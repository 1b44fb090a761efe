package io.jlnet.internal.ops.selftest.load;

import io.jlnet.internal.ops.selftest.traffic.TestClient;
import io.jlnet.internal.ops.selftest.wire.Workload;
import io.jlnet.lnet.Nid;
import java.time.Duration;
import java.util.List;

/**
 * What one run is to do.
 *
 * @param concurrency the RPCs in flight to each server
 * @param timeout how long to wait for any one answer
 * @param joinTimeout how long to wait for MAKE_SESSION from a server that is known to be up
 */
public record Plan(
        List<Nid> servers,
        Workload workload,
        int concurrency,
        Duration warmUp,
        Duration duration,
        Duration timeout,
        Duration joinTimeout) {
    public Plan {
        if (concurrency < 1 || concurrency > Workload.MAX_CONCURRENCY) {
            throw new IllegalArgumentException(
                    "the concurrency is 1 to " + Workload.MAX_CONCURRENCY + ", not " + concurrency);
        }
        if (servers.isEmpty() || servers.contains(Nid.ANY)) {
            throw new IllegalArgumentException("a test needs the NID of each server");
        }
        if (servers.size() * concurrency > TestClient.MAX_UNITS) {
            throw new IllegalArgumentException("a test has at most " + TestClient.MAX_UNITS
                    + " operations in flight, not " + concurrency + " to each of " + servers.size() + " servers");
        }
    }
}
