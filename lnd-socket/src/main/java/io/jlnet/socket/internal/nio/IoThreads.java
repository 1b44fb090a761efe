package io.jlnet.socket.internal.nio;

import io.jlnet.internal.runtime.loop.Scheduler;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's I/O threads. One more starts when all are busy, so a node that moves no bulk has none. On the loop. */
final class IoThreads {
    private static final Logger LOG = LoggerFactory.getLogger(IoThreads.class);
    private static final long RETRY_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final long GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final Scheduler loop;
    private final List<IoThread> threads = new CopyOnWriteArrayList<>();
    private volatile int limit;
    private long startedAt;
    private boolean refused;
    private long refusedAt;

    IoThreads(Scheduler loop) {
        this.loop = loop;
    }

    /** From any thread. Threads that have started stay. */
    void setLimit(int count) {
        limit = count;
    }

    /** Gives a job to a thread that has the fewest, by preference its last. Returns false if there is no thread. */
    boolean start(IoThread.Job job) {
        IoThread best = job.thread;
        for (int i = 0; i < threads.size(); i++) {
            best = best == null || threads.get(i).jobs() < best.jobs() ? threads.get(i) : best;
        }
        if ((best == null || best.jobs() > 0) && threads.size() < limit) {
            IoThread added = addThread();
            best = added == null ? best : added;
        }
        job.thread = best;
        startedAt = loop.now();
        if (best != null) {
            best.add(job);
        }
        return best != null;
    }

    private @Nullable IoThread addThread() {
        if (refused && loop.now() - refusedAt < RETRY_NANOS) {
            return null;
        }
        try {
            IoThread thread = new IoThread(loop, threads.size() + 1);
            threads.add(thread);
            return thread;
        } catch (IOException | RejectedExecutionException | OutOfMemoryError e) {
            // The process is out of descriptors, threads or direct memory.
            if (!refused) {
                LOG.warn("Cannot start an I/O thread, so large TCP payloads may move more slowly: {}", e.toString());
            }
            refused = true;
            refusedAt = loop.now();
            return null;
        }
    }

    /** Returns whether a job is under way, or the next is likely to come soon. */
    boolean isBusy() {
        if (!threads.isEmpty() && loop.now() - startedAt < GAP_NANOS) {
            return true;
        }
        for (int i = 0; i < threads.size(); i++) {
            if (threads.get(i).jobs() > 0) {
                return true;
            }
        }
        return false;
    }

    /** A stream that was lent has been closed. */
    void releaseClosed() {
        threads.forEach(IoThread::releaseClosed);
    }

    /** Off the loop. */
    void close() {
        threads.forEach(IoThread::stop);
        threads.clear();
    }
}
