package io.jlnet.test.reliability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.PeerListener;
import io.jlnet.lnet.Progress;
import io.jlnet.lnet.Reason;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Errors in the middle of a node's work. */
class NodeFailureTest {
    private static final Duration LONG = Duration.ofHours(1);

    private final AtomicReference<@Nullable Error> next = new AtomicReference<>();

    /** The node calls it with an operation half reported. */
    private final Executor executor = task -> {
        Error error = next.getAndSet(null);
        if (error != null) {
            throw error;
        }
        ForkJoinPool.commonPool().execute(task);
    };

    private static Throwable failureOf(CompletableFuture<?> future) throws Exception {
        Throwable thrown = future.handle((value, failure) -> failure).get(20, TimeUnit.SECONDS);
        return thrown == null || thrown instanceof LnetException ? thrown : thrown.getCause();
    }

    @ParameterizedTest
    @CsvSource({"tcp,THREAD", "tcp,CALLER", "o2ib,THREAD", "o2ib,CALLER"})
    void anErrorInItsOwnWorkFailsAllAndClosesTheNode(String net, Progress progress) throws Exception {
        EchoPair pair = new EchoPair(net, progress, executor);
        try (pair) {
            CompletableFuture<Nid> down = new CompletableFuture<>();
            pair.server.addPeerListener(new PeerListener() {
                @Override
                public void onDown(Nid peer, LnetException why) {
                    down.complete(peer);
                }
            });
            var waiting = pair.call(EchoPair.UNANSWERED, 0, LONG);
            pair.requireWorking();
            Nid nid = pair.client.nids().get(0);
            Error error = new NoClassDefFoundError("expected by the test");

            next.set(error);
            var struck = pair.client.ping(pair.server.nids().get(0), LONG);

            assertThat(failureOf(pair.client.whenClosed()))
                    .isInstanceOf(LnetException.class)
                    .cause()
                    .isSameAs(error);
            for (var future : new CompletableFuture<?>[] {struck, waiting}) {
                assertThat(failureOf(future)).isInstanceOfSatisfying(LnetException.class, failure -> {
                    assertThat(failure.reason()).isEqualTo(Reason.SHUT_DOWN);
                    assertThat(failure.mayHaveArrived()).isTrue();
                });
            }
            assertThat(down.get(20, TimeUnit.SECONDS)).isEqualTo(nid);
            assertThat(pair.client.nids()).isEmpty();
            assertThatThrownBy(pair.client::newTransfer).isInstanceOf(IllegalStateException.class);
        }
        assertThat(pair.fabric.violations()).isEmpty();
        assertThat(pair.fabric.leaks()).isEmpty();
    }

    @Test
    void anExecutorWithoutMemoryCostsNoOutcome() throws Exception {
        try (EchoPair pair = new EchoPair("tcp", Progress.THREAD, executor)) {
            next.set(new OutOfMemoryError("unable to create native thread, as the test expects"));
            pair.requireWorking();
            assertThat(pair.client.whenClosed()).isNotDone();
        }
    }

    @Test
    void anErrorInTheApplicationsCodeIsOnlyCounted() throws Exception {
        EchoPair pair = new EchoPair("tcp", Progress.THREAD, null);
        try (pair) {
            pair.client.loop().execute(() -> {
                throw new OutOfMemoryError("expected by the test");
            });
            Transfer transfer = pair.client.newTransfer().to(Nid.LO).portal(1).acknowledged(false);
            transfer.put(new TransferListener() {
                @Override
                public void onSuccess(Transfer done, long length) {}

                @Override
                public void onFailure(Transfer done, LnetException failure) {}

                @Override
                public void onRelease(Transfer done) {
                    throw new StackOverflowError("expected by the test");
                }
            });
            pair.requireWorking();
            assertThat(pair.client.whenClosed()).isNotDone();
        }
        assertThat(failureOf(pair.client.whenClosed())).isNull();
    }
}
