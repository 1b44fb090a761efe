package io.jlnet.socket.internal.nio;

import static java.util.Objects.requireNonNull;

import io.jlnet.internal.runtime.collections.Linked;
import io.jlnet.internal.runtime.collections.LinkedQueue;
import io.jlnet.internal.runtime.jvm.HeapReserve;
import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.internal.runtime.runner.Threads;
import io.jlnet.socket.internal.sockets.Copy;
import io.jlnet.socket.internal.sockets.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A thread that steps copies in turn, and waits for their sockets in a selector of its own. */
final class IoThread {
    private static final int SCRATCH_BYTES = 256 << 10;

    /** One direction of a stream. It is with one thread at a time. */
    static final class Job extends Linked<Job> {
        final NioStream stream;
        final Copy copy;
        /** Where it ran last. For the loop. */
        @Nullable
        IoThread thread;

        Job(NioStream stream, Copy copy) {
            this.stream = stream;
            this.copy = copy;
        }

        int operation() {
            return copy.writes() ? SelectionKey.OP_WRITE : SelectionKey.OP_READ;
        }
    }

    private enum Sleep {
        AWAKE,
        PARKED,
        SELECTING
    }

    private final Scheduler loop;
    private final Scratch scratch;
    private final Thread thread;
    private final Selector selector;
    private final AtomicInteger jobs = new AtomicInteger();
    private final LinkedQueue<Job> ready = new LinkedQueue<>();
    private final LinkedQueue<Job> waiting = new LinkedQueue<>();
    private final Consumer<SelectionKey> onReady = this::onReady;
    // These three are guarded by this.
    private final LinkedQueue<Job> handedOver = new LinkedQueue<>();
    private Sleep sleep = Sleep.AWAKE;
    private boolean hasClosedStreams;

    private volatile boolean stopping;

    IoThread(Scheduler loop, int view) throws IOException {
        this.loop = loop;
        this.scratch = new Scratch(ByteBuffer.allocateDirect(SCRATCH_BYTES), view);
        this.thread = loop.threads().forNode("jlnet-io", this::run);
        this.selector = Selector.open();
        try {
            thread.start();
        } catch (RuntimeException | Error e) {
            Channels.close(selector);
            throw e;
        }
    }

    int jobs() {
        return jobs.get();
    }

    void add(Job job) {
        jobs.incrementAndGet();
        synchronized (this) {
            handedOver.add(job);
        }
        wake();
    }

    private void wake() {
        Sleep was;
        synchronized (this) {
            was = sleep;
            sleep = Sleep.AWAKE;
        }
        if (was == Sleep.SELECTING) {
            selector.wakeup();
        } else if (was == Sleep.PARKED) {
            LockSupport.unpark(thread);
        }
    }

    /** A closed channel keeps its descriptor, and goes on sending, until each of its selectors has selected again. */
    void releaseClosed() {
        // With the lock, the thread cannot begin a second select.
        synchronized (this) {
            hasClosedStreams = true;
            try {
                selector.wakeup().selectNow(key -> {});
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            // That select may have taken the wake-up from the thread's.
            selector.wakeup();
        }
        wake();
    }

    void stop() {
        stopping = true;
        wake();
        Threads.join(thread);
        Channels.close(selector);
    }

    private void run() {
        try {
            while (!stopping) {
                // A stray interrupt would close a file, and turn every sleep into a spin.
                Thread.interrupted();
                HeapReserve.awaitRoom();
                awaitJobs();
                for (int left = ready.size(); left > 0; left--) {
                    step(requireNonNull(ready.poll()));
                }
            }
        } catch (IOException | RuntimeException | Error e) {
            loop.fail(e);
        }
    }

    private void awaitJobs() throws IOException {
        Sleep how;
        synchronized (this) {
            for (Job job; (job = handedOver.poll()) != null; ) {
                ready.add(job);
            }
            for (Job job = waiting.peek(), next; job != null && hasClosedStreams; job = next) {
                next = job.next();
                if (!job.stream.channel.isOpen()) {
                    waiting.remove(job);
                    ready.add(job);
                }
            }
            hasClosedStreams = false;
            how = !ready.isEmpty() || stopping ? Sleep.AWAKE : waiting.isEmpty() ? Sleep.PARKED : Sleep.SELECTING;
            sleep = how;
        }
        if (how == Sleep.PARKED) {
            LockSupport.park(this);
        } else if (how == Sleep.SELECTING) {
            selector.select(onReady);
        } else if (!waiting.isEmpty()) {
            selector.selectNow(onReady);
        }
    }

    private void onReady(SelectionKey key) {
        NioStream stream = (NioStream) key.attachment();
        try {
            int operations = key.readyOps();
            key.interestOpsAnd(~operations);
            resume(stream.reading, operations);
            resume(stream.writing, operations);
        } catch (CancelledKeyException e) {
            // Its jobs are found among those of closed streams.
        }
    }

    private void resume(@Nullable Job job, int operations) {
        if (job != null && (job.operation() & operations) != 0 && waiting.remove(job)) {
            ready.add(job);
        }
    }

    private void step(Job job) {
        switch (job.copy.step(scratch, System.nanoTime())) {
            case STEP -> ready.add(job);
            case WAIT -> (watch(job) ? waiting : ready).add(job);
            case RETURN -> {
                jobs.decrementAndGet();
                job.copy.tellLoop();
            }
        }
    }

    /** Returns false if the stream is closed. */
    private boolean watch(Job job) {
        try {
            SelectionKey key = job.stream.channel.keyFor(selector);
            if (key == null) {
                job.stream.channel.register(selector, job.operation(), job.stream);
            } else {
                key.interestOpsOr(job.operation());
            }
            return true;
        } catch (ClosedChannelException | CancelledKeyException e) {
            return false;
        }
    }
}
