package io.jlnet.test.sim;

import io.jlnet.lnet.Buffer;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/** A buffer between two guards. All of it is poison, but for the bytes that a job has put there or is to get. */
final class Payload {
    static final int GUARD = 16;

    private static final int LONGEST = 3 << 20;
    private static final int PATTERNS = 65_521;
    private static final ByteBuffer NOISE = noise(1, LONGEST + PATTERNS);
    private static final ByteBuffer POISON = noise(2, LONGEST);

    final Buffer buffer;

    private final SimulationContext context;
    private final Job job;
    private final List<ByteBuffer> views;
    private final int length;
    private final Consumer<Payload> onRelease;

    Payload(SimulationContext context, Job job, Buffer whole, Consumer<Payload> onRelease) {
        this.context = context;
        this.job = job;
        this.views = whole.views();
        this.length = (int) whole.length() - 2 * GUARD;
        this.buffer = whole.slice(GUARD, length);
        this.onRelease = onRelease;
        write(-GUARD, poison(length + 2 * GUARD));
    }

    private static ByteBuffer noise(long seed, int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return ByteBuffer.wrap(bytes);
    }

    /** Returns the bytes that belong to a job. */
    static ByteBuffer pattern(long id, int length) {
        return NOISE.slice((int) (id * 997 % PATTERNS), length);
    }

    private static ByteBuffer poison(int length) {
        return POISON.slice(0, length);
    }

    Payload fill() {
        write(0, pattern(job.id, length));
        return this;
    }

    void requireFilled(long count) {
        context.require(
                count <= length && holds(0, pattern(job.id, (int) count)),
                Check.BYTES,
                () -> "the " + count + " bytes that " + job + " moved are wrong");
    }

    /** From now on a read gets poison, which its receiver notices, and a write spoils the poison. */
    void release() {
        context.require(
                holds(-GUARD, poison(GUARD)) && holds(length, POISON.slice(GUARD + length, GUARD)),
                Check.POISON,
                () -> "bytes next to a buffer of " + job + " were written");
        write(0, POISON.slice(GUARD, length));
        onRelease.accept(this);
    }

    void requireUntouched() {
        context.require(
                holds(-GUARD, poison(length + 2 * GUARD)),
                Check.POISON,
                () -> "a buffer of " + job + " was written after its release");
    }

    private void write(int offset, ByteBuffer bytes) {
        everyPart(offset, bytes, (own, given) -> own.put(given) != null);
    }

    private boolean holds(int offset, ByteBuffer bytes) {
        return everyPart(offset, bytes, ByteBuffer::equals);
    }

    private boolean everyPart(int offset, ByteBuffer bytes, BiPredicate<ByteBuffer, ByteBuffer> test) {
        int start = -GUARD - offset;
        for (ByteBuffer view : views) {
            int from = Math.max(0, start);
            int count = Math.min(bytes.capacity(), start + view.capacity()) - from;
            if (count > 0 && !test.test(view.slice(from - start, count), bytes.slice(from, count))) {
                return false;
            }
            start += view.capacity();
        }
        return true;
    }
}
