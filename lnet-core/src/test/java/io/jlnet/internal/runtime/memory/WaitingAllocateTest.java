package io.jlnet.internal.runtime.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.NodeBuilder;
import io.jlnet.TestNetwork;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.lnet.Reason;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WaitingAllocateTest {
    private static final int HALF = 512 << 10;
    private static final Duration LONG = Duration.ofHours(1);

    private final NodeBuilder builder = new TestNetwork(1).node("10.0.0.1@tcp").poolBytes(2 * HALF);

    private static PoolUse use(Node node) {
        return ((NodeBuffers) node.buffers()).use();
    }

    private static FutureTask<Buffer> queue(Node node, int length) throws InterruptedException {
        long before = use(node).waiting();
        FutureTask<Buffer> task = new FutureTask<>(() -> node.buffers().allocate(length, LONG));
        new Thread(task).start();
        while (use(node).waiting() == before && !task.isDone()) {
            Thread.sleep(1);
        }
        return task;
    }

    private static Reason reasonOf(Node node, int length, Duration wait) {
        try {
            node.buffers().allocate(length, wait).close();
            throw new AssertionError("it was allocated");
        } catch (LnetException e) {
            return e.reason();
        }
    }

    @Test
    void aSmallRequestDoesNotPassALargeOne() throws Exception {
        try (Node node = builder.start()) {
            Buffer held = node.buffers().allocate(HALF, Duration.ZERO);
            FutureTask<Buffer> large = queue(node, 2 * HALF);
            FutureTask<Buffer> small = queue(node, 1);
            held.close();
            try (Buffer whole = large.get()) {
                assertThat(use(node)).isEqualTo(new PoolUse(whole.length(), 2 * HALF, 2 * HALF, 1, 0));
            }
            small.get().close();
            assertThat(use(node).usedBytes()).isZero();
        }
    }

    @Test
    void anInterruptedWaiterMakesWayForTheNext() throws Exception {
        try (Node node = builder.start()) {
            Buffer held = node.buffers().allocate(HALF);
            FutureTask<Buffer> large = queue(node, 2 * HALF);
            FutureTask<Buffer> small = queue(node, 1);
            large.cancel(true);
            small.get().close();
            held.close();
            Thread.currentThread().interrupt();
            assertThat(reasonOf(node, 1, LONG)).isEqualTo(Reason.CANCELLED);
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void failsWhenTheTimeIsUpOrItCanNeverFit() throws Exception {
        try (Node node = builder.start();
                Buffer held = node.buffers().allocate(2 * HALF)) {
            assertThat(reasonOf(node, 1, Duration.ZERO)).isEqualTo(Reason.OUT_OF_MEMORY);
            assertThatThrownBy(() -> node.buffers().allocate(1, Duration.ofMillis(2)))
                    .hasMessageContaining("no room for 1 bytes within");
            assertThatThrownBy(() -> node.buffers().allocate((int) held.length() + 1, LONG))
                    .hasMessageContaining("can never fit");
            assertThat(use(node).refusals()).isEqualTo(3);
        }
    }

    @Test
    void closingTheNodeEndsEveryWait() throws Exception {
        Node node = builder.start();
        node.buffers().allocate(2 * HALF);
        FutureTask<Buffer> first = queue(node, 1);
        FutureTask<Buffer> second = queue(node, 1);
        assertThatThrownBy(node::close).as("the leak is reported").isNotNull();
        assertThatThrownBy(first::get).hasMessageContaining("closed during the wait");
        assertThatThrownBy(second::get).hasMessageContaining("closed during the wait");
    }

    @Test
    void isRefusedOnTheLoop() throws Exception {
        try (Node node = builder.start()) {
            assertThatThrownBy(CompletableFuture.supplyAsync(() -> reasonOf(node, 1, LONG), node.loop())::join)
                    .hasCauseInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("loop");
        }
    }

    @Test
    void drivesALoopThatHasNoThread() throws Exception {
        try (Node node = builder.progress(Progress.CALLER).start()) {
            node.loop().execute(node.buffers().allocate(2 * HALF)::close);
            try (Buffer next = node.buffers().allocate(HALF, LONG)) {
                assertThat(next.length()).isEqualTo(HALF);
            }
        }
    }
}
