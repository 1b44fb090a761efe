package io.jlnet.internal.control;

import io.jlnet.internal.status.Statistics;
import io.jlnet.internal.status.Traffic;
import io.jlnet.internal.wire.MessageType;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The counters that {@code net show -v} and {@code peer show -v} have in common. */
final class TrafficReport {
    private static final List<MessageType> ORDER =
            List.of(MessageType.PUT, MessageType.GET, MessageType.REPLY, MessageType.ACK);

    private TrafficReport() {}

    static Map<String, Object> describe(Statistics statistics, int level) {
        Map<String, Object> tree = Tree.of(
                "statistics",
                Tree.of(
                        "send_count", statistics.sent().messages(),
                        "recv_count", statistics.received().messages(),
                        "drop_count", statistics.dropped().messages()));
        if (level >= 2) {
            tree.put("sent_stats", byType(statistics.sent()));
            tree.put("received_stats", byType(statistics.received()));
            tree.put("dropped_stats", byType(statistics.dropped()));
        }
        return tree;
    }

    private static Map<String, Object> byType(Traffic traffic) {
        Map<String, Object> tree = Tree.of();
        ORDER.forEach(type -> tree.put(type.name().toLowerCase(Locale.ROOT), traffic.messages(type)));
        return tree;
    }
}
