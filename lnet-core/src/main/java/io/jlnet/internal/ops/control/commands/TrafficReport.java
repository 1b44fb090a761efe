package io.jlnet.internal.ops.control.commands;

import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.protocol.status.Statistics;
import io.jlnet.internal.protocol.status.Traffic;
import io.jlnet.internal.protocol.wire.MessageType;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The counters that {@code net show -v} and {@code peer show -v} have in common. */
final class TrafficReport {
    private static final List<MessageType> ORDER =
            List.of(MessageType.PUT, MessageType.GET, MessageType.REPLY, MessageType.ACK);

    private TrafficReport() {}

    static Map<String, Object> totals(Statistics statistics) {
        return Tree.of(
                "send_count", statistics.sent().messages(),
                "recv_count", statistics.received().messages(),
                "drop_count", statistics.dropped().messages());
    }

    static Map<String, Object> priorities(int ofNet, int ofNid) {
        return Tree.of("net priority", ofNet, "nid priority", ofNid);
    }

    static Map<String, Object> byType(Statistics statistics) {
        return Tree.of(
                "sent_stats", byType(statistics.sent()),
                "received_stats", byType(statistics.received()),
                "dropped_stats", byType(statistics.dropped()));
    }

    private static Map<String, Object> byType(Traffic traffic) {
        Map<String, Object> tree = Tree.of();
        ORDER.forEach(type -> tree.put(type.name().toLowerCase(Locale.ROOT), traffic.messages(type)));
        // Drivers exchange HELLOs below the level at which messages are counted.
        tree.put("hello", 0);
        return tree;
    }
}
