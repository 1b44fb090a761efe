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
 * A client's flow control: a call waits here until its reply has room, and its server takes it. Only recent calls count
 * for the room, so that slow handlers and silent servers hold up no others. Lanes take turns. On the loop.
 */
final class SendWindow {
    /** Just under the first wait for a reply, which is when a call asks. */
    private static final long RECENT_NANOS = TimeUnit.MILLISECONDS.toNanos(150);

    private final Loop loop;
    /** The lanes whose first call lacks nothing but room. */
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

    void review(OperationQueue lane) {
        if (!lane.waiting.isEmpty() && lane.hasRoom() && !lane.isQueued()) {
            ready.add(lane);
        }
        if (!ready.isEmpty() && recent < MessageReceiver.MOST_EXPECTED) {
            nextTurn.set(0);
        }
    }

    private void sendWaiting() {
        for (OperationQueue lane; recent < MessageReceiver.MOST_EXPECTED && (lane = ready.poll()) != null; ) {
            Slot next = lane.hasRoom() ? lane.waiting.poll() : null;
            if (next != null) {
                waiting--;
                next.take();
                review(lane);
                next.call.onTurn();
            }
        }
    }

    /** One call's place in the window, or in the queue for it. */
    final class Slot extends Linked<Slot> {
        final Attempts call;
        private @Nullable OperationQueue lane;
        private boolean isSent;
        private boolean isRecent;
        private long sentAt;

        Slot(Attempts call) {
            this.call = call;
        }

        /** Returns whether the call may go now. Otherwise it hears of its turn. */
        boolean enter(OperationQueue into) {
            lane = into;
            if (into.waiting.isEmpty() && into.hasRoom() && ready.isEmpty() && recent < MessageReceiver.MOST_EXPECTED) {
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
            lane().sent++;
            lane().recent++;
            recent++;
        }

        /** The call is still unanswered. */
        void age() {
            if (isRecent && loop.nanoTime() - sentAt >= RECENT_NANOS) {
                giveRoom();
                review(lane());
            }
        }

        private void giveRoom() {
            isRecent = false;
            lane().recent--;
            recent--;
        }

        /** The server has turned the call away for now, so it waits again. */
        void holdBack() {
            leave();
            lane().throttle();
            lane().waiting.addFirst(this);
            waiting++;
        }

        void leave() {
            if (isRecent) {
                giveRoom();
            }
            if (isSent) {
                isSent = false;
                lane().sent--;
                review(lane());
            } else if (LinkedQueue.unlink(this)) {
                waiting--;
            }
        }

        private OperationQueue lane() {
            return requireNonNull(lane);
        }
    }
}
