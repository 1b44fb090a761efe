package io.jlnet.test.bench.load;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** Times one slice: tells a load when to stop, and counts its replies and the times that they took. */
public final class Meter {
    /** Dropping these bits of a float leaves bins that are at most 0.4% wide. */
    private static final int DROPPED_BITS = 15;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Semaphore ended = new Semaphore(0);
    private final AtomicIntegerArray bins = new AtomicIntegerArray(1 << 16);
    private final AtomicLong timed = new AtomicLong();
    private final Map<String, Double> figures = new LinkedHashMap<>();
    private final boolean oneAtATime;
    private volatile boolean open;
    private long replies;
    private long last;

    Meter(boolean oneAtATime) {
        this.oneAtATime = oneAtATime;
    }

    public boolean isOpen() {
        return open;
    }

    /** Tells whether a request that has ended is to be sent again. If not, {@link #await} counts it. */
    boolean again() {
        if (open) {
            return true;
        }
        ended.release();
        return false;
    }

    /** Waits for the end of the slice, and of so many requests. */
    void await(int requests) throws InterruptedException {
        if (!ended.tryAcquire(requests, 5, TimeUnit.MINUTES)) {
            throw new IllegalStateException("no reply came");
        }
    }

    /** For replies that all come on one thread. */
    public void onReply() {
        if (oneAtATime) {
            long now = System.nanoTime();
            int bin = binOf(now - last);
            bins.setPlain(bin, bins.getPlain(bin) + 1);
            last = now;
        }
        replies++;
    }

    /** For any thread, with the time at which the request was sent. */
    void onReply(long sent) {
        bins.incrementAndGet(binOf(System.nanoTime() - sent));
        timed.incrementAndGet();
    }

    /** Adds a figure to the slice's, or replaces one. */
    public void put(String key, double value) {
        figures.put(key, value);
    }

    /** Returns the figures as {@code key value key value}. */
    String measure(Load.Sender sender, String work, long millis) throws Exception {
        figures.clear();
        replies = 0;
        open = true;
        var unused = timer.schedule(() -> open = false, millis, TimeUnit.MILLISECONDS);
        long start = System.nanoTime();
        last = start;
        sender.run(work, millis);
        figures.putIfAbsent("seconds", (System.nanoTime() - start) / 1e9);
        long count = replies + timed.get();
        figures.putIfAbsent("ops", (double) count);
        if (timed.getAndSet(0) > 0 || (oneAtATime && count > 0)) {
            takePercentiles(count);
        }
        return figures.entrySet().stream()
                .map(figure -> figure.getKey() + " " + figure.getValue())
                .collect(Collectors.joining(" "));
    }

    private void takePercentiles(long count) {
        long below = 0;
        for (int bin = binOf(1); below < count; bin++) {
            below += bins.getAndSet(bin, 0);
            double micros = Float.intBitsToFloat(bin << DROPPED_BITS) / 1e3;
            if (below >= 0.5 * count) {
                figures.putIfAbsent("p50_us", micros);
            }
            if (below >= 0.99 * count) {
                figures.putIfAbsent("p99_us", micros);
            }
        }
    }

    private static int binOf(long nanos) {
        return Float.floatToRawIntBits((float) Math.max(1, nanos)) >>> DROPPED_BITS;
    }

    /** A figure from a run with an error in it would mean nothing. */
    public static void abort(Throwable failure) {
        failure.printStackTrace();
        Runtime.getRuntime().halt(1);
    }
}
