package io.jlnet.o2ib.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.DriverSettings;
import io.jlnet.internal.host.ImaginaryHost;
import io.jlnet.internal.node.NodeSettings;
import io.jlnet.internal.ops.NodeFactory;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.MatchOption;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Transfer;
import io.jlnet.o2ib.fake.Call;
import io.jlnet.o2ib.fake.DeviceProfile;
import io.jlnet.o2ib.fake.FakeFabric;
import io.jlnet.o2ib.fake.FakeHost;
import io.jlnet.o2ib.internal.verbs.VerbsException;
import io.jlnet.o2ib.script.Rig;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two whole nodes, with their own threads, move checked data both ways while queue pairs and calls fail under them. */
class ChaosTest {
    private static final int PORTAL = 9;
    private static final int STREAMS = 12;
    private static final int ROUNDS = 40;
    private static final int LONGEST = 40_000;
    private static final Call[] FALLIBLE = {
        Call.POST_SENDS, Call.POST_RECEIVES, Call.CREATE_QUEUE_PAIR, Call.ACCEPT, Call.CONNECT, Call.ALLOCATE_WINDOW
    };

    private final List<FakeHost> hosts = new ArrayList<>();
    private final AtomicInteger checked = new AtomicInteger();
    private final AtomicInteger failed = new AtomicInteger();

    @ParameterizedTest
    @CsvSource({"SOFT_ROCE, 8", "CONNECTX3_VF, 8", "CONNECTX5, 32"})
    void everyTransferEndsAndNoneThatSucceedsIsWrong(DeviceProfile profile, int depth) throws Exception {
        FakeFabric fabric = new FakeFabric(profile);
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Node one = start(fabric, Rig.NID, depth);
                Node two = start(fabric, Rig.PEER, depth)) {
            List<Callable<Void>> streams = new ArrayList<>();
            for (int i = 0; i < STREAMS; i++) {
                int seed = i;
                streams.add(() -> seed % 2 == 0 ? stream(one, two, seed) : stream(two, one, seed));
            }
            for (Future<Void> stream : threads.invokeAll(streams)) {
                stream.get();
            }
        } finally {
            threads.shutdown();
        }
        assertThat(checked).hasPositiveValue();
        assertThat(failed).hasPositiveValue();
        assertThat(fabric.violations()).isEmpty();
        assertThat(fabric.leaks()).isEmpty();
    }

    private Node start(FakeFabric fabric, Nid nid, int depth) throws LnetException {
        FakeHost host = fabric.host((int) nid.toLong());
        hosts.add(host);
        Node node = NodeFactory.start(
                new NodeSettings(new ImaginaryHost(), List.of(new O2ibDriverProvider(host)), DriverSettings.DEFAULTS));
        node.addNet(NetConfig.of(nid).withPeerCredits(depth).withConnsPerPeer(2));
        return node;
    }

    private Void stream(Node client, Node server, int seed) throws Exception {
        Random random = new Random(seed);
        for (int round = 0; round < ROUNDS; round++) {
            // Each round has an entry of its own, since a PUT that failed may still arrive.
            long bits = (long) seed << 32 | round;
            byte[] data = Rig.pattern(1 + random.nextInt(random.nextBoolean() ? 4000 : LONGEST));
            server.newMatchEntry()
                    .portal(PORTAL)
                    .matchBits(bits)
                    .buffer(buffer(server, data.length, random))
                    .options(MatchOption.PUT, MatchOption.GET, MatchOption.REMOTE_OFFSET)
                    .attach(event -> {});
            Buffer source = buffer(client, data.length, random);
            Buffer sink = buffer(client, data.length, random);
            source.bytes().put(data);
            Transfer transfer = client.newTransfer()
                    .to(server.nids().get(0))
                    .portal(PORTAL)
                    .matchBits(bits)
                    .exactLength(random.nextBoolean())
                    .timeout(Duration.ofMillis(300));
            if (succeeds(transfer, transfer.buffer(source).put(), random)
                    && succeeds(transfer, transfer.buffer(sink).get(), random)) {
                assertThat(sink.bytes()).isEqualTo(ByteBuffer.wrap(data));
                checked.incrementAndGet();
            }
        }
        return null;
    }

    private static Buffer buffer(Node node, int length, Random random) throws LnetException {
        return random.nextBoolean()
                ? node.buffers().allocate(length)
                : node.buffers().wrap(ByteBuffer.allocate(length));
    }

    private boolean succeeds(Transfer transfer, CompletableFuture<Long> outcome, Random random) throws Exception {
        if (random.nextInt(40) == 0) {
            injectFault(hosts.get(random.nextInt(2)), random.nextInt(2 * FALLIBLE.length));
        }
        boolean succeeded = outcome.handle((length, failure) -> failure == null).get(30, TimeUnit.SECONDS);
        transfer.whenReleased().get(30, TimeUnit.SECONDS);
        failed.addAndGet(succeeded ? 0 : 1);
        return succeeded;
    }

    private static void injectFault(FakeHost host, int choice) {
        if (choice < FALLIBLE.length) {
            host.failCall(FALLIBLE[choice], 1, VerbsException.EPERM);
        } else {
            host.queuePairs().stream().findFirst().ifPresent(queuePair -> host.breakQueuePair(queuePair.number()));
        }
    }
}
