package io.jlnet.o2ib.fake;

import io.jlnet.o2ib.internal.verbs.Completions;
import io.jlnet.o2ib.internal.verbs.DeviceEvent;
import java.util.ArrayDeque;

/** A completion queue of exactly the size asked for. Arming it says nothing about what it already holds. */
final class FakeCompletionQueue extends Resource {
    boolean armed;

    private final FakeChannel channel;
    private final int capacity;
    private final ArrayDeque<Work> entries = new ArrayDeque<>();
    private boolean overrun;

    FakeCompletionQueue(FakeChannel channel, int capacity) {
        super(channel.host, "completion queue", channel);
        this.channel = channel;
        this.capacity = capacity;
        host.pinned.addCompletionQueue(1, fabric.profile.completionQueueBytes(capacity));
    }

    @Override
    void onFreed() {
        host.pinned.addCompletionQueue(-1, fabric.profile.completionQueueBytes(capacity));
    }

    void add(Work completed) {
        if (entries.size() < capacity) {
            entries.add(completed);
        } else if (!overrun) {
            overrun = true;
            fabric.violation(this + " overran its " + capacity + " entries");
            host.announce(DeviceEvent.Kind.COMPLETION_QUEUE_ERROR, handle);
        }
        if (armed) {
            armed = false;
            channel.signal();
        }
    }

    int poll(Completions into) {
        if (overrun) {
            return -1;
        }
        int count = Math.min(entries.size(), Completions.CAPACITY);
        for (int at = 0; at < count * Completions.RECORD_SIZE; at += Completions.RECORD_SIZE) {
            Work work = entries.remove();
            into.records
                    .putLong(at + Completions.ID, work.id)
                    .putInt(at + Completions.STATUS, work.status)
                    .putInt(at + Completions.LENGTH, work.received);
            work.queuePair.onPolled(work);
            fabric.recycle(work);
        }
        return count;
    }

    void purge(FakeQueuePair destroyed) {
        entries.removeIf(work -> work.queuePair == destroyed);
    }
}
