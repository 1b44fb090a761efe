package io.jlnet;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Transfer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;

/** Two nodes on a test network; the second takes PUTs and GETs on one portal. */
abstract class TwoNodes {
    static final int PORTAL = 9;
    static final Duration LONG = Duration.ofMinutes(1);
    static final Nid NEAR = Nid.parse("192.0.2.1@tcp");
    static final Nid FAR = Nid.parse("192.0.2.2@tcp");

    final TestNetwork network = new TestNetwork(1);
    Node near;
    Node far;

    void start(UnaryOperator<NodeBuilder> settings) throws LnetException {
        near = settings.apply(network.node(NEAR.toString()).drainTime(Duration.ZERO))
                .start();
        far = network.node(FAR.toString()).drainTime(Duration.ZERO).start();
        far.newMatchEntry()
                .portal(PORTAL)
                .buffer(far.buffers().wrap(ByteBuffer.allocate(64)))
                .options(MatchOption.PUT, MatchOption.GET, MatchOption.REMOTE_OFFSET)
                .attach(event -> {});
        far.counters();
    }

    @AfterEach
    void stop() {
        far.close();
        near.close();
    }

    Transfer answered() {
        return near.newTransfer().to(FAR).portal(PORTAL).timeout(LONG);
    }

    Transfer unanswered() {
        return answered().matchBits(1);
    }

    <T> T onLoop(Supplier<T> action) {
        CompletableFuture<T> result = near.loop().newFuture();
        return result.completeAsync(action, near.loop()).join();
    }

    static Reason reasonOf(CompletableFuture<?> failing) {
        return failing.handle((value, failure) -> ((LnetException) failure).reason())
                .orTimeout(20, TimeUnit.SECONDS)
                .join();
    }
}
