package io.jlnet.internal.protocol.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Transfer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** One thread starts and attaches, another cancels and unlinks, and a third steps the loop. */
class ThreadRaceTest extends Fabric {
    private static final int ROUNDS = 300;

    @Test
    void eachStartAndEachAttachEndsOnce() throws Exception {
        TestNode node = node();
        Transfer transfer = node.transfer(Nid.LO, 0);
        MatchEntry entry = node.entry(0, MatchOption.PUT).threshold(1);
        Semaphore ends = new Semaphore(0);
        Semaphore work = new Semaphore(0);
        Semaphore started = new Semaphore(0);
        node.loop.wakeWith(work::release);
        Outcomes outcomes = new Outcomes() {
            @Override
            public void onRelease(Transfer done) {
                super.onRelease(done);
                ends.release();
            }
        };
        Events events = new Events() {
            @Override
            public void onUnlink(MatchEntry unlinked) {
                super.onUnlink(unlinked);
                ends.release();
            }
        };
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try {
            Future<?> canceller = threads.submit(() -> {
                for (int i = 0; i < ROUNDS; i++) {
                    started.acquire();
                    transfer.cancel();
                    entry.unlink();
                }
                return null;
            });
            Future<?> starter = threads.submit(() -> {
                for (int i = 0; i < ROUNDS; i++) {
                    entry.attach(events);
                    transfer.put(outcomes);
                    started.release();
                    // The other thread's calls for an earlier round may have hit this one already.
                    ends.acquire(2);
                }
                return null;
            });
            for (int wait = 0; wait < 20_000 && !starter.isDone(); wait++) {
                var unused = work.tryAcquire(1, TimeUnit.MILLISECONDS);
                settle();
            }
            starter.get(1, TimeUnit.SECONDS);
            canceller.get(10, TimeUnit.SECONDS);
        } finally {
            threads.shutdownNow();
        }
        settle();
        assertThat(outcomes.heard).hasSize(2 * ROUNDS);
        for (int i = 0; i < 2 * ROUNDS; i++) {
            assertThat(outcomes.heard.get(i)).matches(i % 2 == 0 ? "moved 0|CANCELLED at .*" : "release");
        }
        assertThat(events.heard).filteredOn("unlink"::equals).hasSize(ROUNDS);
    }
}
