package io.jlnet.socket.internal.frames;

import io.jlnet.internal.runtime.loop.Scheduler;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.socket.internal.sockets.Copy;
import io.jlnet.socket.internal.sockets.Scratch;
import io.jlnet.socket.internal.sockets.Stream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The payloads that the loop has lent to an I/O thread, in one direction of one connection. The thread moves bytes and
 * counts them, and leaves all else to the loop, errors too. The lock is never held during a system call.
 */
abstract class Loan implements Copy {
    /** From this size on, a payload takes much longer to move than to hand over and back. */
    static final int MIN_PAYLOAD = 256 << 10;

    /** A run of memory to move, after so many bytes of headers. */
    static class Part {
        Memory memory = Memory.EMPTY;
        long offset;
        int length;
        int headersSize;
        /** Counts the headers too. */
        int done;

        void set(Memory newMemory, long newOffset, int newLength) {
            memory = newMemory;
            offset = newOffset;
            length = newLength;
            done = 0;
        }
    }

    final Stream stream;
    /** Set by {@link #move}: the socket has given or taken less than was asked. */
    boolean blocked;

    private final Scheduler loop;
    private final Runnable onProgress;
    private final ArrayDeque<Part> parts = new ArrayDeque<>();
    /** A thread has this, and will step it again. */
    private boolean assigned;

    private boolean moving;
    private boolean stopped;
    /** A part is done, and the loop has not been woken for it. */
    private boolean owesWakeUp;

    private @Nullable Exception failure;
    private int moved;
    private long movedAt;

    Loan(Stream stream, Lending lending) {
        this.stream = stream;
        this.loop = lending.loop();
        this.onProgress = lending.onProgress();
    }

    /** Makes one call to the stream, and returns how many bytes have moved. */
    abstract int move(Part part, Scratch scratch) throws IOException;

    /** If no thread can be had, the loan stops. */
    final void add(Part part) {
        synchronized (this) {
            movedAt = parts.isEmpty() ? loop.now() : movedAt;
            parts.add(part);
            if (assigned) {
                return;
            }
            assigned = true;
        }
        if (!stream.lend(this)) {
            synchronized (this) {
                assigned = false;
                stopped = true;
            }
            tellLoop();
        }
    }

    /** Takes back a part of which nothing has moved, and returns whether it could. */
    final synchronized boolean withdraw(Part part) {
        if (stopped || part.done > 0 || (moving && part == parts.peek())) {
            return false;
        }
        parts.remove(part);
        part.memory = Memory.EMPTY;
        return true;
    }

    /** Takes back all. Waits for a call that is under way, so that nothing touches the memory afterwards. */
    final synchronized void recall() {
        stopped = true;
        boolean interrupted = false;
        while (moving) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        while (!parts.isEmpty()) {
            parts.remove().memory = Memory.EMPTY;
        }
        stopped = false;
        failure = null;
    }

    /** Leaves the rest to the loop, which must {@link #recall} it. */
    final synchronized void stop() {
        stopped = true;
    }

    final synchronized boolean isStopped() {
        return stopped && !moving;
    }

    final synchronized boolean isDone() {
        return parts.isEmpty();
    }

    /** Returns what the stream has thrown, if that is why the loan has stopped. */
    final synchronized @Nullable Exception failure() {
        return failure;
    }

    /** Returns how many bytes have moved since the last call. */
    final synchronized int takeMoved() {
        int count = moved;
        owesWakeUp = false;
        moved = 0;
        return count;
    }

    /** Returns the later of a time and that of the loan's last progress. */
    final synchronized long progressSince(long time) {
        return movedAt - time > 0 ? movedAt : time;
    }

    @Override
    public final Next step(Scratch scratch, long now) {
        Part part = begin();
        if (part == null) {
            return Next.RETURN;
        }
        int count = 0;
        Next next;
        try {
            count = move(part, scratch);
        } catch (UncheckedIOException e) {
            // A file has failed. The loop will find the same, and knows what to end.
            stop();
        } catch (IOException | RuntimeException e) {
            stopWith(e);
        } catch (Error e) {
            loop.fail(e);
            stop();
        } finally {
            next = end(part, count, now);
        }
        return next;
    }

    private synchronized void stopWith(Exception cause) {
        failure = cause;
        stopped = true;
    }

    private synchronized @Nullable Part begin() {
        moving = !parts.isEmpty() && !stopped && !loop.hasFailed();
        assigned = moving;
        return moving ? parts.peek() : null;
    }

    /** While more than one part is left and the socket takes them, the loop is not woken: an ACK may do that anyway. */
    private Next end(Part part, int count, long now) {
        boolean complete;
        boolean wakes;
        synchronized (this) {
            moving = false;
            moved += count;
            movedAt = count > 0 ? now : movedAt;
            part.done += count;
            complete = part.done == part.headersSize + part.length;
            if (complete) {
                parts.remove().memory = Memory.EMPTY;
            }
            if (stopped || parts.isEmpty()) {
                assigned = false;
                notifyAll();
                return Next.RETURN;
            }
            wakes = (complete || owesWakeUp) && (blocked || parts.size() == 1);
            owesWakeUp = (complete || owesWakeUp) && !wakes;
        }
        if (wakes) {
            tellLoop();
        } else if (complete) {
            loop.executeWhenAwake(onProgress);
        }
        return blocked && !complete ? Next.WAIT : Next.STEP;
    }

    @Override
    public final void tellLoop() {
        loop.execute(onProgress);
    }
}
