package io.jlnet.cli.internal.top;

import io.jlnet.internal.protocol.status.Gauges;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What went through one or more interfaces each second, and their credits and health at the end. */
record Rates(
        double sent,
        double sentBytes,
        double received,
        double receivedBytes,
        double dropped,
        int credits,
        int maxCredits,
        int health) {
    /** An interface that is new, or back, has counted from 0 within the interval. */
    static Rates between(@Nullable Gauges before, Gauges now, double intervalSeconds) {
        Gauges from = before != null && before.epoch() == now.epoch() ? before : null;
        double seconds = from == null ? intervalSeconds : secondsBetween(from, now);
        Function<ToLongFunction<Gauges>, Double> rate =
                count -> (count.applyAsLong(now) - (from == null ? 0 : count.applyAsLong(from))) / seconds;
        return new Rates(
                rate.apply(Gauges::sent),
                rate.apply(Gauges::sentBytes),
                rate.apply(Gauges::received),
                rate.apply(Gauges::receivedBytes),
                rate.apply(Gauges::dropped),
                now.credits(),
                now.maxCredits(),
                now.health());
    }

    static double secondsBetween(Gauges before, Gauges now) {
        return Math.max(1, now.atMicros() - before.atMicros()) / 1e6;
    }

    /** The health is the worse one, so that a failed rail shows. */
    Rates plus(Rates other) {
        return new Rates(
                sent + other.sent,
                sentBytes + other.sentBytes,
                received + other.received,
                receivedBytes + other.receivedBytes,
                dropped + other.dropped,
                credits + other.credits,
                maxCredits + other.maxCredits,
                Math.min(health, other.health));
    }

    double bytes() {
        return sentBytes + receivedBytes;
    }

    double messages() {
        return sent + received + dropped;
    }

    Map<String, Object> addTo(Map<String, Object> tree) {
        tree.put("sent_per_s", rounded(sent));
        tree.put("sent_bytes_per_s", rounded(sentBytes));
        tree.put("received_per_s", rounded(received));
        tree.put("received_bytes_per_s", rounded(receivedBytes));
        tree.put("dropped_per_s", rounded(dropped));
        tree.put("credits", credits);
        tree.put("max_credits", maxCredits);
        tree.put("health", health);
        return tree;
    }

    static double rounded(double value) {
        return Math.round(value * 1000) / 1000.0;
    }
}
