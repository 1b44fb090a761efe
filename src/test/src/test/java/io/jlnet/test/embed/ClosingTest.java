package io.jlnet.test.embed;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.Rpc;
import io.jlnet.TestNetwork;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchListener;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.rpc.Call;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class ClosingTest {
    /** After a pause the loop holds its timers back, and a node can finish closing meanwhile. */
    @Test
    void aCallThatAListenerSendsWhileTheNodeClosesEndsEvenAfterAPause() throws LnetException {
        var outcome = new AtomicReference<CompletableFuture<ByteBuffer>>();
        try (Node node = new TestNetwork(1).node("10.0.0.1@tcp").start()) {
            Buffer bytes = node.buffers().wrap(ByteBuffer.allocate(8));
            Call call =
                    Rpc.client(node).newCall(Nid.parse("10.0.0.2@tcp"), "any").source(bytes);
            node.newMatchEntry()
                    .portal(9)
                    .buffer(bytes)
                    .options(MatchOption.PUT)
                    .attach(new MatchListener() {
                        @Override
                        public void onEvent(MatchEvent event) {}

                        @Override
                        public void onUnlink(MatchEntry entry) {
                            outcome.set(call.send());
                            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(600));
                        }
                    });
        }

        assertThat(outcome.get())
                .failsWithin(Duration.ofSeconds(10))
                .withThrowableOfType(ExecutionException.class)
                .withCauseInstanceOf(LnetException.class);
    }
}
