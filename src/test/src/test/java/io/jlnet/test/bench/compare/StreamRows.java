package io.jlnet.test.bench.compare;

import io.jlnet.test.bench.compare.Plan.Series;
import io.jlnet.test.bench.cost.ChannelCost;
import io.jlnet.test.bench.load.IdleStreams;
import io.jlnet.test.bench.load.StreamLoad;
import io.jlnet.test.guest.GrpcPrograms;
import java.io.IOException;

/** Streams against PUTs, and the Netty channel against epoll. Each program alternates between the two in slices. */
final class StreamRows {
    private static final String COLLECTOR = "-XX:+UseParallelGC";

    private final Plan plan;
    private final Side client;
    private final Side server;
    private final Side here = new Side(Side.LOCAL_SHELL, "this host");
    private int port = 19000 + (int) (ProcessHandle.current().pid() % 8) * 100;

    StreamRows(Plan plan, Side client, Side server) {
        this.plan = plan;
        this.client = client;
        this.server = server;
    }

    void measure() throws IOException, InterruptedException {
        bulk("TCP", "tcp", COLLECTOR, plan.seconds);
        grpc();
        channelCost();
        idle();
        plan.measure("streams");
    }

    /** The slices are longer, since a guest moves few MiB in one. Guests set the variable. */
    void measureRdma(String fabric) throws IOException, InterruptedException {
        bulk(fabric, "o2ib", "$JLNET_JAVA_OPTS", 3 * plan.seconds);
        plan.measure("rdma_stream");
    }

    private void bulk(String fabric, String net, String options, int seconds) {
        Series stream = plan.series(fabric + ", bulk", "jlnet, one stream", "MiB/s");
        Series puts = plan.series(fabric + ", bulk", "jlnet, 1 MiB PUTs", "MiB/s");
        plan.trial(() -> {
            String output = pair(Side.java(options, StreamLoad.class.getName()), "@" + net, seconds);
            stream.take(output, "stream_mib_per_s");
            puts.take(output, "put_mib_per_s");
        });
        plan.atLeast(stream, 0.9, puts);
    }

    private void grpc() {
        Series streaming = plan.series("gRPC, streaming", "jlnet", "MiB/s");
        Series epollStreaming = plan.series("gRPC, streaming", "epoll", "MiB/s");
        Series call = plan.series("gRPC, small call", "jlnet", "µs");
        Series epollCall = plan.series("gRPC, small call", "epoll", "µs");
        plan.trial(() -> {
            String output = pair(GrpcPrograms.java(Side.CHECKOUT, COLLECTOR, "GrpcLoad"), "", plan.seconds);
            streaming.take(output, "jlnet_mib_per_s");
            epollStreaming.take(output, "epoll_mib_per_s");
            call.take(output, "jlnet_us");
            epollCall.take(output, "epoll_us");
        });
        plan.atLeast(streaming, 0.9, epollStreaming);
        plan.atMost(call, 1.25, epollCall);
    }

    private void channelCost() throws IOException, InterruptedException {
        here.run("make -s -C src/test/null-verbs");
        String work = "Software cost of a GiB through a Netty channel";
        Series ours = plan.series(work, "jlnet, null verbs", "ms of CPU");
        Series epoll = plan.series(work, "epoll, loopback", "ms of CPU");
        plan.trial(() -> {
            String output = here.run("LD_LIBRARY_PATH=src/test/target/null-verbs "
                    + Side.java(COLLECTOR, ChannelCost.class.getName()) + plan.seconds);
            ours.take(output, "jlnet_ms");
            epoll.take(output, "epoll_ms");
        });
        plan.atMost(ours, 0.5, epoll);
    }

    private void idle() {
        Series heap = plan.series("10,000 idle streams", "heap for each, at one end", "B");
        Series traffic = plan.series("10,000 idle streams", "messages for each, beyond one stream's", "in 15 s");
        plan.trial(() -> {
            String output = here.run(Side.java("-XX:+UseSerialGC", IdleStreams.class.getName()));
            heap.take(output, "heap_bytes");
            traffic.take(output, "extra_messages");
        });
        plan.atMost(heap, 2048);
        // The two pairs' timers are not in step, so their counts can differ by a few.
        plan.atMost(traffic, 0.001);
    }

    private String pair(String java, String suffix, int seconds) throws IOException, InterruptedException {
        port += 2;
        String rest = " %s %s %d %d".formatted(server.address() + suffix, client.address() + suffix, port, seconds);
        return server.serving(java + " serve" + rest, "grep -q ^ready $log", client, java + " send" + rest);
    }
}
