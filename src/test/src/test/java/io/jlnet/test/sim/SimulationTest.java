package io.jlnet.test.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Whole clusters under faults. {@code src/test/simulate} runs any number of further seeds. */
class SimulationTest {
    private static final int SEEDS = 300;

    @Test
    void aSeedAlwaysGivesTheSameRunWhetherItIsTracedOrNot() {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        long traced = Simulation.run(1, new PrintStream(text, false, StandardCharsets.UTF_8))
                .traceHash();

        assertThat(Simulation.run(1, null).traceHash()).isEqualTo(traced);
        assertThat(Simulation.run(2, null).traceHash()).isNotEqualTo(traced);
        assertThat(text.toString(StandardCharsets.UTF_8)).contains("FAULT", "succeeds", "the faults have stopped");
    }

    @Test
    @Tag("slow")
    @Timeout(600)
    void everyCheckHoldsWhenProcessesShareAddresses() {
        EventCounts total = new EventCounts();
        for (int seed = 0; seed < SEEDS / 2; seed++) {
            total.add(Simulation.runShared(seed, null).counts());
        }
        assertThat(total.of(FaultKind.RESTART) + total.of(FaultKind.CRASH)).isGreaterThanOrEqualTo(10);
        assertThat(total.of("PULL succeeded")).isGreaterThan(SEEDS);
    }

    @Test
    @Tag("slow")
    void aDeviceThatRefusesWindowsWorksThoughItsTrialFailed() {
        assertThatNoException().isThrownBy(() -> Simulation.runShared(1741, null));
    }

    /** A change to what the simulator draws gives these seeds other runs. */
    @ParameterizedTest
    @Tag("slow")
    @CsvFileSource(resources = "failed-seeds.txt")
    void aSeedThatOnceFailedPasses(long seed) {
        assertThatNoException().isThrownBy(() -> Simulation.run(seed, null));
    }

    @Test
    @Tag("slow")
    @Timeout(600)
    void everyCheckHoldsWhileEveryFaultStrikesAndMuchWorkSucceeds() {
        EventCounts total = new EventCounts();
        for (int seed = 0; seed < SEEDS; seed++) {
            Simulation.Result result = Simulation.run(seed, null);
            total.add(result.counts());
            if (seed % 10 == 0) {
                assertThat(Simulation.run(seed, null).traceHash())
                        .as("the trace of seed %d, run again", seed)
                        .isEqualTo(result.traceHash());
            }
        }

        for (FaultKind kind : FaultKind.values()) {
            assertThat(total.of(kind)).as("%s took effect", kind).isGreaterThanOrEqualTo(10);
        }
        for (JobSpec.Kind kind : JobSpec.Kind.values()) {
            assertThat(total.of(kind + " failed")).as("%s failed", kind).isPositive();
            assertThat(total.of(kind + " succeeded"))
                    .as("%s succeeded", kind)
                    .isGreaterThan(total.of(kind + " failed") / 2);
        }
        assertThat(total.of("messages forwarded")).isGreaterThan(SEEDS);
        assertThat(total.of("sources offered onward")).isGreaterThan(SEEDS / 10);
        assertThat(total.of("messages moved to another path")).isPositive();
        assertThat(total.of("buffers refused")).isPositive();
    }
}
