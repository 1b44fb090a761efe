package io.jlnet.test.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchEntry;
import io.jlnet.lnet.MatchEvent;
import io.jlnet.lnet.MatchListener;
import io.jlnet.lnet.Nid;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Keeps what happens to a match entry, for a test's thread to wait on. */
final class Recorder implements MatchListener {
    record Seen(
            boolean put,
            Nid source,
            long matchBits,
            long headerData,
            long offset,
            long length,
            long requested,
            LnetException failure) {}

    private final BlockingQueue<Seen> events = new LinkedBlockingQueue<>();
    private final CountDownLatch unlinked = new CountDownLatch(1);

    @Override
    public void onEvent(MatchEvent event) {
        events.add(new Seen(
                event.isPut(),
                event.source(),
                event.matchBits(),
                event.headerData(),
                event.offset(),
                event.length(),
                event.requestedLength(),
                event.failure()));
    }

    @Override
    public void onUnlink(MatchEntry entry) {
        unlinked.countDown();
    }

    Seen next() throws InterruptedException {
        Seen seen = events.poll(DriverContract.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(seen).as("an event").isNotNull();
        assertThat(seen.failure).isNull();
        return seen;
    }

    boolean hasEvents() {
        return !events.isEmpty();
    }

    void awaitUnlink() throws InterruptedException {
        assertThat(unlinked.await(DriverContract.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("unlinked")
                .isTrue();
    }
}
