package io.jlnet.internal.ladder;

import io.jlnet.internal.diagnosis.Finding;
import io.jlnet.internal.diagnosis.HostCause;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A reading of the counters by which an RDMA device shows lost packets, summed over its ports. */
record Retransmits(String device, Map<String, Long> counts) {
    /** A busy host misses a time-out now and then. */
    private static final long TOLERATED = 4;

    /** Takes what {@link HostSurvey#countersLater} gives. A device that lacks the counters has none that can rise. */
    static Retransmits of(String device, Map<String, String> facts) {
        Map<String, Long> counts = new TreeMap<>();
        facts.forEach((key, value) -> {
            if (key.startsWith("rdma/" + device + "/") && value.matches("[0-9]{1,18}")) {
                counts.merge(key.substring(key.lastIndexOf('/') + 1), Long.parseLong(value), Long::sum);
            }
        });
        return new Retransmits(device, counts);
    }

    @Nullable
    Finding riseSince(Retransmits before) {
        StringJoiner rises = new StringJoiner(", ");
        long total = 0;
        for (Map.Entry<String, Long> count : counts.entrySet()) {
            long rise = count.getValue() - before.counts.getOrDefault(count.getKey(), count.getValue());
            if (rise > 0) {
                rises.add(count.getKey() + " +" + rise);
                total += rise;
            }
        }
        return total <= TOLERATED
                ? null
                : HostCause.RETRANSMITS_RISING
                        .broken(
                                "the transfers pass, but packets are lost and sent again",
                                device + " counted " + rises + " meanwhile, over all its traffic",
                                "check the cables and the switch's drop counters; on RoCE, set up flow control (PFC)"
                                        + " or ECN alike on both hosts and the switches")
                        .as(Finding.Severity.WARNING);
    }
}
