package io.jlnet.internal.runtime.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.runtime.loop.EventLoop;
import io.jlnet.lnet.Buffer;
import io.jlnet.lnet.LnetException;
import io.jlnet.lnet.Reason;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeBuffersTest {
    private static final int MIB = 1 << 20;

    private final EventLoop loop = new EventLoop(0, new SplittableRandom(1));
    private final Queue<Runnable> background = new ArrayDeque<>();
    private final Device device = new Device();
    private NodeBuffers buffers = pool(MIB);

    private final class Device implements Registrar {
        final AtomicLong pinned = new AtomicLong();
        volatile long limit = Long.MAX_VALUE;
        volatile long pinNanos;

        @Override
        public Registration register(ByteBuffer memory) throws LnetException {
            assertThat(loop.isCurrent()).isFalse();
            LockSupport.parkNanos(pinNanos);
            if (pinned.get() + memory.capacity() > limit) {
                throw new LnetException(Reason.OUT_OF_MEMORY, "the device is full");
            }
            pinned.addAndGet(memory.capacity());
            return () -> {
                assertThat(loop.isCurrent()).isFalse();
                pinned.addAndGet(-memory.capacity());
            };
        }
    }

    private NodeBuffers pool(long bytes) {
        return new NodeBuffers(new PoolSettings(bytes, true), loop, background::add);
    }

    private <T> T onLoop(Callable<T> action) throws Exception {
        FutureTask<T> task = new FutureTask<>(action);
        loop.execute(task);
        loop.step(0);
        return task.get();
    }

    private void assertFull(int length) {
        assertThatThrownBy(() -> buffers.allocate(length))
                .isInstanceOfSatisfying(
                        LnetException.class, e -> assertThat(e.reason()).isEqualTo(Reason.OUT_OF_MEMORY))
                .hasMessageContaining("poolBytes");
    }

    @Test
    void largeSlabsAreAlignedAndLeaveHalfThePoolToOtherSizes() throws LnetException {
        List<Integer> slabs = new ArrayList<>();
        buffers = pool(16 * MIB);
        buffers.addDevice(
                new Registrar() {
                    @Override
                    public boolean wantsLargeSlabs() {
                        return true;
                    }

                    @Override
                    public Registration register(ByteBuffer memory) {
                        assertThat(memory.capacity() == MIB || memory.alignmentOffset(0, 2 * MIB) == 0)
                                .isTrue();
                        slabs.add(memory.capacity() / MIB);
                        return () -> {};
                    }
                },
                Long.MAX_VALUE);
        for (int i = 0; i < 16; i++) {
            buffers.allocate(MIB);
        }
        assertFull(MIB);
        assertThat(slabs).containsExactly(1, 1, 1, 1, 4, 1, 1, 1, 1, 1, 1, 1, 1);
    }

    @Test
    void aRefusedLargeSlabIsNotTriedAgainUntilThePoolHasShrunk() throws LnetException {
        List<Integer> slabs = new ArrayList<>();
        buffers = pool(32 * MIB);
        buffers.addDevice(
                new Registrar() {
                    @Override
                    public boolean wantsLargeSlabs() {
                        return true;
                    }

                    @Override
                    public Registration register(ByteBuffer memory) throws LnetException {
                        slabs.add(memory.capacity() / MIB);
                        if (memory.capacity() == 4 * MIB) {
                            throw new LnetException(Reason.OUT_OF_MEMORY, "no room");
                        }
                        return () -> {};
                    }
                },
                Long.MAX_VALUE);
        for (int round = 0; round < 2; round++) {
            slabs.clear();
            List<Buffer> taken = new ArrayList<>();
            for (int i = 0; i < 8; i++) {
                taken.add(buffers.allocate(MIB));
            }
            assertThat(slabs).containsExactly(1, 1, 1, 1, 4, 1, 1, 1, 1);
            taken.forEach(Buffer::close);
            // This needs the whole pool, which drops its idle slabs.
            buffers.allocate(32 * MIB).close();
        }
    }

    @Test
    void blocksNeverOverlapAndComeBackZeroed() throws LnetException {
        buffers = pool(16 * MIB);
        Random random = new Random(1);
        Map<Buffer, byte[]> held = new LinkedHashMap<>();
        for (int i = 0; i < 500; i++) {
            byte[] data = new byte[random.nextInt(1 << random.nextInt(20))];
            Buffer buffer = buffers.allocate(data.length);
            assertThat(buffer.bytes()).isEqualTo(ByteBuffer.wrap(data));
            Arrays.fill(data, (byte) (1 + i % 255));
            buffer.bytes().put(data);
            held.put(buffer, data);
            if (held.size() > 16) {
                Buffer oldest = held.keySet().iterator().next();
                assertThat(oldest.bytes()).isEqualTo(ByteBuffer.wrap(held.remove(oldest)));
                oldest.close();
            }
        }
    }

    @Test
    void theBudgetHoldsAndIdleSlabsMakeWayForAnotherSize() throws LnetException {
        buffers.addDevice(device, Long.MAX_VALUE);
        Buffer small = buffers.allocate(1);
        assertFull(MIB);
        small.close();
        buffers.allocate(MIB);
        assertFull(1);
        assertThat(device.pinned).hasValue(MIB);
        buffers.removeDevice(device);
        assertThat(device.pinned).hasValue(0);
    }

    @Test
    void aCrowdSharesASlab() throws Exception {
        buffers.addDevice(device, Long.MAX_VALUE);
        device.pinNanos = TimeUnit.MILLISECONDS.toNanos(50);
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            Callable<Buffer> allocate = () -> buffers.allocate(100);
            for (Future<Buffer> each : threads.invokeAll(Collections.nCopies(16, allocate))) {
                each.get().close();
            }
        } finally {
            threads.shutdown();
        }
        assertThat(device.pinned).hasValue(MIB / 4);
    }

    @Test
    void aChosenBudgetMustFitTheLockedMemoryLimit() {
        buffers = pool(64 * MIB);
        assertThatThrownBy(() -> buffers.addDevice(device, 8 * MIB))
                .hasMessageContaining("65536 KiB")
                .hasFieldOrPropertyWithValue("diagnosis.cause", "locked-memory-low")
                .hasStackTraceContaining("68608 KiB")
                .hasStackTraceContaining("8192 KiB")
                .hasStackTraceContaining("ulimit -l");
    }

    @Test
    void theDefaultBudgetFollowsTheLimitAndTheNumberOfDevices() throws LnetException {
        buffers = pool(0);
        buffers.addDevice(device, 8 * MIB);
        assertFull(6 * MIB);
        Device second = new Device();
        buffers.addDevice(second, 8 * MIB);
        assertFull(5 * MIB);
        buffers.removeDevice(second);
        buffers.allocate(5 * MIB).close();
        buffers.removeDevice(device);
        buffers.allocate(9 * MIB).close();
    }

    @Test
    void aBufferClosedInUseIsNotReusedUntilItsRelease() throws LnetException {
        Buffer buffer = buffers.allocate(MIB);
        Span use = new Span(buffers);
        use.set(buffers.gather(List.of(buffer.slice(5, 5), buffer.slice(0, 5))), 2, 6);
        use.retain(true);
        buffer.close();
        assertFull(MIB);
        use.release();
        buffers.allocate(MIB).close();
        buffers.checkForLeaks();
    }

    @Test
    void theLoopLeavesPinningToTheBackground() throws Exception {
        buffers.addDevice(device, Long.MAX_VALUE);
        onLoop(() -> buffers.allocate(MIB));
        assertThat(device.pinned).hasValue(0);
        background.remove().run();
        assertThat(device.pinned).hasValue(MIB);
    }

    @Test
    void aMappedFileIsNeverPinned(@TempDir Path folder) throws Exception {
        buffers.addDevice(device, Long.MAX_VALUE);
        try (FileChannel file = FileChannel.open(Files.write(folder.resolve("file"), new byte[5000]))) {
            ByteBuffer mapping = file.map(FileChannel.MapMode.READ_ONLY, 0, 5000);
            for (ByteBuffer view : List.of(mapping, mapping.slice(1, 9), mapping.asReadOnlyBuffer())) {
                try (Buffer registered = buffers.register(view)) {
                    assertThat(Memory.of(registered, buffers).isFileBacked()).isTrue();
                    assertThat(device.pinned).hasValue(0);
                }
            }
        }
    }

    @Test
    void aFileRegionNeedsAChannelThatReadsAndHasNoView(@TempDir Path folder) throws Exception {
        Path path = Files.write(folder.resolve("file"), new byte[5000]);
        try (FileChannel reading = FileChannel.open(path);
                FileChannel appending = FileChannel.open(path, StandardOpenOption.APPEND)) {
            Buffer region = buffers.file(reading, 1, 5L << 30);
            assertThat(region.length()).isEqualTo(5L << 30);
            assertThat(region.isReadOnly()).isTrue();
            assertThatThrownBy(region::views).isInstanceOf(IllegalStateException.class);
            assertThatThrownBy(() -> buffers.file(appending, 0, 1)).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> buffers.file(reading, -1, 1)).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void aRegisteredBufferStaysPinnedUntilItsLastUse() throws Exception {
        Buffer region = buffers.register(
                ByteBuffer.allocateDirect(5000).asReadOnlyBuffer().position(1000));
        buffers.addDevice(device, Long.MAX_VALUE);
        assertThat(region.isReadOnly()).isTrue();
        Span use = new Span(buffers);
        use.set(region, 0, 4000);
        use.retain(false);
        assertThatThrownBy(buffers::checkForLeaks).hasStackTraceContaining("4000 bytes");
        region.close();
        assertThat(device.pinned).hasValue(4000);
        onLoop(Executors.callable(use::release));
        background.remove().run();
        assertThat(device.pinned).hasValue(0);
    }

    @Test
    void whatOneDeviceRefusesStaysPinnedByNone() throws LnetException {
        Device full = new Device();
        full.limit = 0;
        buffers.addDevice(device, Long.MAX_VALUE);
        buffers.addDevice(full, Long.MAX_VALUE);
        assertThatThrownBy(() -> buffers.allocate(MIB)).hasMessage("the device is full");
        assertThatThrownBy(() -> buffers.register(ByteBuffer.allocateDirect(8))).hasMessage("the device is full");
        assertThat(device.pinned).hasValue(0);
        buffers.checkForLeaks();
        buffers.removeDevice(full);
        buffers.allocate(MIB).close();
    }

    @Test
    void aSlabInUseKeepsItsPinWhenAnotherDeviceRefusesIt() throws Exception {
        Device full = new Device();
        full.limit = 0;
        buffers.addDevice(device, Long.MAX_VALUE);
        buffers.addDevice(full, Long.MAX_VALUE);
        Buffer inUse = onLoop(() -> buffers.allocate(MIB));
        background.remove().run();
        assertThat(device.pinned).hasValue(MIB);

        inUse.close();
        buffers.removeDevice(device);
        assertThat(device.pinned).hasValue(0);
    }
}
