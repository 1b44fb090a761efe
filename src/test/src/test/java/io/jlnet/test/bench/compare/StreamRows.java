package io.jlnet.test.bench.compare;

import static io.jlnet.test.bench.compare.Link.BULK_DEPTH;
import static io.jlnet.test.bench.compare.Link.MIB;
import static io.jlnet.test.bench.compare.Link.SMALL;

import io.jlnet.test.bench.compare.Row.Rival;
import io.jlnet.test.bench.load.IdleStreams;
import java.util.List;

/** Streams against PUTs, and the Netty channel against epoll. */
record StreamRows(Link link, Link here) {
    List<Row> rows() {
        return List.of(
                bulk("stream-tcp", "TCP", link),
                grpc(new Row("stream-grpc", "gRPC streaming on tcp", MIB, Figure.BULK), "stream", BULK_DEPTH, 0.9),
                grpc(new Row("stream-grpc-call", "gRPC's 64 B call on tcp", SMALL, Figure.MEDIAN), "blocking", 1, 1.25),
                channelCost(),
                idle());
    }

    static Row bulk(String name, String fabric, Link link) {
        Row row = new Row(name, "One stream on " + fabric, MIB, Figure.BULK);
        Program program = link.load("load.StreamLoad", MIB, BULK_DEPTH, "-", "peerCredits=32", "executor=inline");
        Rival fill = row.add("jlnet", "jlnet, filled in place", program, "fill");
        Rival channel = row.add("channel", "jlnet, blocking channel", program, "channel");
        Rival puts = row.add("put", "jlnet, 1 MiB PUTs", program, "put");
        row.target(fill, 0.9, puts);
        row.target(channel, 0.9, puts);

        return row;
    }

    private Row grpc(Row row, String work, int depth, double factor) {
        Rival ours = row.add("jlnet", "jlnet", link.load("load.GrpcLoad", row.size, depth, "jlnet"), work);
        row.target(ours, factor, row.add("epoll", "epoll", link.load("load.GrpcLoad", row.size, depth, "epoll"), work));
        return row;
    }

    private Row channelCost() {
        Figure cost = new Figure("", "ms of CPU", false, slice -> 1024e3 * slice.get("cpu") / slice.get("ops"));
        Row row = new Row("stream-cost", "Software cost of a GiB through a Netty channel", MIB, cost);
        Rival ours = row.add("jlnet", "jlnet, null verbs", here.load("cost.ChannelCost", MIB, 0, "jlnet"));
        row.target(ours, 0.5, row.add("epoll", "epoll, loopback", here.load("cost.ChannelCost", MIB, 0, "epoll")));
        return row;
    }

    private Row idle() {
        Figure heap = Figure.cost("heap for each, at one end", "B", "heap_bytes");
        Row row = new Row("stream-idle", "10,000 idle streams", 0, heap);
        row.isOneShot = true;
        Rival ours = row.add(
                "jlnet",
                "jlnet",
                (work, millis) -> Side.figures(here.client()
                        .run("JLNET_JAVA_OPTS=-XX:+UseSerialGC; " + Variant.of().java("load.IdleStreams", here.client())
                                + " " + IdleStreams.class.getName())));
        row.target(ours, 2048, null);
        // The two pairs' timers are not in step, so their counts can differ by a few.
        row.target(
                Figure.cost("messages for each, beyond one stream's", "in 15 s", "extra_messages"), ours, 0.001, null);
        return row;
    }
}
