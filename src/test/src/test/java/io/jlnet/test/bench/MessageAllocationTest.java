package io.jlnet.test.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link Messages} under JMH's GC profiler, which counts what all threads allocate. */
@Tag("slow")
class MessageAllocationTest {
    /** Not 0, since JMH itself allocates a little in each iteration. */
    private static final double MOST_BYTES = 0.5;

    @ParameterizedTest
    @CsvSource({"put,tcp", "get,tcp", "call,tcp", "put,lo", "get,lo", "call,lo", "call,named"})
    void theCallbackFormAllocatesNothing(String benchmark, String net) throws RunnerException {
        assertThat(bytesPerOperation(benchmark, net)).isLessThan(MOST_BYTES);
    }

    @Test
    void theProfilerSeesTheLoopsThread() throws RunnerException {
        assertThat(bytesPerOperation("allocateOnTheLoop", "lo")).isBetween(4096.0, 8192.0);
    }

    private static double bytesPerOperation(String benchmark, String net) throws RunnerException {
        RunResult result = new Runner(new OptionsBuilder()
                        .include(Pattern.quote(Messages.class.getName() + "." + benchmark) + "$")
                        .param("net", net)
                        .addProfiler(GCProfiler.class)
                        .forks(1)
                        .jvmArgs("-Xmx128m")
                        .mode(Mode.SingleShotTime)
                        .warmupIterations(1)
                        .measurementIterations(3)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle();
        // What a message allocates shows in every iteration, while a node's first check of its interfaces falls in one.
        double bytes = result.getSecondaryResults()
                .get("gc.alloc.rate.norm")
                .getStatistics()
                .getMin();
        System.out.printf(Locale.ROOT, "%s over %s: %.3f bytes per operation%n", benchmark, net, bytes);
        return bytes;
    }
}
