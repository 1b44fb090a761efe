package io.jlnet.internal.ops.control.selftest;

import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.ops.selftest.load.Histogram;
import io.jlnet.internal.ops.selftest.load.Outcome;
import io.jlnet.internal.ops.selftest.load.Plan;
import io.jlnet.internal.ops.selftest.load.Reading;
import io.jlnet.internal.ops.selftest.wire.Workload;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.Nid;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Puts a run's progress and its outcome into the keys of a result. */
final class SelftestReport {
    private static final double MIB = 1 << 20;

    private SelftestReport() {}

    static Map<String, Object> progress(Plan plan, Reading reading) {
        Map<String, Object> progress = Tree.of("phase", Tree.word(reading.phase()));
        progress.putAll(rates(plan, reading));
        return progress;
    }

    static Map<String, Object> outcome(Plan plan, Outcome outcome) {
        Workload workload = plan.workload();
        Map<String, Object> report = Tree.of("test", Tree.word(workload.kind()));
        report.put("to", plan.servers().stream().map(Nid::toString).toList());
        report.put("transport", transport(outcome));
        report.put("size", workload.size());
        report.put("concurrency", plan.concurrency());
        report.put("check", Tree.word(workload.check()));
        boolean measured = outcome.reading().phase() == Reading.Phase.MEASURING;
        report.putAll(rates(plan, measured ? outcome.reading() : new Reading(Reading.Phase.MEASURING, 0, 0)));
        report.put("errors", outcome.errors());
        Histogram latency = outcome.latency();
        Map<String, Object> micros = Tree.of("min", micros(latency.min()));
        micros.put("p50", micros(latency.permille(500)));
        micros.put("p99", micros(latency.permille(990)));
        micros.put("p999", micros(latency.permille(999)));
        micros.put("max", micros(latency.max()));
        report.put("latency_us", micros);
        report.put("histogram", bins(latency));
        return report;
    }

    private static String transport(Outcome outcome) {
        return outcome.nets().stream()
                .map(net -> Net.of(net.type(), 0).toString())
                .distinct()
                .sorted()
                .collect(Collectors.joining(","));
    }

    private static Map<String, Object> rates(Plan plan, Reading reading) {
        double perSecond = reading.nanos() == 0 ? 0 : reading.operations() * 1e9 / reading.nanos();
        Map<String, Object> rates = Tree.of("seconds", decimal(reading.nanos() / 1e9));
        rates.put("operations", reading.operations());
        rates.put("mib_per_s", decimal(perSecond * plan.workload().size() / MIB));
        rates.put("ops_per_s", decimal(perSecond));
        return rates;
    }

    /** Bins that end at 1, 2, 5, 10 and so on, from the first that holds anything to the last. */
    private static List<Object> bins(Histogram latency) {
        List<Object> bins = new ArrayList<>();
        long counted = 0;
        long micros = 1;
        for (int step = 0; counted < latency.count(); step++) {
            long below = latency.countBelow(micros * 1000);
            if (below > 0) {
                bins.add(Tree.of("below_us", micros, "count", below - counted));
            }
            counted = below;
            micros = step % 3 == 1 ? micros * 5 / 2 : micros * 2;
        }
        return bins;
    }

    private static BigDecimal micros(long nanos) {
        return BigDecimal.valueOf(nanos, 3);
    }

    private static BigDecimal decimal(double value) {
        return BigDecimal.valueOf(value).setScale(3, RoundingMode.HALF_UP);
    }
}
