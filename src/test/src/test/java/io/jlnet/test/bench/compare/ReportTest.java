package io.jlnet.test.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.test.bench.compare.Plan.Series;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
    private final Plan plan = new Plan(1, 1);

    private Series series(String who, Double... values) {
        Series series = plan.series("Work", who, "µs");
        series.values().addAll(List.of(values));
        return series;
    }

    @Test
    void judgesRoundByRoundAgainstTheBestRivalThatRan() {
        Series ours = series("jlnet", 30.0, 10.0, 12.0);
        plan.atMost(ours, 1.25, series("slow", 40.0, 40.0, 40.0), series("fast", 25.0, 9.0, 8.0), series("absent"));
        plan.atLeast(ours, 0.5, series("few", 8.0, 8.0, 8.0), series("many", 100.0, 100.0, 100.0));
        plan.atLeast(ours, 1, series("absent"));
        plan.atMost(ours, 10);

        assertThat(new Report(plan).markdown().lines().skip(2))
                .containsExactly(
                        "| Work | jlnet | 12 µs (10–30) | fast | 9 µs (8–25) | 1.20 | ≤ 1.25 | holds |",
                        "| Work | jlnet | 12 µs (10–30) | many | 100 µs (100–100) | 0.12 | ≥ 0.5 | **missed** |",
                        "| Work | jlnet | 12 µs (10–30) |  | |  | ≤ 10 | **missed** |",
                        "| Work | | | slow | 40 µs (40–40) | | | |",
                        "| Work | | | few | 8 µs (8–8) | | | |");
    }

    @Test
    void aFigureThatAProgramDidNotPrintIsAnError() throws IOException {
        Series series = series("jlnet");
        series.take("{\"ops_per_s\": 12.5, \"p50\": 3}", "ops_per_s");

        assertThat(series.values()).containsExactly(12.5);
        assertThatThrownBy(() -> series.take("connection refused", "ops_per_s"))
                .hasMessageContaining("connection refused");
    }
}
