package io.jlnet.socket.internal.frames;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.socket.internal.link.FakeStream;
import io.jlnet.socket.internal.sockets.Copy;
import io.jlnet.socket.internal.sockets.Scratch;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class LoanTest {
    private final Semaphore entered = new Semaphore(0);
    private final Semaphore mayReturn = new Semaphore(0);
    private final Loan loan =
            new Loan(new FakeStream(null, null), new Lending(new EventLoop(0, new SplittableRandom(1)), () -> {})) {
                @Override
                int move(Part part, Scratch scratch) {
                    entered.release();
                    mayReturn.acquireUninterruptibly();
                    return 7;
                }

                @Override
                public boolean writes() {
                    return true;
                }
            };

    @Test
    void aRecallWaitsForTheCallThatIsUnderWayAndCountsItsBytes() throws Exception {
        Loan.Part part = new Loan.Part();
        part.set(Memory.EMPTY, 0, 100);
        loan.add(part);
        CompletableFuture<Copy.Next> step = CompletableFuture.supplyAsync(() -> loan.step(null, 0));
        entered.acquire();
        assertThat(loan.withdraw(part)).isFalse();

        Thread recall = new Thread(loan::recall);
        recall.start();
        while (recall.getState() != Thread.State.WAITING) {
            assertThat(recall.isAlive()).isTrue();
            Thread.sleep(1);
        }
        mayReturn.release();
        recall.join();

        assertThat(step.get()).isEqualTo(Copy.Next.RETURN);
        assertThat(loan.takeMoved()).isEqualTo(7);
        assertThat(loan.step(null, 0)).isEqualTo(Copy.Next.RETURN);
    }
}
