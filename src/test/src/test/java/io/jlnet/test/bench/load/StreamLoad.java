package io.jlnet.test.bench.load;

import io.jlnet.Streams;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Node;
import io.jlnet.stream.Chunk;
import io.jlnet.stream.Stream;
import io.jlnet.stream.StreamListener;
import io.jlnet.stream.StreamServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * One stream's bulk, and PUTs between the same nodes. The work is "put", "channel" for the blocking channel, or "fill"
 * for writing in place on the loop. A slice ends when the server has all its bytes.
 */
final class StreamLoad implements Load.Transport, StreamListener {
    private static final int STREAM_PORT = 1;

    @Override
    public void serve(Load load) throws LnetException {
        Node node = load.startNode(load.server());
        PutLoad.acceptPuts(node, Node.MTU);
        accept(Streams.of(node).listen(STREAM_PORT));
    }

    private void accept(StreamServer server) {
        var unused = server.accept().thenAccept(stream -> {
            stream.setListener(this);
            accept(server);
        });
    }

    @Override
    public Load.Sender connect(Load load, Meter meter) throws LnetException {
        Node node = load.startNode(load.client());
        Buffer source = node.buffers().allocate(Node.MTU);
        Load.Sender puts = PutLoad.sender(node, source, load, meter);
        return (work, millis) -> {
            if (work.equals("put")) {
                puts.run(work, millis);
                return;
            }
            try (Stream stream = Streams.of(node)
                    .connect(load.nid(load.server()), STREAM_PORT, Duration.ofMinutes(1))
                    .get()) {
                long start = System.nanoTime();
                long bytes = work.equals("fill") ? fill(node, stream, meter) : write(stream, source.bytes(), meter);
                meter.put("ops", (double) bytes / Node.MTU);
                meter.put("seconds", (System.nanoTime() - start) / 1e9);
            }
        };
    }

    private static long write(Stream stream, ByteBuffer source, Meter meter) throws IOException {
        ByteChannel channel = stream.channel();
        long bytes = 0;
        while (meter.isOpen()) {
            bytes += channel.write(source.clear());
        }
        stream.shutdownOutput();
        if (channel.read(ByteBuffer.allocate(1)) != -1) {
            throw new IllegalStateException("the server has written");
        }
        return bytes;
    }

    private static long fill(Node node, Stream stream, Meter meter) throws Exception {
        CompletableFuture<Long> done = new CompletableFuture<>();
        StreamListener filler = new StreamListener() {
            private long bytes;
            private boolean shut;

            @Override
            public void onReadable(Stream same) {
                try {
                    if (!done.isDone() && stream.read() == null && stream.isInputEnded()) {
                        done.complete(bytes);
                    }
                } catch (LnetException e) {
                    Meter.abort(e);
                }
            }

            @Override
            public void onWritable(Stream same) {
                try {
                    for (int count = 1; count > 0 && meter.isOpen(); bytes += count) {
                        count = stream.write(Node.MTU, room -> room.position(room.limit()));
                    }
                    if (!meter.isOpen() && !shut) {
                        shut = true;
                        stream.shutdownOutput();
                    }
                } catch (IOException e) {
                    Meter.abort(e);
                }
            }
        };
        stream.setListener(filler);
        node.loop().execute(() -> filler.onWritable(stream));
        return done.get(5, TimeUnit.MINUTES);
    }

    @Override
    public void onReadable(Stream stream) {
        try {
            for (Chunk chunk = stream.read(); chunk != null; chunk = stream.read()) {
                chunk.close();
            }
            if (stream.isInputEnded()) {
                stream.close();
            }
        } catch (LnetException e) {
            Meter.abort(e);
        }
    }

    @Override
    public void onWritable(Stream stream) {}
}
