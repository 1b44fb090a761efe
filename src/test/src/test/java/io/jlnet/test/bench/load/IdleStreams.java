package io.jlnet.test.bench.load;

import io.jlnet.NodeBuilder;
import io.jlnet.Streams;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.stream.Stream;
import io.jlnet.stream.StreamServer;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The heap and the traffic of 10,000 streams that have each carried a byte both ways, beside a pair with one. */
public final class IdleStreams {
    private static final int COUNT = 10_000;
    private static final int SETTLE_SECONDS = 2;
    private static final int IDLE_SECONDS = 15;

    private final Node server = new NodeBuilder()
            .net(NetConfig.of(Nid.parse("127.77.255.4")))
            .port(0)
            .start();
    private final Node client = new NodeBuilder().start();
    private final StreamServer port = Streams.of(server).listen(0);
    private final List<Stream> ends = new ArrayList<>(2 * COUNT);

    private IdleStreams() throws LnetException {}

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> Meter.abort(thrown));
        IdleStreams one = new IdleStreams();
        IdleStreams many = new IdleStreams();
        one.open(1);
        many.open(1);
        long before = heap();
        many.open(COUNT - 1);
        System.out.println("heap_bytes " + (heap() - before) / (2 * (COUNT - 1)));
        long extra = many.messages() - one.messages();
        TimeUnit.SECONDS.sleep(IDLE_SECONDS);
        extra = many.messages() - one.messages() - extra;
        System.out.println("extra_messages " + (double) Math.max(0, extra) / COUNT);
        Runtime.getRuntime().halt(0);
    }

    private void open(int count) throws Exception {
        for (int i = 0; i < count; i++) {
            Stream near = Streams.of(client)
                    .connect(server.nids().get(0), port.port(), Duration.ofMinutes(1))
                    .get();
            Stream far = port.accept().get();
            pass(near, far);
            pass(far, near);
            ends.add(near);
            ends.add(far);
        }
    }

    private static void pass(Stream from, Stream to) throws Exception {
        from.channel().write(ByteBuffer.allocate(1));
        to.channel().read(ByteBuffer.allocate(1));
    }

    private long messages() {
        return server.counters().sent() + client.counters().sent();
    }

    private static long heap() throws InterruptedException {
        TimeUnit.SECONDS.sleep(SETTLE_SECONDS);
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
