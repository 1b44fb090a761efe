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
    private static final Duration GREETING = Duration.ofSeconds(3);
    private static final Duration GRACE = Duration.ofMillis(500);

    private final Nid server;
    private final Srpc srpc;
    private final Console console;
    private final Payloads payloads;

    /** The time-out is that of each answer. It must be closed, whether it has opened or not. */
    public CheckedTransfers(Node node, Nid server, Duration timeout) {
        this.server = server;
        Workload largest = new Workload(Kind.READ, Node.MTU, Check.FULL);
        srpc = new Srpc(node, timeout);
        console = new Console(srpc, new Plan(List.of(server), largest, 1, Duration.ZERO, timeout, timeout, GREETING));
        payloads = new Payloads(node.buffers(), Node.MTU, 0);
    }

    public void open() throws LnetException, InterruptedException {
        console.open();
    }

    /** Asks over exactly one path for a read or a write, and returns its failure or null. */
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
        TestClient traffic = new TestClient(
                srpc, payloads, new Workload(kind, size, Check.FULL), SrpcMessage.BYTE_LENGTHS, observer);
        srpc.node.loop().execute(() -> {
            traffic.addUnits(new Destination(to, Node.PID, from), 1);
            traffic.run(1, true);
        });
        try {
            // A call whose data hangs half-way ends only with its connection, long after its deadline.
            end.get(srpc.timeout.plus(GRACE).toNanos(), TimeUnit.NANOSECONDS);
            return null;
        } catch (ExecutionException e) {
            return (LnetException) requireNonNull(e.getCause());
        } catch (TimeoutException e) {
            console.keepSessionOn(server);
            return new LnetException(Reason.TIMED_OUT, "it hung", e);
        }
    }

    /** A server that does not hear of the end lets the session time out. */
    public void close() throws InterruptedException {
        try {
            console.close(srpc.timeout);
        } finally {
            srpc.node.loop().execute(payloads::close);
        }
    }
}
