package io.jlnet.test.embed;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.NodeBuilder;
import io.jlnet.example.BlockClient;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Restarts each server of the example in turn, while writers replace their blocks and read them back, and a watch
 * waits: {@code RollingRestart NID FOLDER WRITERS BYTES ROUNDS}. No operation may fail.
 */
public final class RollingRestart {
    private final Node node;
    private final BlockClient client;
    private final int longest;
    private final Semaphore checked = new Semaphore(0);
    private volatile boolean stopping;

    private RollingRestart(Node node, BlockClient client, int longest) {
        this.node = node;
        this.client = client;
        this.longest = longest;
    }

    public static void main(String[] args) throws Exception {
        run(
                Nid.parse(args[0]),
                Path.of(args[1]),
                Integer.parseInt(args[2]),
                Integer.parseInt(args[3]),
                Integer.parseInt(args[4]));
        System.out.println("every copy is right");
    }

    static void run(Nid address, Path folder, int writers, int longest, int rounds) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try (StoreChain chain = new StoreChain(address, folder);
                Node node = new NodeBuilder().detectLeaks().start();
                BlockClient client = new BlockClient(node, chain.nids(), StoreChain.TOKEN)) {
            new RollingRestart(node, client, longest).run(chain, threads, writers, rounds);
        } finally {
            threads.shutdownNow();
        }
    }

    private void run(StoreChain chain, ExecutorService threads, int writers, int rounds) throws Exception {
        Future<Long> watch = threads.submit(() -> client.watch("last"));
        List<Future<byte[]>> written = new ArrayList<>();
        for (int i = 0; i < writers; i++) {
            int writer = i;
            written.add(threads.submit(() -> write(writer)));
        }
        for (int restart = 0; restart < rounds * StoreChain.LENGTH; restart++) {
            awaitProgress(written);
            chain.stop(restart % StoreChain.LENGTH);
            chain.start(restart % StoreChain.LENGTH);
        }
        awaitProgress(written);
        stopping = true;
        for (int i = 0; i < writers; i++) {
            byte[] last = written.get(i).get();
            for (Path copy : chain.copiesOf("block" + i)) {
                assertThat(ByteBuffer.wrap(Files.readAllBytes(copy))).isEqualTo(ByteBuffer.wrap(last));
            }
        }
        assertThat(watch).isNotDone();
        client.put("last", node.buffers().wrap(ByteBuffer.allocate(7)));
        assertThat(watch.get()).isEqualTo(7);
        assertThat(client.list()).hasSize(writers + 1);
    }

    private void awaitProgress(List<Future<byte[]>> writers) throws Exception {
        checked.drainPermits();
        while (!checked.tryAcquire(2 * writers.size(), 1, TimeUnit.SECONDS)) {
            for (Future<byte[]> writer : writers) {
                if (writer.isDone()) {
                    writer.get();
                }
            }
        }
    }

    /** Returns what it wrote last. */
    private byte[] write(int writer) throws IOException {
        Random random = new Random(writer);
        byte[] bytes;
        do {
            bytes = new byte[random.nextInt(longest)];
            random.nextBytes(bytes);
            client.put("block" + writer, node.buffers().wrap(ByteBuffer.wrap(bytes)));
            try (Buffer back = node.buffers().allocate(longest)) {
                int length = (int) client.get("block" + writer, back);
                assertThat(back.bytes().limit(length)).isEqualTo(ByteBuffer.wrap(bytes));
            }
            checked.release();
        } while (!stopping);
        return bytes;
    }
}
