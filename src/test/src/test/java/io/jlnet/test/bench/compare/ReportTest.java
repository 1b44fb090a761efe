package io.jlnet.test.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.test.bench.compare.Row.Rival;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReportTest {
    private final Row row = new Row("row", "Work", 1000, Figure.RATE);

    private Rival rival(String name, double... rates) {
        Rival rival = row.add(name, name, null);
        rival.rounds.add(DoubleStream.of(rates)
                .mapToObj(rate -> Map.of("ops", rate, "seconds", 1.0, "cpu", rate / 1e6))
                .toList());
        return rival;
    }

    @Test
    void judgesTheWholeIntervalOfThePairedSlices() {
        Rival ours = rival("jlnet", 10, 22, 36, 52, 70, 90);
        Rival theirs = rival("other", 10, 20, 30, 40, 50, 60);
        row.target(ours, 1, theirs);
        row.target(ours, 1.1, theirs);
        row.target(ours, 1.6, theirs);
        row.target(ours, 1, row.skip("absent", "not installed"));
        row.target(rival("brief", 5, 5), 1, null);

        assertThat(new Report(List.of(row)).markdown().lines().skip(2))
                .containsExactly(
                        "| Work | jlnet 44 per s | other 35 per s | 1.25 (1–1.5) | ≥ 1, held | 1; 1 | 1; 1 |",
                        "| Work | jlnet 44 per s | other 35 per s | 1.25 (1–1.5) | ≥ 1.1, *undecided* | 1; 1 | 1; 1 |",
                        "| Work | jlnet 44 per s | other 35 per s | 1.25 (1–1.5) | ≥ 1.6, **missed** | 1; 1 | 1; 1 |",
                        "| Work | brief 5 per s (5–5) |  |  | ≥ 1, *undecided* | 1 | 1 |",
                        "",
                        "- `row`: skipped absent: not installed");
    }

    @Test
    void theIntervalHasTheRanksOfTheSignTest() {
        assertThat(Estimate.of(List.of(ranks(9)))).isEqualTo(new Estimate(5, 2, 8));
        assertThat(Estimate.of(List.of(ranks(12)))).isEqualTo(new Estimate(6.5, 3, 10));
        assertThat(Estimate.of(List.of(ranks(100)))).isEqualTo(new Estimate(50.5, 40, 61));
    }

    @Test
    void theIntervalHoldsARoundThatDiffers() {
        List<Double> usual = Collections.nCopies(20, 1.0);
        assertThat(Estimate.of(List.of(usual, usual, usual, Collections.nCopies(20, 0.5))))
                .isEqualTo(new Estimate(1, 0.5, 1));
    }

    @Test
    void eachRivalRunsOnceInATurnAndFollowsEveryOther() throws IOException {
        StringBuilder turns = new StringBuilder();
        for (String name : List.of("a", "b", "c", "d")) {
            row.add(
                    name,
                    name,
                    (work, millis) -> Map.of("ops", (double) turns.append(name).length()));
        }
        new Plan(1, 0, List.of("a", "b", "c"), List.of(), null).measure(List.of(row), 15, 1);
        List<String> orders = List.of(turns.toString().split("(?<=\\G...)", 15));
        assertThat(orders).hasSize(15).isSubsetOf("abc", "acb", "bac", "bca", "cab", "cba");
        assertThat(String.join(" ", orders)).contains("ab", "ac", "ba", "bc", "ca", "cb");
        assertThat(row.notes).containsExactly("skipped d: not in --only");
    }

    @Test
    void aFigureThatAProgramDidNotPrintIsAnError() {
        assertThatThrownBy(() -> Side.number("connection refused", "Final: (.*)"))
                .hasMessageContaining("connection refused");
    }

    private static List<Double> ranks(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(rank -> (double) rank).toList();
    }
}
