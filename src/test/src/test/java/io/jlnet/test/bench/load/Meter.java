package io.jlnet.test.bench.load;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Counts the replies that one thread gets, and with one request at a time keeps the time between them. */
final class Meter {
    private static final int LEAST_WARM_UP_SECONDS = 3;
    private static final int MOST_WARM_UP_SECONDS = 15;
    private static final int QUIET_COMPILER_MILLIS = 20;

    private final AtomicLong replies = new AtomicLong();
    private final int[] roundTrips;
    private long last = System.nanoTime();

    Meter(boolean timed) {
        roundTrips = new int[timed ? 1 << 22 : 0];
    }

    void onReply() {
        long count = replies.getPlain();
        if (roundTrips.length > 0) {
            long now = System.nanoTime();
            roundTrips[(int) count & (roundTrips.length - 1)] = (int) Math.min(now - last, Integer.MAX_VALUE);
            last = now;
        }
        replies.setRelease(count + 1);
    }

    void report(Load load) throws InterruptedException {
        warmUp();
        long first = replies.get();
        long start = System.nanoTime();
        TimeUnit.SECONDS.sleep(load.seconds());
        long end = replies.get();
        double rate = (end - first) * 1e9 / (System.nanoTime() - start);
        if (end == first) {
            abort(new IllegalStateException("no reply came"));
        }
        System.out.println("ops_per_s " + rate + "\nmib_per_s " + rate * load.size() / (1 << 20));
        if (roundTrips.length > 0) {
            int count = (int) Math.min(end - first, roundTrips.length / 2);
            int[] sorted = IntStream.range(0, count)
                    .map(i -> roundTrips[(int) (end - 1 - i) & (roundTrips.length - 1)])
                    .sorted()
                    .toArray();
            System.out.println("p50_us " + sorted[count / 2] / 1e3);
        }
    }

    /** Until a second in which the JIT has had next to nothing to do. That takes long when the load has every CPU. */
    private static void warmUp() throws InterruptedException {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        for (int second = 1; second <= MOST_WARM_UP_SECONDS; second++) {
            long before = compiler.getTotalCompilationTime();
            TimeUnit.SECONDS.sleep(1);
            if (second >= LEAST_WARM_UP_SECONDS
                    && compiler.getTotalCompilationTime() - before < QUIET_COMPILER_MILLIS) {
                return;
            }
        }
    }

    /** A figure from a run with an error in it would mean nothing. */
    static void abort(Throwable failure) {
        System.err.println(failure);
        Runtime.getRuntime().halt(1);
    }
}
