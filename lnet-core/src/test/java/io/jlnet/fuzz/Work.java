package io.jlnet.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** Bounds on what one input may cost its thread. They are far above any sound parser's, however busy the machine. */
public final class Work {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final long MOST_ALLOCATED = 512 << 20;
    private static final long MOST_CPU_NANOS = TimeUnit.SECONDS.toNanos(10);

    private Work() {}

    public static <T> T bounded(Callable<T> work) throws Exception {
        long allocated = THREADS.getCurrentThreadAllocatedBytes();
        long cpu = THREADS.getCurrentThreadCpuTime();
        try {
            return work.call();
        } finally {
            assertThat(THREADS.getCurrentThreadAllocatedBytes() - allocated)
                    .as("bytes allocated")
                    .isLessThan(MOST_ALLOCATED);
            assertThat(THREADS.getCurrentThreadCpuTime() - cpu).as("CPU time").isLessThan(MOST_CPU_NANOS);
        }
    }
}
