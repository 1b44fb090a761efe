package io.jlnet.test.bench.load;

import io.jlnet.NodeBuilder;
import io.jlnet.Streams;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import io.jlnet.lnet.TransferListener;
import io.jlnet.stream.Chunk;
import io.jlnet.stream.Stream;
import io.jlnet.stream.StreamListener;
import io.jlnet.stream.StreamServer;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One stream's bulk against 1 MiB PUTs between the same nodes, in alternating slices. Each slice ends when the server
 * has all its bytes.
 *
 * <p>{@code StreamLoad serve|send SERVER_NID CLIENT_NID PORT SECONDS}
 */
public final class StreamLoad implements StreamListener {
    private static final int SLICES = 10;
    private static final int DEPTH = 8;
    private static final int PEER_CREDITS = 32;
    private static final int STREAM_PORT = 1;

    private StreamLoad() {}

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> Meter.abort(thrown));
        boolean serves = args[0].equals("serve");
        int port = Integer.parseInt(args[3]);
        Node node = new NodeBuilder()
                .net(NetConfig.of(Nid.parse(args[serves ? 1 : 2])).withPeerCredits(PEER_CREDITS))
                .acceptPort(port)
                .servicePort(port)
                .executor(Runnable::run)
                .start();
        if (serves) {
            serve(node);
        } else {
            measure(node, Nid.parse(args[1]), TimeUnit.SECONDS.toNanos(Long.parseLong(args[4])) / SLICES);
        }
        Runtime.getRuntime().halt(0);
    }

    private static void serve(Node node) throws Exception {
        PutLoad.acceptPuts(node, Node.MTU);
        StreamServer server = Streams.of(node).listen(STREAM_PORT);
        System.out.println("ready");
        for (int i = 0; i < 2 * SLICES; i++) {
            server.accept().get(5, TimeUnit.MINUTES).setListener(new StreamLoad());
        }
        TimeUnit.MINUTES.sleep(2);
    }

    private static void measure(Node node, Nid server, long slice) throws Exception {
        Buffer source = node.buffers().allocate(Node.MTU);
        double puts = 0;
        double stream = 0;
        // The first half warms up.
        for (int i = -SLICES; i < SLICES; i++) {
            double weight = i < 0 ? 0 : 1.0 / SLICES;
            puts += weight * put(node, server, source, slice);
            stream += weight * write(node, server, source.bytes(), slice);
        }
        System.out.println("put_mib_per_s " + puts + "\nstream_mib_per_s " + stream);
    }

    private static double write(Node node, Nid server, ByteBuffer source, long nanos) throws Exception {
        try (Stream stream = Streams.of(node)
                .connect(server, STREAM_PORT, Duration.ofMinutes(1))
                .get()) {
            ByteChannel channel = stream.channel();
            long start = System.nanoTime();
            long bytes = 0;
            while (System.nanoTime() - start < nanos) {
                bytes += channel.write(source.clear());
            }
            stream.shutdownOutput();
            if (channel.read(ByteBuffer.allocate(1)) != -1) {
                throw new IllegalStateException("the server has written");
            }
            return bytes * 1e9 / Node.MTU / (System.nanoTime() - start);
        }
    }

    private static double put(Node node, Nid server, Buffer source, long nanos) throws InterruptedException {
        long start = System.nanoTime();
        AtomicLong count = new AtomicLong();
        CountDownLatch ended = new CountDownLatch(DEPTH);
        TransferListener again = new TransferListener() {
            @Override
            public void onSuccess(Transfer transfer, long length) {
                count.incrementAndGet();
            }

            @Override
            public void onFailure(Transfer transfer, LnetException failure) {
                Meter.abort(failure);
            }

            @Override
            public void onRelease(Transfer transfer) {
                if (System.nanoTime() - start > nanos || !transfer.put(this)) {
                    ended.countDown();
                }
            }
        };
        for (int i = 0; i < DEPTH; i++) {
            node.newTransfer().to(server).portal(PutLoad.PORTAL).buffer(source).put(again);
        }
        ended.await();
        return count.get() * 1e9 / (System.nanoTime() - start);
    }

    @Override
    public void onReadable(Stream stream) {
        try {
            for (Chunk chunk = stream.read(); chunk != null; chunk = stream.read()) {
                chunk.close();
            }
            if (stream.isInputEnded()) {
                stream.shutdownOutput();
            }
        } catch (LnetException e) {
            Meter.abort(e);
        }
    }

    @Override
    public void onWritable(Stream stream) {}
}
