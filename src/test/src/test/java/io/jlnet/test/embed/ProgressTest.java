package io.jlnet.test.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jlnet.internal.runtime.loop.ClosedException;
import io.jlnet.lnet.Nid;
import io.jlnet.lnet.Node;
import io.jlnet.lnet.Progress;
import io.jlnet.test.guest.Eventually;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each way to drive a node, on each kind of wire. A lost wake-up shows as a time-out. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProgressTest {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    static Stream<Object[]> everyPair() {
        return Stream.of(TestTransport.values())
                .flatMap(transport -> Stream.of(Progress.values()).map(mode -> new Object[] {transport, mode}));
    }

    @ParameterizedTest
    @MethodSource("everyPair")
    void noWakeUpIsLostAroundTheMomentOfFallingAsleep(TestTransport transport, Progress mode) throws Exception {
        try (TestTransport.Site site = transport.open()) {
            Node node = site.start(mode);
            List<Nid> peer = site.start(Progress.THREAD).nids();
            Random random = new Random(1);
            for (int i = 0; i < (mode == Progress.BUSY_POLLING ? 10 : 100); i++) {
                LockSupport.parkNanos(random.nextInt(60_000));
                Nid asked = peer.get(i % peer.size());
                assertThat(node.ping(asked, PATIENCE).get(10, TimeUnit.SECONDS).nids())
                        .isEqualTo(peer);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void anIdleNodeSleeps(TestTransport transport) throws Exception {
        Set<Thread> others = Thread.getAllStackTraces().keySet();
        try (TestTransport.Site site = transport.open()) {
            Node node = site.start(Progress.THREAD);
            for (Nid nid : site.start(Progress.THREAD).nids()) {
                node.ping(nid, PATIENCE).join();
            }
            List<Thread> own = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread ->
                            !others.contains(thread) && thread.getName().startsWith("jlnet"))
                    .toList();
            assertThat(own).isNotEmpty();
            ThreadMXBean threads = ManagementFactory.getThreadMXBean();
            LongSupplier used = () -> own.stream()
                    .mapToLong(thread -> threads.getThreadCpuTime(thread.getId()))
                    .sum();
            Eventually.holds(() -> {
                long before = used.getAsLong();
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
                assertThat(used.getAsLong()).as("CPU time of %s", own).isEqualTo(before);
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void severalThreadsDriveOneNodeAndCloseEndsTheirPolls(TestTransport transport) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try (TestTransport.Site site = transport.open()) {
            Node node = site.start(Progress.CALLER);
            Node peer = site.start(Progress.THREAD);
            Callable<Object> poller = () -> assertThatThrownBy(() -> {
                        while (!Thread.currentThread().isInterrupted()) {
                            node.loop().poll(Duration.ofHours(1));
                        }
                    })
                    .isInstanceOf(ClosedException.class);
            List<Future<Object>> pollers = List.of(threads.submit(poller), threads.submit(poller));
            Callable<Object> pinger = () -> {
                for (int i = 0; i < 20; i++) {
                    int rail = i % node.nids().size();
                    node.ping(peer.nids().get(rail), PATIENCE).join();
                    peer.ping(node.nids().get(rail), PATIENCE).join();
                }
                return true;
            };
            for (Future<Object> each : threads.invokeAll(Collections.nCopies(4, pinger))) {
                each.get();
            }
            node.close();
            for (Future<Object> each : pollers) {
                each.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    @ParameterizedTest
    @MethodSource("everyPair")
    void interruptsBreakNoConnectionAndAreKept(TestTransport transport, Progress mode) throws Exception {
        try (TestTransport.Site site = transport.open()) {
            Node node = site.start(mode);
            Node peer = site.start(Progress.THREAD);
            node.loop().execute(() -> Thread.currentThread().interrupt());
            Thread.currentThread().interrupt();
            for (Nid nid : peer.nids()) {
                assertThat(node.ping(nid, PATIENCE).join().nids()).isEqualTo(peer.nids());
            }
            assertThat(Thread.interrupted()).isTrue();
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> node.loop().newFuture().get()).isInstanceOf(InterruptedException.class);
            Thread.currentThread().interrupt();
            node.close();
            assertThat(Thread.interrupted()).isTrue();
        }
    }
}
