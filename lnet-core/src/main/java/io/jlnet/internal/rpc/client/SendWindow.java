package io.jlnet.internal.rpc.client;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.rpc.transport.MessageReceiver;
import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.lnet.Alarm;
import io.jlnet.lnet.Loop;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A client's flow control: a call waits here until there is receive space for its reply and its server accepts it. Only
 * recent calls count against the space, so that slow handlers and silent servers block no others. The operation queues
 * are served round-robin. On the loop.
 */
final class SendWindow {
    /** Just under the first wait for a reply, at the end of which a call checks its age. */
    private static final long RECENT_NANOS = TimeUnit.MILLISECONDS.toNanos(150);

    private final Loop loop;
    /** The queues whose first call waits only for receive space. */
    private final LinkedQueue<OperationQueue> ready = new LinkedQueue<>();

    private final Alarm nextTurn;
    private int recent;
    private int waiting;

    SendWindow(Loop loop) {
        this.loop = loop;
        this.nextTurn = loop.newAlarm(this::sendWaiting);
    }

    boolean hasWaiting() {
        return waiting > 0;
    }

    void review(OperationQueue queue) {
        if (!queue.waiting.isEmpty() && queue.hasRoom() && !queue.isQueued()) {
            ready.add(queue);
        }
        if (!ready.isEmpty() && recent < MessageReceiver.MAX_EXPECTED) {
            nextTurn.set(0);
        }
    }

    private void sendWaiting() {
        for (OperationQueue queue; recent < MessageReceiver.MAX_EXPECTED && (queue = ready.poll()) != null; ) {
            Slot next = queue.hasRoom() ? queue.waiting.poll() : null;
            if (next != null) {
                waiting--;
                next.take();
                review(queue);
                next.call.onTurn();
            }
        }
    }

    /** One call's place in the window, or in the queue for it. */
    final class Slot extends Linked<Slot> {
        final Attempts call;
        private @Nullable OperationQueue queue;
        private boolean isSent;
        private boolean isRecent;
        private long sentAt;

        Slot(Attempts call) {
            this.call = call;
        }

        /** Returns whether the call may be sent now. Otherwise {@link Attempts#onTurn} is called later. */
        boolean enter(OperationQueue into) {
            queue = into;
            if (into.waiting.isEmpty() && into.hasRoom() && ready.isEmpty() && recent < MessageReceiver.MAX_EXPECTED) {
                take();
                return true;
            }
            into.waiting.add(this);
            waiting++;
            review(into);
            return false;
        }

        private void take() {
            isSent = true;
            isRecent = true;
            sentAt = loop.nanoTime();
            queue().sent++;
            queue().recent++;
            recent++;
        }

        /** Stops counting an unanswered call as recent, once it is old enough. */
        void age() {
            if (isRecent && loop.nanoTime() - sentAt >= RECENT_NANOS) {
                releaseSpace();
                review(queue());
            }
        }

        private void releaseSpace() {
            isRecent = false;
            queue().recent--;
            recent--;
        }

        /** The server has refused the call for now, so it returns to the head of its queue. */
        void holdBack() {
            leave();
            queue().throttle();
            queue().waiting.addFirst(this);
            waiting++;
        }

        void leave() {
            if (isRecent) {
                releaseSpace();
            }
            if (isSent) {
                isSent = false;
                queue().sent--;
                review(queue());
            } else if (LinkedQueue.unlink(this)) {
                waiting--;
            }
        }

        private OperationQueue queue() {
            return requireNonNull(queue);
        }
    }
}
