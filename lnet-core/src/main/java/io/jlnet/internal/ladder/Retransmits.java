package io.jlnet.internal.ladder;

import io.jlnet.internal.diagnosis.Finding;
import io.jlnet.internal.diagnosis.PeerCause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A reading of the counters by which an RDMA device shows lost packets, summed over its ports. */
record Retransmits(String device, Map<String, Long> counts) {
    /** Soft-RoCE's names and then mlx5's. Duplicates are left out: one late acknowledgement brings hundreds. */
    private static final List<String> COUNTERS = List.of(
            "out_of_seq_request",
            "rcvd_seq_err",
            "completer_retry_err",
            "out_of_sequence",
            "packet_seq_err",
            "implied_nak_seq_err",
            "local_ack_timeout_err",
            "roce_adp_retrans");
    /** A busy host misses a time-out now and then. */
    private static final long TOLERATED = 4;

    static final Path DEVICES = Path.of("/sys/class/infiniband");

    /** A device that lacks the counters has none that can rise. */
    static Retransmits read(Path devices, String device) {
        Map<String, Long> counts = new LinkedHashMap<>();
        try (var ports = Files.newDirectoryStream(devices.resolve(device).resolve("ports"))) {
            for (Path port : ports) {
                for (String name : COUNTERS) {
                    Path file = port.resolve("hw_counters").resolve(name);
                    if (Files.isReadable(file)) {
                        counts.merge(
                                name,
                                Long.parseUnsignedLong(Files.readString(file).strip()),
                                Long::sum);
                    }
                }
            }
        } catch (IOException | NumberFormatException e) {
            counts.clear();
        }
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
                : PeerCause.RETRANSMITS_RISING
                        .broken(
                                "the transfers pass, but packets are lost and sent again",
                                device + " counted " + rises + " meanwhile, over all its traffic",
                                "check the cables and the switch's drop counters; on RoCE, set up flow control (PFC)"
                                        + " or ECN alike on both hosts and the switches")
                        .as(Finding.Severity.WARNING);
    }
}
