package io.jlnet.test.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.Streams;
import io.jlnet.TestNetwork;
import io.jlnet.lnet.Node;
import io.jlnet.stream.Stream;
import io.jlnet.stream.StreamEndpoint;
import io.jlnet.stream.StreamServer;
import io.jlnet.test.embed.Jvm;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** In a JVM of its own, where nothing else changes the heap. */
@Tag("slow")
class IdleStreamsTest {
    private static final int STREAMS = 10_000;

    public static void main(String[] args) throws Exception {
        TestNetwork network = new TestNetwork(1);
        try (Node server = network.node("10.0.0.1@tcp").start();
                Node client = network.node("10.0.0.2@tcp").start()) {
            StreamServer port = Streams.of(server).listen(0);
            StreamEndpoint streams = Streams.of(client);
            List<Stream> ends = new ArrayList<>();
            long before = heap();
            while (ends.size() < 2 * STREAMS) {
                Stream near = streams.connect(server.nids().get(0), port.port(), Duration.ofMinutes(1))
                        .join();
                Stream far = port.accept().join();
                near.channel().write(ByteBuffer.allocate(1));
                far.channel().read(ByteBuffer.allocate(1));
                ends.addAll(List.of(near, far));
            }
            long each = Long.MAX_VALUE;
            // The last acknowledgements, and then the cache's blocks, take a moment to go.
            for (int tries = 0; tries < 100 && each > 2048; tries++) {
                Thread.sleep(100);
                each = (heap() - before) / ends.size();
            }
            System.out.println(each + " bytes for each end");
            assertThat(each).isLessThanOrEqualTo(2048);
        }
    }

    private static long heap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    @Test
    @Timeout(300)
    void anIdleStreamTakesAtMostTwoKibOfHeap() throws Exception {
        Jvm.run(0, "-XX:+UseSerialGC", IdleStreamsTest.class.getName());
    }
}
