package io.jlnet.o2ib.internal.device;

import io.jlnet.lnet.LnetException;
import io.jlnet.o2ib.internal.verbs.Completions;
import io.jlnet.o2ib.internal.verbs.Verbs;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** The few completion queues that an interface's queue pairs share. Each pair reserves its worst case in one. */
public final class CompletionQueues {
    private static final int FIRST_SIZE = 2048;

    /** Takes one completion. */
    @FunctionalInterface
    public interface Handler {
        void onCompletion(long id, int status, int length);
    }

    static final class SharedQueue {
        final long handle;
        private final int size;
        private int reserved;
        private volatile boolean broken;

        private SharedQueue(long handle, int size) {
            this.handle = handle;
            this.size = size;
        }
    }

    private final Domain domain;
    private final Verbs verbs;
    private final long channel;
    private final Completions completions = new Completions();
    // Grown by control jobs and read by the loop.
    private final List<SharedQueue> queues = new CopyOnWriteArrayList<>();

    /** Blocks. */
    public CompletionQueues(Domain domain) throws VerbsException {
        this.domain = domain;
        this.verbs = domain.verbs;
        this.channel = verbs.createChannel(domain.device);
    }

    /** In a control job. */
    SharedQueue reserve(int entries) throws VerbsException, LnetException {
        SharedQueue chosen = queues.stream()
                .filter(queue -> !queue.broken && queue.size - queue.reserved >= entries)
                .findFirst()
                .orElse(null);
        if (chosen == null) {
            chosen = create(entries);
            queues.add(chosen);
        }
        chosen.reserved += entries;
        return chosen;
    }

    /** Each is twice the last, so that thousands of queue pairs still mean few queues to poll. */
    private SharedQueue create(int entries) throws VerbsException, LnetException {
        int doubled = (FIRST_SIZE << Math.min(queues.size(), 8)) - 1;
        int size = Math.max(entries, Math.min(doubled, domain.device.maxCompletions()));
        domain.budget.reserve(QueueMemory.ofCompletionQueue(size, domain.budget.pages), "a completion queue");
        try {
            return new SharedQueue(
                    verbs.createCompletionQueue(domain.device, channel, size, domain.locality.vector()), size);
        } catch (VerbsException e) {
            domain.budget.release(QueueMemory.ofCompletionQueue(size, domain.budget.pages));
            throw e;
        }
    }

    /** In a control job. */
    void release(SharedQueue queue, int entries) {
        queue.reserved -= entries;
    }

    /** Takes one batch from each queue, and returns how many completions that was, or -1 if a queue has just failed. */
    public int poll(Handler handler) {
        int total = 0;
        for (int q = 0; q < queues.size(); q++) {
            SharedQueue queue = queues.get(q);
            int count = queue.broken ? 0 : verbs.poll(queue.handle, completions);
            if (count < 0) {
                queue.broken = true;
                return -1;
            }
            for (int i = 0; i < count; i++) {
                handler.onCompletion(completions.id(i), completions.status(i), completions.length(i));
            }
            total += count;
        }
        return total;
    }

    /** Asks to be notified of the next completion, and returns false if a queue has just failed. */
    public boolean arm() {
        // Take as many events as are about to be requested, so that none pile up. A leftover costs one empty wake-up.
        verbs.takeNotifications(channel, Math.max(1, queues.size()));
        for (int q = 0; q < queues.size(); q++) {
            SharedQueue queue = queues.get(q);
            if (!queue.broken && verbs.requestNotification(queue.handle) != 0) {
                queue.broken = true;
                return false;
            }
        }
        return true;
    }

    /** Retires a queue after an error, and returns whether it is one of these. */
    public boolean retire(long handle) {
        Optional<SharedQueue> found =
                queues.stream().filter(queue -> queue.handle == handle).findFirst();
        found.ifPresent(queue -> queue.broken = true);
        return found.isPresent();
    }

    /** Blocks. After every queue pair is destroyed. */
    public void close() {
        for (SharedQueue queue : queues) {
            verbs.destroyCompletionQueue(queue.handle);
            domain.budget.release(QueueMemory.ofCompletionQueue(queue.size, domain.budget.pages));
        }
        verbs.destroyChannel(channel);
    }
}
