package io.jlnet.test.reliability;

import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Reason;
import io.jlnet.rpc.Call;
import io.jlnet.rpc.CallListener;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Writes to and reads from a {@link CheckedService} in turn, one call at a time, and checks all that it hears. */
final class CallLoop implements CallListener {
    private static final long PAUSE_AFTER_FAILURE = TimeUnit.MILLISECONDS.toNanos(50);

    private enum State {
        RELEASED,
        STARTED,
        ENDED
    }

    private final Node node;
    private final Journal journal;
    private final Call call;
    private final int size;
    private final Alarm next;
    private final AtomicLong successes = new AtomicLong();
    private final AtomicLong failures = new AtomicLong();
    private volatile State state = State.RELEASED;
    private volatile LnetException lastFailure;

    // On the loop.
    private long callsLeft;
    private long pauseNanos;
    private long id;
    private boolean reads;
    private boolean failed;
    private Buffer buffer;

    CallLoop(Node node, Journal journal, Call call, int size) {
        this.node = node;
        this.journal = journal;
        this.call = call;
        this.size = size;
        this.reads = size % 2 == 0;
        this.next = node.loop().newAlarm(this::send);
    }

    /** Makes so many more calls, with a pause after each. An even size begins with a write, an odd one with a read. */
    void run(long calls, Duration pause) {
        node.loop().execute(() -> {
            callsLeft = calls;
            pauseNanos = pause.toNanos();
            if (state == State.RELEASED) {
                next.cancel();
                send();
            }
        });
    }

    private void send() {
        if (callsLeft == 0) {
            return;
        }
        callsLeft--;
        id = journal.newId();
        reads = !reads;
        try {
            buffer = node.buffers().allocate(size);
            call.body(ByteBuffer.allocate(Long.BYTES).putLong(0, id)).checksums(id % 5 == 0);
            if (reads) {
                call.operation(CheckedService.READ).sink(buffer);
            } else {
                buffer.bytes().put(CheckedService.contentOf(id, buffer));
                call.operation(CheckedService.WRITE).source(buffer);
            }
            if (call.send(this)) {
                move(State.RELEASED, State.STARTED);
            } else {
                journal.fault("the queue was full");
            }
        } catch (ClosedException e) {
            callsLeft = 0;
        } catch (LnetException e) {
            journal.fault(e.toString());
        }
    }

    private void move(State from, State to) {
        if (state != from) {
            journal.fault("call " + id + " was " + to + " after " + state);
        }
        state = to;
    }

    @Override
    public void onReply(Call ended, ByteBuffer body) {
        move(State.STARTED, State.ENDED);
        journal.onSucceeded(id);
        if (body.getLong() != id || !buffer.bytes().equals(CheckedService.contentOf(id, buffer))) {
            journal.fault("call " + id + " left wrong bytes with the caller");
        }
        failed = false;
        successes.incrementAndGet();
    }

    @Override
    public void onFailure(Call ended, LnetException why) {
        move(State.STARTED, State.ENDED);
        journal.onFailed(id, why);
        if (why.reason() == Reason.BAD_CHECKSUM || why.reason() == Reason.PROTOCOL_ERROR) {
            journal.fault("call " + id + ": " + why);
        }
        failed = true;
        lastFailure = why;
        failures.incrementAndGet();
    }

    @Override
    public void onRelease(Call ended) {
        buffer.close();
        move(State.ENDED, State.RELEASED);
        next.set(failed ? Math.max(pauseNanos, PAUSE_AFTER_FAILURE) : pauseNanos);
    }

    void cancel() {
        call.cancel();
    }

    boolean isReleased() {
        return state == State.RELEASED;
    }

    long successes() {
        return successes.get();
    }

    long failures() {
        return failures.get();
    }

    LnetException lastFailure() {
        return lastFailure;
    }

    @Override
    public String toString() {
        return "the call loop of " + size + " bytes from " + node.nids() + ", " + state + ", last failure "
                + lastFailure;
    }
}
