package io.jlnet.internal.ops.selftest.load;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.ops.selftest.data.Payloads;
import io.jlnet.internal.ops.selftest.srpc.Srpc;
import io.jlnet.internal.ops.selftest.traffic.Destination;
import io.jlnet.internal.ops.selftest.traffic.TestClient;
import io.jlnet.internal.ops.selftest.wire.Check;
import io.jlnet.internal.ops.selftest.wire.Kind;
import io.jlnet.internal.ops.selftest.wire.SrpcMessage;
import io.jlnet.internal.ops.selftest.wire.Workload;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Single checked transfers in a session with one server. For one thread, off the loop. */
public final class CheckedTransfers {
    private static final Duration JOIN_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration GRACE = Duration.ofMillis(500);

    private final Nid server;
    private final Srpc srpc;
    private final Console console;
    private final Payloads payloads;

    /** The time-out applies to each answer. Call {@link #close} even if {@link #open} fails. */
    public CheckedTransfers(Node node, Nid server, Duration timeout) {
        this.server = server;
        Workload largest = new Workload(Kind.READ, Node.MTU, Check.FULL);
        srpc = new Srpc(node, timeout);
        console =
                new Console(srpc, new Plan(List.of(server), largest, 1, Duration.ZERO, timeout, timeout, JOIN_TIMEOUT));
        payloads = new Payloads(node.buffers(), Node.MTU, 0);
    }

    public void open() throws LnetException, InterruptedException {
        console.open();
    }

    /** Runs one read or write over exactly one path, and returns its failure or null. */
    public @Nullable LnetException transfer(Nid from, Nid to, Kind kind, int size) throws InterruptedException {
        CompletableFuture<Boolean> end = srpc.node.loop().newFuture();
        TestClient.Observer observer = new TestClient.Observer() {
            @Override
            public void onSuccess(long startedAt) {
                end.complete(true);
            }

            @Override
            public void onUnanswered(Nid asked) {
                console.keepSessionOn(server);
            }

            @Override
            public void onFailure(Nid asked, LnetException failure) {
                end.completeExceptionally(failure);
            }
        };
        TestClient client = new TestClient(
                srpc, payloads, new Workload(kind, size, Check.FULL), SrpcMessage.BYTE_LENGTHS, observer);
        srpc.node.loop().execute(() -> {
            client.addUnits(new Destination(to, Node.PID, from), 1);
            client.run(1, true);
        });
        try {
            // A call whose data hangs half-way ends only with its connection, long after its deadline.
            end.get(srpc.timeout.plus(GRACE).toNanos(), TimeUnit.NANOSECONDS);
            return null;
        } catch (ExecutionException e) {
            return (LnetException) requireNonNull(e.getCause());
        } catch (TimeoutException e) {
            console.keepSessionOn(server);
            return new LnetException(Reason.TIMED_OUT, "the transfer stalled", e);
        }
    }

    /** If the server misses the request to leave, its session times out. */
    public void close() throws InterruptedException {
        try {
            console.close(srpc.timeout);
        } finally {
            srpc.node.loop().execute(payloads::close);
        }
    }
}
