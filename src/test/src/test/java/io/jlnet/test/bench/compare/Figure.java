package io.jlnet.test.bench.compare;

import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Something that is read from a slice's figures. More of it is better if it is a speed. */
record Figure(String name, String unit, boolean isSpeed, Function<Map<String, Double>, Double> reader) {
    static final Figure RATE = new Figure("", "per s", true, slice -> slice.get("ops") / slice.get("seconds"));
    /** For operations of 1 MiB. */
    static final Figure BULK = new Figure("", "MiB/s", true, RATE.reader);

    static final Figure MEAN = new Figure("mean", "µs", false, slice -> 1e6 / RATE.reader.apply(slice));
    static final Figure MEDIAN = cost("median", "µs", "p50_us");

    static Figure cost(String name, String unit, String key) {
        return new Figure(name, unit, false, slice -> Objects.requireNonNull(slice.get(key), key));
    }
}
