package io.jlnet.internal.ops.control.commands;

import io.jlnet.internal.node.admin.ManagedNode;
import io.jlnet.internal.ops.control.message.Reply;
import io.jlnet.internal.ops.control.message.Request;
import io.jlnet.internal.ops.control.text.Tree;
import io.jlnet.internal.protocol.status.Gauges;
import io.jlnet.internal.protocol.status.Sample;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Reason;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reply to {@code top sample}. Its rows are arrays, since keys would treble its size. */
public final class SampleReport {
    public static final Request REQUEST = new Request("top sample", Map.of());

    private SampleReport() {}

    public static Reply show(ManagedNode node, Request request) {
        request.allowOnly();
        Sample sample = node.sample();
        return Reply.of(Tree.of(
                "pid",
                ProcessHandle.current().pid(),
                "interfaces",
                sample.interfaces().stream()
                        .map(local -> List.of(local.up(), row(local.gauges())))
                        .toList(),
                "peers",
                sample.peers().stream()
                        .map(peer -> List.of(
                                peer.transport(),
                                peer.degraded(),
                                peer.interfaces().stream()
                                        .map(SampleReport::row)
                                        .toList()))
                        .toList()));
    }

    private static List<Object> row(Gauges of) {
        return List.of(
                of.nid().toString(),
                of.epoch(),
                of.atMicros(),
                of.sent(),
                of.sentBytes(),
                of.received(),
                of.receivedBytes(),
                of.dropped(),
                of.credits(),
                of.maxCredits(),
                of.health());
    }

    /** Reads the result of a reply, after its trip through JSON. */
    public static Sample read(Map<String, Object> result) throws LnetException {
        try {
            return new Sample(
                    rows(result.get("interfaces"))
                            .map(row -> new Sample.Local((Boolean) row.get(0), gauges((List<?>) row.get(1))))
                            .toList(),
                    rows(result.get("peers"))
                            .map(row -> new Sample.Remote(
                                    (String) row.get(0),
                                    (Boolean) row.get(1),
                                    rows(row.get(2)).map(SampleReport::gauges).toList()))
                            .toList());
        } catch (ClassCastException | IndexOutOfBoundsException | IllegalArgumentException e) {
            throw new LnetException(Reason.PROTOCOL_ERROR, "the node's sample is malformed: " + e.getMessage(), e);
        }
    }

    static Stream<List<?>> rows(@Nullable Object table) {
        if (!(table instanceof List<?> rows)) {
            throw new IllegalArgumentException("a table is missing");
        }
        return rows.stream().map(row -> (List<?>) row);
    }

    private static Gauges gauges(List<?> row) {
        return new Gauges(
                Nid.parse((String) row.get(0)),
                ((Long) row.get(1)).intValue(),
                (Long) row.get(2),
                (Long) row.get(3),
                (Long) row.get(4),
                (Long) row.get(5),
                (Long) row.get(6),
                (Long) row.get(7),
                ((Long) row.get(8)).intValue(),
                ((Long) row.get(9)).intValue(),
                ((Long) row.get(10)).intValue());
    }
}
