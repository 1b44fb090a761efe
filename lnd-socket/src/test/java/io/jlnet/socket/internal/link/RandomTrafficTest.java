package io.jlnet.socket.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.jlnet.internal.driver.Inbound.Verdict;
import io.jlnet.internal.runtime.memory.Memory;
import io.jlnet.internal.runtime.memory.NodeBuffers;
import io.jlnet.internal.runtime.memory.PoolSettings;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.NetConfig;
import io.jlnet.lnet.Nid;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Two links, with short reads and writes, every kind of memory, I/O threads, late verdicts, withdrawals and resets. */
class RandomTrafficTest extends LinkFixture {
    private static final int[] SIZES = {0, 1, 64, 927, 928, 16_383, 16_384, 40_000, 150_000};
    private static final int[] LENT_SIZES = {64, 16_384, 262_143, 262_144, 270_000, 400_000};

    private final NodeBuffers buffers = new NodeBuffers(PoolSettings.DEFAULTS, network.loop, Runnable::run);
    private final List<FakeEngine.Received> putOff = new ArrayList<>();
    private final List<FakeEngine.Sent> sent = new ArrayList<>();
    private final Set<FakeEngine.Sent> withdrawn = new HashSet<>();
    private Random random;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("traffic.seeds", 42));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyMessageEndsOnceAndWhatArrivesIsIntact(int seed) throws Exception {
        random = new Random(seed);
        boolean withResets = seed % 2 == 1;
        network.cpus = seed % 3 == 0 ? 4 : 1;
        List<FakeEngine> sides = List.of(side(US), side(PEER));
        for (int i = 0; i < 250; i++) {
            act(sides, withResets);
        }
        sides.forEach(side -> side.judge = message -> Verdict.ACCEPT);
        while (!putOff.isEmpty()) {
            resumeOne();
        }
        network.advanceMillis(5000);

        Map<Long, Integer> arrivals = new HashMap<>();
        for (FakeEngine side : sides) {
            assertThat(side.protocolErrors).isZero();
            for (FakeEngine.Received message : side.received) {
                assertThat(message.finished).isTrue();
                if (message.failure == null) {
                    assertThat(message.payload()).isEqualTo(Bytes.pattern(message.header.payloadLength));
                }
                assertThat(arrivals.merge(message.header.matchBits, 1, Integer::sum))
                        .isOne();
            }
        }
        for (FakeEngine.Sent message : sent) {
            assertThat(message.ended).isEqualTo(!withdrawn.contains(message));
            if (!message.succeeded() && !message.mayHaveArrived) {
                assertThat(arrivals).doesNotContainKey(message.header.matchBits);
            }
        }
        assertThat(network.streams.stream().anyMatch(stream -> stream.lentSteps > 0))
                .isEqualTo(network.cpus > 1);
        if (!withResets) {
            assertThat(arrivals).hasSize(sent.size() - withdrawn.size());
        }
    }

    private FakeEngine side(Nid nid) throws LnetException {
        FakeEngine side = start(NetConfig.of(nid).withConnsPerPeer(1 + random.nextInt(3)));
        side.sinks = this::memory;
        side.judge = message -> random.nextInt(8) == 0 && putOff.add(message) ? Verdict.LATER : Verdict.ACCEPT;
        return side;
    }

    private Memory memory(int size) {
        List<Buffer> parts = new ArrayList<>();
        for (int left = size, part; left > 0; left -= part) {
            part = random.nextBoolean() ? left : 1 + random.nextInt(left);
            parts.add(
                    buffers.wrap(random.nextInt(4) == 0 ? ByteBuffer.allocate(part) : ByteBuffer.allocateDirect(part)));
        }
        return (Memory) buffers.gather(parts);
    }

    private void act(List<FakeEngine> sides, boolean withResets) {
        int choice = random.nextInt(100);
        if (choice < 30) {
            int from = random.nextInt(2);
            int[] sizes = network.cpus > 1 ? LENT_SIZES : SIZES;
            int size = sizes[random.nextInt(sizes.length)];
            Memory payload = memory(size);
            payload.copyFrom(0, ByteBuffer.wrap(Bytes.pattern(size)), 0, size);
            sent.add(sides.get(from).put(sides.get(1 - from).nid, payload, sent.size()));
        } else if (choice < 35 && !sent.isEmpty()) {
            FakeEngine.Sent message = sent.get(Math.max(0, sent.size() - 1 - random.nextInt(4)));
            if (sides.get(message.peer.equals(PEER) ? 0 : 1).link.withdraw(message)) {
                withdrawn.add(message);
            }
        } else if (choice < 45 && !putOff.isEmpty()) {
            resumeOne();
        } else if (choice < 47) {
            network.advanceMillis(random.nextInt(300));
        } else if (choice < 51 && withResets && !network.dialled.isEmpty()) {
            network.dialled.get(Math.max(0, network.dialled.size() - 1 - random.nextInt(3))).reset = true;
        } else {
            network.step();
            throttleAgreedStreams();
        }
    }

    private void throttleAgreedStreams() {
        for (FakeStream stream : network.streams) {
            if (stream.handler instanceof Connection) {
                stream.capacity = 100_000;
                stream.threadRuns = random::nextBoolean;
                stream.hasThread = random.nextInt(20) > 0;
                stream.mostPerCall = () -> 1 + random.nextInt(random.nextBoolean() ? 150 : 80_000);
            }
        }
    }

    private void resumeOne() {
        FakeEngine.Received message = putOff.remove(random.nextInt(putOff.size()));
        if (!message.finished) {
            message.resumer.resume(message, Verdict.ACCEPT);
        }
    }
}
