package io.jlnet.test.embed;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.CallListener;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Starts one transfer or call again at each release, until it is refused, and checks the order of what it hears. */
final class Repeater implements TransferListener, CallListener {
    private enum State {
        STARTED,
        ENDED,
        RELEASED
    }

    private final Predicate<Repeater> start;
    private final AtomicReference<State> state = new AtomicReference<>(State.RELEASED);
    private final Queue<String> faults = new ConcurrentLinkedQueue<>();
    private final CountDownLatch succeeded = new CountDownLatch(1);
    private final AtomicInteger failures = new AtomicInteger();
    private volatile LnetException failure;

    private Repeater(Predicate<Repeater> start) {
        this.start = start;
    }

    static Repeater start(Predicate<Repeater> start) {
        Repeater repeater = new Repeater(start);
        repeater.next();
        return repeater;
    }

    void awaitSuccess() throws InterruptedException {
        assertThat(succeeded.await(60, TimeUnit.SECONDS))
                .as("a success; the last failure was %s", failure)
                .isTrue();
    }

    /** Returns how many of its operations failed. */
    int assertSettled() {
        assertThat(faults).isEmpty();
        assertThat(state).hasValue(State.RELEASED);
        return failures.get();
    }

    private void next() {
        move(State.RELEASED, State.STARTED);
        try {
            if (!start.test(this)) {
                faults.add("the queue was full");
            }
        } catch (IllegalStateException e) {
            move(State.STARTED, State.RELEASED);
            if (!(e instanceof ClosedException)) {
                faults.add(e.toString());
            }
        }
    }

    private void move(State from, State to) {
        State seen = state.getAndSet(to);
        if (seen != from) {
            faults.add(to + " after " + seen);
        }
    }

    private void ended(LnetException why) {
        move(State.STARTED, State.ENDED);
        if (why == null) {
            succeeded.countDown();
        } else {
            failure = why;
            failures.incrementAndGet();
        }
    }

    private void released() {
        move(State.ENDED, State.RELEASED);
        next();
    }

    @Override
    public void onSuccess(Transfer transfer, long length) {
        ended(null);
    }

    @Override
    public void onReply(Call call, ByteBuffer body) {
        ended(null);
    }

    @Override
    public void onFailure(Transfer transfer, LnetException why) {
        ended(why);
    }

    @Override
    public void onFailure(Call call, LnetException why) {
        ended(why);
    }

    @Override
    public void onRelease(Transfer transfer) {
        released();
    }

    @Override
    public void onRelease(Call call) {
        released();
    }
}
