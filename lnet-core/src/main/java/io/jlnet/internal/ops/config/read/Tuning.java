package io.jlnet.internal.ops.config.read;

import io.jlnet.internal.ops.config.Tunable;
import io.jlnet.internal.ops.config.Value;
import io.jlnet.internal.ops.config.Warnings;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads an interface's tunables, and adjusts them as the kernel would. */
final class Tuning {
    private static final int MAX_PEER_CREDITS = 255;

    /** What {@code net show} derives from other settings. */
    private static final Set<String> SHOWN_ONLY = Set.of("timeout", "device");

    private Tuning() {}

    /**
     * Reads the tunables among an entry's keys, or in a block under it. Versions of lnetctl differ in where they go.
     */
    static Map<Tunable, Value> read(Fields fields, Map<Tunable, Value> inherited) {
        Map<Tunable, Value> tuning = new EnumMap<>(Tunable.class);
        tuning.putAll(inherited);
        readOwn(fields, tuning);
        for (String key : List.of("tunables", "lnd tunables")) {
            for (Fields block : fields.nested(key)) {
                readOwn(block, tuning);
                block.finish(SHOWN_ONLY);
            }
        }
        return tuning;
    }

    private static void readOwn(Fields fields, Map<Tunable, Value> tuning) {
        for (Tunable tunable : Tunable.values()) {
            if (tunable != Tunable.CPT) {
                fields.ifGiven(tunable.key(), value -> tuning.put(tunable, value));
            }
        }
        for (Item.Pair partitions : fields.all(Tunable.CPT.key())) {
            String text = partitions.item() instanceof Item.Sequence
                    ? partitions.items().stream()
                            .map(item -> new Item.Pair(item.location(), "CPT", item)
                                    .value()
                                    .text())
                            .collect(Collectors.joining(",", "[", "]"))
                    : partitions.value().text();
            tuning.put(Tunable.CPT, new Value(partitions.location(), "CPT", text));
        }
    }

    /** Drops values that mean "not set", clamps those that the kernel clamps, and refuses other bad values. */
    static void normalize(Net net, Map<Tunable, Value> tuning, Warnings warnings) {
        tuning.entrySet()
                .removeIf(given -> given.getKey().isUnsetBy(given.getKey().read(given.getValue())));
        NetConfig defaults = NetConfig.of(net, "");
        Value givenCredits = tuning.get(Tunable.CREDITS);
        int credits = (givenCredits == null ? defaults : Tunable.CREDITS.set(defaults, givenCredits)).credits();
        tuning.computeIfPresent(
                Tunable.PEER_CREDITS,
                (key, value) -> credits < MAX_PEER_CREDITS
                        ? clamp(value, Integer.MIN_VALUE, credits, "it cannot exceed credits", warnings)
                        : clamp(value, Integer.MIN_VALUE, MAX_PEER_CREDITS, "that is the most", warnings));
        int depth = Tunable.setAll(defaults, tuning).peerCredits();
        tuning.forEach((tunable, value) -> {
            if (!tunable.hasEffectOn(net) && tunable != Tunable.SKIP_MR_ROUTE_SETUP) {
                warnings.noEffect(value);
            }
        });
        tuning.computeIfPresent(
                Tunable.PEERCREDITS_HIW,
                (key, value) -> value.number() == 0
                        ? value
                        : clamp(
                                value,
                                depth / 2,
                                depth - 1,
                                "it is at least half of peer_credits, and below that",
                                warnings));
    }

    /** Not for a driver's defaults, which an interface with a fallback may inherit. */
    static void warnOfUnusedIoThreads(Net net, Map<Tunable, Value> tuning, Warnings warnings) {
        Value threads = tuning.get(Tunable.IO_THREADS);
        Value fallback = tuning.get(Tunable.FALLBACK);
        if (net.isRdma()
                && threads != null
                && (fallback == null || !fallback.word().equals("tcp"))) {
            warnings.add(threads.location(), "io_threads has no effect on " + net + " without 'fallback: tcp'");
        }
    }

    private static Value clamp(Value value, int least, int most, String why, Warnings warnings) {
        int clamped = Math.max(least, Math.min(most, value.number()));
        if (clamped != value.number()) {
            warnings.add(value.location(), value.key() + " " + value.text() + " becomes " + clamped + ": " + why);
        }
        return value.with(clamped);
    }
}
